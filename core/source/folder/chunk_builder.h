#pragma once

#include "core/catalog/graph_set.h"
#include "core/formats/reinterpretation.h"
#include "core/source/folder/known_summaries.h"
#include "core/source/folder/plan.h"
#include "core/source/scan.h"

namespace dumpscope {

/// What all chunks of one unit are built with.
struct BuildContext {
    Pools& pools;
    const Place& place;
    std::uint64_t signature;
    const KnownSummaries& known;
    std::span<const Reinterpretation> reinterpretations;
    const OpenTensorHandler& whileOpen;
    bool willScanAll;
    const GraphSet& graphs;
    std::stop_token stop;
};

/// Reads the headers of some executions. A small file is read whole, and summarised while it is at hand.
std::shared_ptr<Chunk> buildChunk(std::span<const PlannedExecution> executions, const BuildContext& context);

/// The chunk that ends a unit, with its overflow records and the problems of its plan.
std::shared_ptr<Chunk> buildClosingChunk(const Plan& plan, const BuildContext& context);

} // namespace dumpscope
