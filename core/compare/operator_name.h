#pragma once

#include "core/base/hash.h"

#include <cstdint>
#include <optional>
#include <string>

namespace dumpscope {

/// An operator's name, as hashes that ignore the spelling of files and frameworks.
struct OperatorName {
    explicit OperatorName(std::string_view name = {});

    std::uint64_t whole() const { return Hash().add(stem).add(number).value(); }

    /// Without the running number, which one more operator in a run would shift.
    std::uint64_t stem = 0;
    std::uint64_t number = 0;
    bool isNumbered = false;
};

/// The name with its start replaced, if it begins with `prefix` in any spelling.
std::optional<std::string> withPrefixReplaced(std::string_view name, std::string_view prefix,
                                              std::string_view replacement);

} // namespace dumpscope
