#pragma once

#include "core/base/file.h"
#include "core/catalog/records.h"
#include "core/formats/dump_format.h"

namespace dumpscope::cann {

constexpr std::uint64_t kMaxHeaderSize = 64 * kMiB;
constexpr std::size_t kMaxEntries = 65536;

/// The `argument` of the entry that holds a kernel's tiling parameters.
constexpr std::string_view kTilingArgument = "tiling data";

/// Reads the header of any variant: 2.0, 1, nano or JSON. `thread` is that of an FFTS+ slice, from the file's name.
Result<ExecutionFile> readContainer(const File& file, std::optional<std::uint32_t> thread = {});

} // namespace dumpscope::cann
