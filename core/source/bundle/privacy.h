#pragma once

#include "core/catalog/chunk_codec.h"

namespace dumpscope {

/// What a bundle leaves out, for sending outside a company.
struct Privacy {
    /// The elements of tensors, the constants of graphs, and all arguments but numbers, flags and geometry.
    bool omitsValues = false;
    /// All folders above the runs, and any text that has a path in it. Source lines are among that.
    bool omitsPaths = false;
    bool omitsSource = false;

    bool keepsSource() const { return !omitsSource && !omitsPaths; }
    bool keepsText(std::string_view text) const;
    /// Of an operator or a node.
    bool keepsAttribute(std::string_view name, std::string_view value) const;
    /// The path, or only the name of its file.
    std::string fileText(std::string_view path) const;
    Message causeOf(const Error& problem) const;
    /// A tensor's place among the arguments of its call.
    std::string argumentText(std::string_view path) const;
    std::string runText(const std::string& run) const;
    Redaction redactionFor(const std::string& run) const;
};

} // namespace dumpscope
