// Walks each rank in execution order, carrying along the error that rounding has explained so far.
#include "core/compare/verdict.h"

#include "core/diagnose/operator_kind.h"
#include "core/diagnose/trace.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace dumpscope {
namespace {

/// An operator may multiply the rounding error of its inputs by this much, up to `kMostAccumulation` times the noise.
constexpr double kGrowth = 2;
constexpr double kMostAccumulation = 10;
/// Where inputs were not dumped, recent outputs stand in for them; each counts this much less than the next.
constexpr double kFading = 0.9;
/// Without its terms, a sum is taken to have cancelled only if little is left of it but error.
constexpr double kErrorOfRemainder = 0.3;
constexpr double kMostFlipped = 0.05;
/// Recorded statistics were summed in single precision, and may have been printed with six digits.
constexpr double kNoiseOfStatistics = 1e-4;
constexpr std::size_t kMostContributors = 10;

bool holdsData(const TensorView& tensor) {
    constexpr auto kTypes = std::to_array<std::string_view>(
        {"Parameter", "Variable", "VariableV2", "Const", "Constant", "CST", "Data", "RefData", "GetNext"});
    return std::ranges::count(kTypes, tensor.opType()) > 0;
}

/// Whether the result can be far smaller than the terms, whose errors stay.
bool mayCancel(std::string_view type) {
    const std::string plain = plainType(type);
    return kindOfType(type) == OperatorKind::Add || kindOfType(type) == OperatorKind::Reduce || plain == "addn" ||
           plain == "biasaddgrad" || plain.ends_with("sum");
}

/// Whether an element jumps when its input crosses a threshold, as rounding makes a few of them do.
bool mayFlip(std::string_view type, bool isBackward) {
    const std::string plain = plainType(type);
    const auto has = [&](std::string_view part) { return plain.find(part) != std::string::npos; };
    constexpr auto kSteps = std::to_array<std::string_view>({"sign", "round", "rint", "floor", "ceil", "trunc"});
    constexpr auto kKinks = std::to_array<std::string_view>({"relu", "threshold", "maxpool", "hardtanh", "abs"});
    return std::ranges::count(kSteps, plain) > 0 ||
           ((isBackward || has("grad") || has("backward")) && std::ranges::any_of(kKinks, has));
}

double normOf(const TensorView& tensor) {
    const double norm = tensor.statistics().norm().value_or(0);
    return std::isfinite(norm) ? norm : 0;
}

/// The relative error that comes from a type's having no digits left for such small values.
double underflowNoise(const TensorView& tensor, const TensorView& reference) {
    const ElementType type = tensor.form().originalType();
    const double step = traits(type).smallestNormal * std::min(roundingNoiseOf(type) / 10, 1.0);
    const double norm = normOf(reference);
    return norm > 0 ? step * std::sqrt(static_cast<double>(tensor.form().count().value_or(1))) / norm : 0;
}

class RankJudge {
public:
    RankJudge(Comparison& comparison, const CompareOptions& options, const Job& job)
        : m_comparison(comparison), m_options(options), m_job(job) {}

    /// The pairs of one execution, inputs first.
    void judge(std::span<ComparedPair> pairs) {
        const TensorView first = m_comparison.subject[pairs.front().subject];
        if (first.place().step != m_step) {
            m_step = first.place().step;
            m_earlier = std::exchange(m_seen, {});
        }
        const auto [known, isNew] = m_kinds.try_emplace(first.execution().type);
        if (isNew) {
            const std::string_view type = first.opType();
            known->second = {kindOfType(type), mayCancel(type), mayFlip(type, false), mayFlip(type, true)};
        }
        const Nature& nature = known->second;
        Inherited inherited{.kind = nature.kind,
                            .mayCancel = nature.mayCancel,
                            .mayFlip = nature.mayFlip || (nature.mayFlipBackward && isInBackwardPass(first.op()))};
        for (ComparedPair& pair : pairs) {
            const TensorView tensor = m_comparison.subject[pair.subject];
            if (pair.metrics.basis != Metrics::Basis::Nothing) {
                tensor.io() == Direction::Input ? judgeInput(pair, tensor, inherited)
                                                : judgeOutput(pair, tensor, inherited);
            }
        }
    }

private:
    /// What is known of a tensor's content, wherever it shows again.
    struct Seen {
        Agreement agreement;
        double error;
        /// It is what remains of larger values, and little but their rounding.
        bool isRemainder;
    };

    /// Of an operator type.
    struct Nature {
        OperatorKind kind;
        bool mayCancel;
        bool mayFlip;
        bool mayFlipBackward;
    };

