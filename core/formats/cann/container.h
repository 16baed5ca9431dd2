#pragma once

#include "core/base/file.h"
#include "core/catalog/records.h"

namespace dumpscope::cann {

constexpr std::uint64_t kMaxHeaderSize = 64 * kMiB;
constexpr std::size_t kMaxEntries = 65536;

/// The attribute that holds the log text of an exception dump or an AI CPU operator.
constexpr std::string_view kLogAttribute = "log";
/// The `argument` of the entry that holds a kernel's tiling parameters.
constexpr std::string_view kTilingArgument = "tiling data";

struct Container {
    /// Its type is only in the file's name, and so is the name in older files.
    OperatorEntry op;
    /// The header has what only exception dumps have.
    bool isException = false;
    /// How many files an automatically sliced operator should have; else 0.
    std::uint64_t slices = 0;
    /// Set if the file is cut off. The tensors before the cut are whole.
    std::optional<Error> damage;
};

/// Reads the header of any variant: 2.0, 1, nano or JSON. `thread` is that of an FFTS+ slice, from the file's name.
Result<Container> readContainer(const File& file, std::optional<std::uint32_t> thread = {});

} // namespace dumpscope::cann
