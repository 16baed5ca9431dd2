#pragma once

#include "core/base/file.h"

namespace dumpscope {

/// Gives ranges of files. Where files are slow and one range follows on another, one request fetches several.
/// For one thread.
class ReadAhead {
public:
    /// As `File::view`, but it may read on as far as `end`. Each result ends the life of the one before.
    Result<Bytes> view(const File& file, std::uint64_t offset, std::uint64_t size, std::uint64_t end);

private:
    Buffer m_memory;
    /// Of the file of the last range, and where that ended.
    std::uint64_t m_stampHash = 0;
    std::uint64_t m_next = 0;
    /// What has been read from there on.
    Bytes m_ahead;
};

} // namespace dumpscope