    /// What an operator's inputs hand on to its outputs.
    struct Inherited {
        OperatorKind kind;
        bool mayCancel;
        bool mayFlip;
        bool isKnown = false;
        bool hasGarbage = false;
        bool hasRemainder = false;
        double rounding = 0;
        double error = 0;
        /// What the rounding of the inputs can amount to in a sum, as an L2 norm.
        double distance = 0;
    };

    double noiseOf(const ComparedPair& pair, const TensorView& tensor) const {
        return std::max({roundingNoiseOf(tensor.form().originalType()),
                         roundingNoiseOf(m_comparison.reference[pair.reference].form().originalType()),
                         pair.metrics.basis == Metrics::Basis::Statistics ? kNoiseOfStatistics : 0});
    }

    bool isExcused(const ComparedPair& pair, bool (*test)(BenignReason)) const {
        return test(m_comparison.subjectTrace->benignReasonOf(pair.subject)) ||
               test(m_comparison.referenceTrace->benignReasonOf(pair.reference));
    }

    /// Sets the agreement. `extra` is an error that the operator explains beyond that of the types.
    void decide(ComparedPair& pair, const TensorView& tensor, double rounding, double extra) {
        const TensorView reference = m_comparison.reference[pair.reference];
        const double own = noiseOf(pair, tensor);
        const double noise = std::max(own, m_noise);
        pair.allowed = m_options.tolerance.value_or(
            std::max({noise, std::min(kGrowth * rounding, kMostAccumulation * noise), extra,
                      underflowNoise(tensor, reference), underflowNoise(reference, reference)}));
        // Frameworks differ in what they mask with, and a huge mask drowns the error of the other elements.
        if (!pair.metrics.values.isBitEqual && isMasked(tensor.statistics()) && isMasked(reference.statistics()) &&
            isExcused(pair, [](BenignReason benignReason) { return benignReason != BenignReason::None; })) {
            const Metrics unmasked = measure(tensor, reference, m_options, true, m_job).value_or(pair.metrics);
            pair.metrics.error = unmasked.error;
            pair.metrics.distance = unmasked.distance;
        }
        const double error = pair.metrics.error;
        pair.agreement = error == 0 ? Agreement::Equal : error <= pair.allowed ? Agreement::Close : Agreement::Differs;
        // Once a coarse type has rounded, wider ones carry its error on. Equal statistics can hide that it has.
        m_noise =
            pair.agreement == Agreement::Close || pair.metrics.basis == Metrics::Basis::Statistics ? noise : m_noise;
    }

    static std::optional<std::uint64_t> keyOf(const TensorView& tensor, const TensorView& reference) {
        const auto ours = contentOf(tensor);
        const auto theirs = contentOf(reference);
        return ours && theirs ? std::optional(Hash().add(*ours).add(*theirs).value()) : std::nullopt;
    }

    const Seen* recall(std::optional<std::uint64_t> key) const {
        for (const auto* contents : {&m_seen, &m_earlier}) {
            if (const auto found = key ? contents->find(*key) : contents->end(); found != contents->end()) {
                return &found->second;
            }
        }
        return nullptr;
    }

    void judgeInput(ComparedPair& pair, const TensorView& tensor, Inherited& inherited) {
        const TensorView reference = m_comparison.reference[pair.reference];
        const std::optional<std::uint64_t> key = keyOf(tensor, reference);
        const Seen* seen = recall(key);
        decide(pair, tensor, m_rounding,
               seen != nullptr && seen->agreement == Agreement::Close ? kGrowth * seen->error : 0);
        const bool isDestination = tensor.slot() == 0 && (inherited.kind == OperatorKind::Overwrite ||
                                                          inherited.kind == OperatorKind::Receive);
        if (pair.agreement == Agreement::Differs &&
            (isDestination || inherited.kind == OperatorKind::Allocate || isExcused(pair, isGarbage) ||
             (seen != nullptr && seen->agreement == Agreement::SetAside))) {
            pair.agreement = Agreement::SetAside;
            inherited.hasGarbage |= !isDestination;
            return;
        }
        pair.isSource = seen == nullptr;
        inherited.isKnown = true;
        // What a weight or a constant brings in is put down to the operator that takes it first.
        inherited.error = std::max(inherited.error, pair.isSource ? 0 : pair.metrics.error);
        if (pair.agreement != Agreement::Differs) {
            inherited.rounding = std::max(inherited.rounding, pair.metrics.error);
            inherited.hasRemainder |= seen != nullptr && seen->isRemainder;
            inherited.distance += kGrowth * pair.metrics.distance + noiseOf(pair, tensor) / 100 * normOf(reference);
        }
        if (key && seen == nullptr) {
            m_seen.emplace(*key, Seen{pair.agreement, pair.metrics.error, false});
        }
    }

