#pragma once

#include "core/base/file.h"

#include <string>
#include <vector>

// Just enough of ZIP to find where an uncompressed entry lies, which ZIP libraries do not tell.
namespace dumpscope::torch {

constexpr std::uint64_t kMaxZipDirectorySize = 16 * kMiB;

struct ZipEntry {
    std::string name;
    std::uint64_t headerOffset = 0;
    std::uint64_t size = 0;
    /// Neither compressed nor encrypted.
    bool plain = true;
};

/// The central directory, in ZIP or ZIP64 form.
Result<std::vector<ZipEntry>> readZipDirectory(const File& file);

/// Where the content of `entry` starts. Fails unless it is plain and wholly inside the file.
Result<std::uint64_t> zipContentOffset(const File& file, const ZipEntry& entry);

} // namespace dumpscope::torch
