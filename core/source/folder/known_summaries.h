#pragma once

#include "core/catalog/chunk.h"

#include <unordered_map>

namespace dumpscope {

/// Summaries from an earlier reading, found by all that they depend on: the file, its size and time, and the form.
class KnownSummaries {
public:
    explicit KnownSummaries(ChunkList chunks);

    const Summary* find(const FileRecord& file, const TensorRecord& tensor, FormId form) const;
    std::size_t size() const { return m_summaries.size(); }

private:
    ChunkList m_chunks;
    std::unordered_map<std::uint64_t, const Summary*> m_summaries;
};

} // namespace dumpscope