    bool hasCancelled(const ComparedPair& pair, const TensorView& tensor, const Inherited& inherited) const {
        const Metrics& metrics = pair.metrics;
        const double ofTerms = inherited.isKnown                   ? inherited.distance
                               : metrics.error > kErrorOfRemainder ? kGrowth * m_recentDistance
                                                                   : 0;
        return inherited.mayCancel && metrics.distance <= ofTerms && traits(tensor.form().type()).isFloating() &&
               metrics.values.mismatched == 0 &&
               (std::isfinite(metrics.error) || metrics.basis == Metrics::Basis::Values);
    }

    /// If a share p of the elements flips, the L2 error is about √p; and p is about the rounding of the input.
    double errorOfFlips(const ComparedPair& pair, const TensorView& tensor, double rounding) const {
        const double noise = std::max(noiseOf(pair, tensor), m_noise);
        const bool areFew = static_cast<double>(pair.metrics.values.outOfTolerance) <=
                            kMostFlipped * static_cast<double>(tensor.form().count().value_or(0));
        return rounding > 0 && (areFew || rounding >= noise / 3) ? std::hypot(rounding, std::sqrt(noise)) : 0;
    }

    void judgeOutput(ComparedPair& pair, const TensorView& tensor, const Inherited& inherited) {
        using enum OperatorKind;
        const TensorView reference = m_comparison.reference[pair.reference];
        // The statistics of the inputs can agree by chance, far better than their values do.
        const bool knowsInputs = inherited.isKnown && pair.metrics.basis != Metrics::Basis::Statistics;
        const double rounding = std::max(inherited.rounding, knowsInputs ? 0 : m_rounding);
        const bool isCancellation = hasCancelled(pair, tensor, inherited);
        const double flips = inherited.mayFlip ? errorOfFlips(pair, tensor, rounding) : 0;
        decide(pair, tensor, rounding,
               isCancellation ? pair.metrics.error : std::max(flips, inherited.hasRemainder ? kGrowth * rounding : 0));
        const bool isSpare = inherited.kind == SpareOutputs && tensor.slot() > 0 && !isInBackwardPass(tensor.op());
        if (pair.agreement == Agreement::Differs &&
            (inherited.kind == Allocate || isSpare || isExcused(pair, isGarbage) ||
             (inherited.hasGarbage && (inherited.kind == Move || inherited.kind == Cast)))) {
            pair.agreement = Agreement::SetAside;
        }
        const bool isRemainder = pair.agreement == Agreement::Close &&
                                 pair.metrics.error > std::max({noiseOf(pair, tensor), m_noise, flips}) &&
                                 (isCancellation || inherited.hasRemainder || pair.metrics.error > kGrowth * rounding);
        const std::optional<std::uint64_t> key = keyOf(tensor, reference);
        const bool isRepeated = recall(key) != nullptr;
        pair.isSource = holdsData(tensor) && !isRepeated;
        if (key) {
            m_seen.insert_or_assign(*key, Seen{pair.agreement, pair.metrics.error, isRemainder});
        }
        if (pair.agreement != Agreement::SetAside && !holdsData(tensor)) {
            passOn(pair, inherited, isRemainder, isRepeated);
        }
    }

    void passOn(ComparedPair& pair, const Inherited& inherited, bool isRemainder, bool isRepeated) {
        const double before = inherited.isKnown ? inherited.error : m_recentError;
        pair.added = !isRemainder && !isRepeated && pair.metrics.error > before ? pair.metrics.error - before : 0;
        m_recentError = std::max(m_recentError * kFading, pair.metrics.error);
        const bool isRounding = pair.agreement == Agreement::Close && !isRemainder;
        m_rounding = std::max(m_rounding, isRounding ? pair.metrics.error : 0);
        m_recentDistance = std::max(m_recentDistance * kFading, isRounding ? pair.metrics.distance : 0);
    }

    Comparison& m_comparison;
    const CompareOptions& m_options;

