#pragma once

#include "core/compare/mapping_file.h"
#include "core/compare/place_pairing.h"

namespace dumpscope {

enum class MatchedBy : std::uint8_t { Name, Position, Type, Original, Mapping };

/// "name", "position" (the same name but for its number), "type", "original" (the name before fusion) or "mapping".
std::string_view matchedByName(MatchedBy how);

/// What is compared in place of two tensors that do not cover the same part of the model's tensor, as the runs are
/// split over ranks, or fused, in different ways.
struct StandIns {
    enum class Kind : std::uint8_t {
        /// The subject's tensor, against the same part of the reference.
        Part,
        /// The shards of several ranks or calls, joined.
        Joined,
        /// The partial sums of several ranks or calls, added up.
        Summed,
    };

    Kind kind = Kind::Part;
    /// Null for a tensor that stands for itself. They have a form, values and statistics, and belong to no call.
    std::shared_ptr<const TensorView> subject;
    std::shared_ptr<const TensorView> reference;
    /// Of those two.
    std::shared_ptr<const Pools> pools;
    /// The subject's ranks that were joined or added up.
    NumberSet ranks;
};

struct TensorPair {
    TensorId subject;
    TensorId reference;
    MatchedBy how;
    /// The position of the subject's call in its step, which orders calls across ranks. The stages of a pipeline that
    /// is split differently from its reference count on from each other.
    std::uint32_t turn = 0;
    /// Null if the two tensors are compared as they are. Pairs that share it have the same metrics.
    const StandIns* standIns = nullptr;
};

/// Owns what pairs point to.
using StandInsList = std::vector<std::shared_ptr<const StandIns>>;

/// The tensors whose forms, values, statistics and checksums are compared. All else about a pair, such as its calls
/// and their arguments, is asked of the catalogs' own tensors.
inline TensorView comparedSubject(const Catalog& subject, const TensorPair& pair) {
    return pair.standIns != nullptr && pair.standIns->subject ? pair.standIns->subject->latest()
                                                              : subject[pair.subject];
}
inline TensorView comparedReference(const Catalog& reference, const TensorPair& pair) {
    return pair.standIns != nullptr && pair.standIns->reference ? pair.standIns->reference->latest()
                                                                : reference[pair.reference];
}

struct Pairing {
    /// In the subject's order, each of its tensors at most once.
    std::vector<TensorPair> pairs;
    StandInsList standIns;
    std::vector<TensorId> onlyInSubject;
    std::vector<TensorId> onlyInReference;
    /// Entries of the mapping that name no operator.
    std::vector<Error> problems;
    /// The runs are split over ranks in different ways, so sizes among the arguments of their calls differ too.
    bool isSplitDifferently = false;
    /// The subject's tensors that have a partner, but of which it is not known what part of it they are.
    std::vector<TensorId> unresolved;
};

/// Reads values only where the runs are split or fused differently. `nodes` limits the subject's operators, as in a
/// `TensorFilter`.
Result<Pairing> pairTensors(const Side& subject, const Side& reference, const Mapping& mapping,
                            std::span<const std::string> nodes, const Job& job);

} // namespace dumpscope
