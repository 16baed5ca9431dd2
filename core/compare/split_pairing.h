#pragma once

#include "core/compare/fusions.h"
#include "core/compare/pairing.h"

namespace dumpscope {

/// The pairs of one step, or of one place.
struct SplitPairs {
    std::vector<TensorPair> pairs;
    StandInsList standIns;
    std::vector<TensorId> unresolved;
    /// Tensors that need no pair of their own: they are part of a stand-in, or exist only because of the split.
    std::vector<TensorId> coveredInSubject;
    std::vector<TensorId> coveredInReference;
};

/// Takes the pairs between the sides' operators, in execution order, in which the first calls of a fusion stand for
/// all. Gives those of all ranks and calls, with their stand-ins. Where the runs are split alike, it touches only
/// fusions.
SplitPairs resolveSplits(const Operators& subject, const Operators& reference, const PlacePair& places,
                         std::span<const TensorPair> pairs, std::span<const Fusion> fusions, const Job& job);

} // namespace dumpscope
