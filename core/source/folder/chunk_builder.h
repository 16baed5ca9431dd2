#pragma once

#include "core/catalog/graph_set.h"
#include "core/formats/reinterpretation.h"
#include "core/source/folder/plan.h"
#include "core/source/scan.h"

namespace dumpscope {

/// Summaries from an earlier reading, found by all that they depend on: the file, its size and time, and the form.
class KnownSummaries {
public:
    explicit KnownSummaries(ChunkList chunks);

    const Summary* find(const FileRecord& file, const TensorRecord& tensor) const;

private:
    ChunkList m_chunks;
    std::unordered_map<std::uint64_t, const Summary*> m_summaries;
};

/// What all chunks of one unit are built with.
struct BuildContext {
    Pools& pools;
    const Place& place;
    std::uint64_t signature;
    const KnownSummaries& known;
    std::span<const Reinterpretation> reinterpretations;
    const OpenTensorHandler& whileOpen;
    const GraphSet& graphs;
    std::stop_token stop;
};

/// Reads the headers of some executions. A small file is read whole, and summarised while it is at hand.
std::shared_ptr<Chunk> buildChunk(std::span<const PlannedExecution> executions, const BuildContext& context);

/// The chunk that ends a unit, with its overflow records and the problems of its plan.
std::shared_ptr<Chunk> buildClosingChunk(const Plan& plan, const BuildContext& context);

} // namespace dumpscope
