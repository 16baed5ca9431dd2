#pragma once

#include "core/compare/metrics.h"
#include "core/compare/pairing.h"
#include "core/completeness/completeness.h"
#include "core/diagnose/finding.h"
#include "core/tensor/damaged_region.h"

namespace dumpscope {

enum class Agreement : std::uint8_t { Unchecked, SetAside, Equal, Close, Differs };

/// "unchecked", "set_aside", "equal", "close" or "differs".
std::string_view agreementName(Agreement agreement);

/// Whether the pair's error counts.
inline bool wasJudged(Agreement agreement) {
    return agreement != Agreement::Unchecked && agreement != Agreement::SetAside;
}

/// There are millions, so the flags are packed into what `metrics` leaves of its last word.
struct ComparedPair : TensorPair {
    [[no_unique_address]] Metrics metrics;
    Agreement agreement = Agreement::Unchecked;
    /// No compared operator made it: data, a weight or a constant.
    bool isSource : 1 = false;
    /// A weight or a constant, which may differ only by its cast.
    bool isWeight : 1 = false;
    /// Its error is near the limit, on either side of it.
    bool isMarginal : 1 = false;
    /// Its error as a whole is explained, but not that of its worst element.
    bool isLocal : 1 = false;
    /// Its error is large, but comes of a step that magnifies rounding, or follows from one.
    bool isIllConditioned : 1 = false;
    bool hasOtherType : 1 = false;
    /// The largest error that would have counted as rounding.
    double allowed = 0;
    /// Of an output: its error beyond that of the operator's inputs.
    double added = 0;
};

/// A position in `Comparison::pairs`.
using PairId = Id<ComparedPair>;

enum class DivergenceCause : std::uint8_t {
    /// No input was compared, or the pair is itself an input.
    Unknown,
    Operator,
    Argument,
    Weight,
    Input,
    /// The reference has a call that made the input, and the run lacks it; or the other way round.
    MissingCall,
    ExtraCall,
    RandomNumbers,
    /// The inputs have equal checksums, and the output only another checksum.
    Nondeterminism,
    /// It came from another rank.
    Received,
};

/// For programs: "missing_call".
std::string_view divergenceCauseName(DivergenceCause cause);

/// What recomputing a call on each side from its own inputs has shown.
enum class WrongSide : std::uint8_t { Unknown, Neither, Subject, Reference, Both };

struct ArgumentDifference {
    /// Empty if only its position is known.
    std::string name;
    std::uint32_t position = 0;
    ArgumentValue subject;
    ArgumentValue reference;
    /// It is a number that enters the result, so the calls differ however little that shows.
    bool isDecisive = false;
};

struct Divergence {
    PairId pair;
    /// The operator's inputs that were compared, and those of them that differed.
    std::size_t comparedInputs = 0;
    std::vector<PairId> differingInputs;
    /// Another call could as well be the first, and the dump does not record their order.
    bool isOrderUnknown = false;

    Position position;
    DivergenceCause cause = DivergenceCause::Unknown;
    std::optional<ArgumentDifference> argument;
    /// An output of the missing call, in the reference, or of the extra call, in the subject.
    std::optional<TensorId> loneOutput;
    /// The first differing input holds the reference's values in another order.
    bool isInputPermuted = false;
    WrongSide wrongSide = WrongSide::Unknown;
    /// The mistake that reproduces the wrong side's result, if one was found.
    Message mistake;
    /// Absent if the error is spread over the tensor, or the values are not at hand.
    std::optional<DamagedRegion> damage;
};

/// The error after one layer.
struct LayerError {
    /// The operator's name if the dump does not say.
    std::string layer;
    Pass pass = Pass::Forward;
    /// Its last output that was judged, or the first divergence if that lies in it.
    PairId pair;
    double error = 0;
    double allowed = 0;
    bool differs = false;
};

struct Comparison {
    Catalog subject;
    Catalog reference;
    /// In the subject's order.
    std::vector<ComparedPair> pairs;
    StandInsList standIns;
    std::vector<TensorId> onlyInSubject;
    std::vector<TensorId> onlyInReference;
    /// Both sides are the same files, so their agreement shows nothing.
    bool isWithItself = false;
    /// As in `Pairing`.
    bool isSplitDifferently = false;
    Completeness completeness;

    std::optional<Divergence> firstDivergence;
    /// The sources up to the first divergence; later ones may follow from it.
    std::uint64_t comparedSources = 0;
    std::vector<PairId> differingSources;
    /// The outputs that add most error, the worst first, one for each operator.
    std::vector<PairId> contributors;
    /// Of the step and rank of the first divergence, or else of the largest error, in execution order.
    std::vector<LayerError> layers;
    /// The outputs that agree, but only just.
    std::vector<PairId> marginal;
    /// The first choice, such as that of an expert or a token, that rounding has tipped the other way.
    std::optional<PairId> nearTie;
    /// The first output of another type than the reference's, up to the first divergence.
    std::optional<PairId> firstOtherType;
    /// By `Agreement`.
    std::array<std::uint64_t, 5> counts{};
    std::uint64_t comparedByStatistics = 0;
    std::uint64_t comparedBySketches = 0;
    /// Among the unchecked: their statistics agree, and a bundle kept nothing more of their values.
    std::uint64_t lackingSketches = 0;
    /// Among the unchecked: they differ and may be unwritten memory, and no later result shows whether that matters.
    std::uint64_t undecided = 0;
    /// The subject's, and then the `otherProblems` of the reference and the mapping.
    std::vector<Error> problems;
    std::vector<Error> otherProblems;

    std::shared_ptr<const Trace> subjectTrace;
    std::shared_ptr<const Trace> referenceTrace;

    const ComparedPair& operator[](PairId id) const { return pairs[id.index()]; }
    PairId idOf(const ComparedPair& pair) const { return PairId(&pair - pairs.data()); }
    std::uint64_t count(Agreement agreement) const { return counts.at(static_cast<std::size_t>(agreement)); }
    std::optional<PairId> pairOf(TensorId subjectTensor) const;
    bool comparedAnything() const { return pairs.size() + undecided + lackingSketches > count(Agreement::Unchecked); }
    bool isComplete() const { return completeness.isComplete(); }
};

struct CompareRequest {
    Side subject;
    Side reference;
    Mapping mapping;
    std::vector<std::string> nodes;
    CompareOptions options;
    /// A repeat of the reference. What differs between those two is noise.
    std::optional<Side> baseline;
};

/// Reads each pair once, and scans it on the way.
Result<Comparison> compareRuns(const CompareRequest& request, const Job& job);

} // namespace dumpscope