    const Job& m_job;
    std::unordered_map<StringId, Nature> m_kinds;
    std::optional<std::int64_t> m_step;
    /// By the contents of both sides, in this step and in the one before.
    std::unordered_map<std::uint64_t, Seen> m_seen;
    std::unordered_map<std::uint64_t, Seen> m_earlier;
    /// The noise of the coarsest type that has rounded so far.
    double m_noise = 0;
    /// The largest error of an output that has counted as rounding.
    double m_rounding = 0;
    /// Of recent outputs: the error of any, and the L2 distance of those that count as rounding.
    double m_recentError = 0;
    double m_recentDistance = 0;
};

/// Calls `use` with the pairs of each execution.
template <class Use>
void forEachExecution(Comparison& comparison, Use use) {
    for (auto begin = comparison.pairs.begin(); begin != comparison.pairs.end();) {
        const TensorView first = comparison.subject[begin->subject];
        const TensorId last = first.siblings().back().id();
        const auto end =
            std::find_if(begin, comparison.pairs.end(), [&](const auto& pair) { return pair.subject > last; });
        use(first, std::span(begin, end));
        begin = end;
    }
}

std::optional<Divergence> divergenceIn(const Comparison& comparison, std::span<const ComparedPair> pairs) {
    Divergence divergence;
    std::optional<PairId> output;
    bool hasOutputs = false;
    for (const ComparedPair& pair : pairs) {
        const PairId id(&pair - comparison.pairs.data());
        const bool isInput = comparison.subject[pair.subject].io() == Direction::Input;
        divergence.comparedInputs += isInput && pair.agreement >= Agreement::Equal ? 1 : 0;
        hasOutputs |= !isInput && pair.agreement != Agreement::Unchecked;
        if (pair.agreement == Agreement::Differs && isInput) {
            divergence.differingInputs.push_back(id);
        } else if (pair.agreement == Agreement::Differs && !output) {
            output = id;
        }
    }
    // In a dump of inputs, they are all the evidence there is.
    if (!output && (hasOutputs || divergence.differingInputs.empty())) {
        return std::nullopt;
    }
    divergence.pair = output ? *output : divergence.differingInputs.front();
    return divergence;
}

/// The ranks of a step run side by side, so the earliest is the one with the fewest executions before it. A weight or
/// an input stands only where no operator's output differs in that step.
void findFirstDivergence(Comparison& comparison) {
    using Order = std::tuple<std::optional<std::int64_t>, bool, std::size_t>;
    std::optional<Order> best;
    Place place;
    std::size_t position = 0;
    forEachExecution(comparison, [&](const TensorView& first, std::span<const ComparedPair> pairs) {
        position = first.place() == place ? position + 1 : 0;
        place = position == 0 ? first.place() : place;
        if (best && *best < Order(place.step, false, position)) {
            return;
        }
        if (std::optional<Divergence> found = divergenceIn(comparison, pairs)) {
            const bool isData =
                holdsData(first) || comparison.subject[comparison[found->pair].subject].io() == Direction::Input;
            if (const Order order(place.step, isData, position); !best || order < *best) {
                best = order;
                comparison.firstDivergence = std::move(found);
            }
        }
    });
}

void sumUp(Comparison& comparison) {
    const ComparedPair* first = comparison.firstDivergence ? &comparison[comparison.firstDivergence->pair] : nullptr;
    std::unordered_map<StringId, PairId> worstOfOperator;
    for (const ComparedPair& pair : comparison.pairs) {
        const PairId id(&pair - comparison.pairs.data());
        ++comparison.counts.at(static_cast<std::size_t>(pair.agreement));
        comparison.comparedByStatistics += pair.metrics.basis == Metrics::Basis::Statistics ? 1 : 0;
        if (pair.isSource && pair.agreement >= Agreement::Equal && (first == nullptr || &pair <= first)) {
            ++comparison.comparedSources;
            if (pair.agreement == Agreement::Differs) {
                comparison.differingSources.push_back(id);
            }
        }
        if (pair.added > 0) {
            PairId& worst =
                worstOfOperator.try_emplace(comparison.subject[pair.subject].execution().name, id).first->second;
            worst = pair.added > comparison[worst].added ? id : worst;
        }
    }
    std::vector<PairId>& top = comparison.contributors;
    std::ranges::transform(worstOfOperator, std::back_inserter(top), [](const auto& entry) { return entry.second; });
    std::ranges::sort(top, {}, [&](PairId id) { return std::pair(-comparison[id].added, id); });
    top.resize(std::min(top.size(), kMostContributors));
}

} // namespace

Result<> judge(Comparison& comparison, const CompareOptions& options, const Job& job) {
    std::map<std::optional<std::int64_t>, RankJudge> ranks;
    forEachExecution(comparison, [&](const TensorView& first, std::span<ComparedPair> pairs) {
        if (!job.stopped()) {
            ranks.try_emplace(first.place().rank, comparison, options, job).first->second.judge(pairs);
        }
    });
    findFirstDivergence(comparison);
    sumUp(comparison);
    return job.stopped() ? cancelled() : Result<>();
}

} // namespace dumpscope
