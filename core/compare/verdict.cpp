#include "core/compare/verdict.h"

#include "core/base/hash.h"
#include "core/base/pool.h"
#include "core/catalog/call.h"
#include "core/compare/divergence.h"
#include "core/compare/exact_evidence.h"
#include "core/compare/pair_decider.h"
#include "core/compare/rounding_history.h"
#include "core/compare/suspects.h"
#include "core/compare/unwritten_memory.h"
#include "core/flow/flow.h"
#include "core/ops/names.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

// Walks each rank in execution order, and holds each output's error against what its inputs' errors explain.
namespace dumpscope {
namespace {

/// What all ranks share.
struct JudgingContext {
    Comparison& comparison;
    const CompareOptions& options;
    const PairDecider decider;
    const Job& job;
};

/// What a rank learns from the ranks before it, and hands on.
struct Experience {
    /// Of this step.
    RoundingHistory allRanks;
    SuspectCheck suspects;
};

/// What is known of a call when its outputs are judged.
struct CallState {
    /// Of those that agree.
    InputErrors inputs;
    /// With the outputs too, as its backward call reads them.
    InputErrors operands;
    std::size_t comparedInputs = 0;
    /// The largest error that is not put down to this call.
    double inherited = 0;
    bool hasDifferingInput = false;
    bool hasDifferingWeight = false;
    bool hasInputSetAside = false;
    bool hasEqualChecksums = true;
    /// The dump lacks some of what it read.
    bool lacksInputs = false;
};

bool isWeight(const TensorView& tensor) {
    const Family family = tensor.meaning().family;
    if (tensor.io() == Direction::Output) {
        return family == Family::Parameter || family == Family::Constant;
    }
    if (tensor.role() == PortRole::Weight || tensor.pass() != Pass::Forward) {
        return tensor.role() == PortRole::Weight;
    }
    // A norm that is written out multiplies by its weight: a vector that spans the features of a batch of tokens.
    const std::optional<Shape>& own = tensor.form().shape();
    if (family != Family::Multiply || !own || own->size() != 1 || tensor.record().requiresGrad != true) {
        return false;
    }
    const Shape result = tensor.siblings().back().form().shape().value_or(Shape());
    return result.size() > 2 && result.back() == own->back();
}

std::size_t inputCountOf(const TensorView& tensor) {
    const std::span<const TensorRecord> tensors = tensor.chunk().tensorsOf(tensor.execution());
    return static_cast<std::size_t>(std::ranges::count(tensors, Direction::Input, &TensorRecord::io));
}

class RankJudge {
public:
    explicit RankJudge(const JudgingContext& context)
        : m_context(context), m_comparison(context.comparison), m_unwritten(m_comparison) {}

    /// The pairs of one step. After the last it frees its memory, which takes too long to do for one rank after
    /// another.
    void judgePlace(std::span<ComparedPair> pairs, Experience experience, bool isLast) {
        m_experience = std::move(experience);
        m_seen.reserve(pairs.size() / 2);
        m_forwardCalls.reserve(pairs.size() / 4);
        forEachExecution(m_comparison.subject, pairs, [this](const TensorView& first, std::span<ComparedPair> ofCall) {
            if (!m_context.job.stopped()) {
                judgeCall(first, ofCall);
            }
        });
        m_forwardCalls.clear();
        if (isLast) {
            m_seen.clear();
            m_seenEarlier.clear();
        }
    }

    const Experience& experience() const { return m_experience; }

    /// After its last step.
    void finish() {
        m_unwritten.endStep();
        m_comparison.undecided += m_unwritten.undecided();
        if (m_nearTie) {
            m_comparison.nearTie = std::min(*m_nearTie, m_comparison.nearTie.value_or(*m_nearTie));
        }
    }

private:
    /// The pairs of one execution, inputs first.
    void judgeCall(const TensorView& first, std::span<ComparedPair> pairs) {
        if (first.place().step != m_step) {
            endStep();
            m_step = first.place().step;
        }
        if (first.meaning().effect == Effect::Communicates || (m_seen.empty() && m_comparison.isSplitDifferently)) {
            m_history.takeIn(m_experience.allRanks);
        }
        CallState call;
        bool hasMetOutput = false;
        for (ComparedPair& pair : pairs) {
            if (pair.metrics.basis == Metrics::Basis::Nothing) {
                continue;
            }
            const MeasuredPair measured = measuredPairOf(pair);
            if (m_hiddenChoice && measured.error.rounding == 0 && pair.metrics.error > 0) {
                noteNearTie(*m_hiddenChoice);
            }
            if (measured.tensor.io() == Direction::Input) {
                judgeInput(measured, call);
                continue;
            }
            if (!std::exchange(hasMetOutput, true)) {
                addHiddenInputs(first, call);
            }
            judgeOutput(measured, call);
        }
        if (first.callKind() == CallKind::Api && first.pass() == Pass::Forward) {
            m_forwardCalls.insert_or_assign(first.op(), call.operands);
        }
        m_lastCall = first;
        m_unwritten.endCall(first);
        m_experience.allRanks.takeIn(m_history);
    }

    void endStep() {
        m_unwritten.endStep();
        m_history.beginStep();
        m_hiddenChoice.reset();
        m_seenEarlier = std::exchange(m_seen, {});
    }

    MeasuredPair measuredPairOf(ComparedPair& pair) {
        const TensorView ours = comparedSubject(m_comparison.subject, pair);
        const TensorView theirs = comparedReference(m_comparison.reference, pair);
        if (!pair.metrics.values->isBitEqual && isMasked(ours.statistics()) && isMasked(theirs.statistics())) {
            leaveMasksOut(pair, ours, theirs);
        }
        MeasuredPair measured{pair, m_comparison.subject[pair.subject], TensorError(pair.metrics, ours, theirs),
                              std::nullopt};
        if (const auto a = contentOf(ours), b = contentOf(theirs); a && b) {
            measured.content = Hash().add(*a).add(*b).value();
        }
        m_history.noteTypes(ours, theirs, measured.error);
        return measured;
    }

    /// Frameworks differ in what they mask with, and a huge mask drowns the error of the other elements.
    void leaveMasksOut(ComparedPair& pair, const TensorView& ours, const TensorView& theirs) const {
        if (m_comparison.subjectTrace->benignReasonOf(pair.subject) == BenignReason::None &&
            m_comparison.referenceTrace->benignReasonOf(pair.reference) == BenignReason::None) {
            return;
        }
        const Metrics unmasked = measure(ours, theirs, m_context.options, true, m_context.job).value_or(pair.metrics);
        pair.metrics.error = unmasked.error;
        pair.metrics.distance = unmasked.distance;
        pair.metrics.suggestedError = unmasked.suggestedError;
        pair.metrics.peak = unmasked.peak;
        pair.metrics.gain = unmasked.gain;
    }

    const EarlierVerdict* recall(const MeasuredPair& measured) const {
        for (const auto* contents : {&m_seen, &m_seenEarlier}) {
            if (const auto found = measured.content ? contents->find(*measured.content) : contents->end();
                found != contents->end()) {
                return &found->second;
            }
        }
        return nullptr;
    }

    void remember(const MeasuredPair& measured) {
        if (measured.content) {
            m_seen.insert_or_assign(*measured.content, EarlierVerdict{measured.pair.agreement, measured.error.relative,
                                                                      measured.pair.isIllConditioned});
        }
    }

    /// Runs that are split differently add in another order.
    bool roundsAlike() const { return !m_history.hasOtherTypes() && !m_comparison.isSplitDifferently; }

    /// After a choice has gone the other way, a tensor with other values says nothing either way.
    void excuseOtherData(const MeasuredPair& measured) const {
        if (m_history.hasTippedChoice() && measured.error.relative >= kErrorOfNoise &&
            measured.pair.agreement == Agreement::Close) {
            measured.pair.agreement = Agreement::Unchecked;
            measured.pair.isIllConditioned = true;
        }
    }

    Allowance allowanceOfSource(const MeasuredPair& measured) const {
        const double limit = measured.pair.isWeight
                                 ? m_history.limitOfWeight(
                                       measured.tensor, m_comparison.reference[measured.pair.reference], measured.error)
                                 : m_history.limitOfUnknownOrigin(measured.tensor, measured.error);
        return {.limit = limit, .peakLimit = HUGE_VAL, .isIllConditioned = measured.error.relative >= kErrorOfNoise};
    }

    void judgeInput(const MeasuredPair& measured, CallState& call) {
        ComparedPair& pair = measured.pair;
        const EarlierVerdict* seen = recall(measured);
        pair.isWeight = isWeight(measured.tensor);
        m_context.decider.decide(measured, allowanceOfSource(measured), seen, m_history);
        if (roundsAlike()) {
            m_context.decider.heedChecksums(pair);
        }
        if (pair.isWeight && isTransposed(m_comparison, pair)) {
            overrule(pair, Agreement::Differs);
        }
        m_unwritten.weighInput(pair, measured.content);
        excuseOtherData(measured);
        ++call.comparedInputs;
        if (pair.agreement == Agreement::SetAside) {
            call.hasInputSetAside = true;
            return;
        }
        pair.isSource = seen == nullptr;
        remember(measured);
        call.hasEqualChecksums &= pair.metrics.checksums == Metrics::Checksums::Equal;
        const bool differs = pair.agreement == Agreement::Differs;
        // What a wrong weight or constant brings in is put down to the operator that takes it first.
        if (!differs || !pair.isSource) {
            call.inherited = std::max(call.inherited, pair.metrics.error);
        }
        if (differs) {
            call.hasDifferingInput = true;
            call.hasDifferingWeight |= pair.isWeight;
            return;
        }
        TensorError error = measured.error;
        if (pair.metrics.basis == Metrics::Basis::Statistics && !pair.isWeight) {
            error = m_history.withUnseenPart(error);
        }
        if (error.rounding == 0 && (error.relative > 0 || error.isEstimated) && m_history.hasTippedChoice()) {
            error.relative = 1;
        }
        call.inputs.add(error);
        call.operands.add(error);
    }

    /// A module that calls others ends after them.
    bool wrapsLastCall(const TensorView& first) const { return m_lastCall && wraps(first, *m_lastCall); }

    /// A backward call also reads the tensors of its forward call, a module what the calls inside it gave, and a
    /// collective those of other ranks.
    void addHiddenInputs(const TensorView& first, CallState& call) const {
        const bool makesValues = first.meaning().effect == Effect::Fills || first.meaning().effect == Effect::Allocates;
        call.lacksInputs = call.comparedInputs < std::max<std::size_t>(inputCountOf(first), makesValues ? 0 : 1);
        bool readsMore = call.lacksInputs || call.hasDifferingInput || wrapsLastCall(first) ||
                         first.meaning().effect == Effect::Communicates;
        if (holdsOnlyGradients(first.execution())) {
            const auto forward = m_forwardCalls.find(forwardNameOf(first.op()));
            if (forward != m_forwardCalls.end()) {
                call.inputs.addOperands(forward->second);
            } else {
                readsMore = true;
            }
            call.hasEqualChecksums = false;
        }
        if (call.lacksInputs && m_history.hasTippedChoice()) {
            // They may have no partner because they hold other tokens.
            call.operands.addUnseen(1, 1);
        }
        if (readsMore) {
            call.inputs.addUnseen(m_history.level(), m_history.peakLevel());
        }
    }

    Allowance allowanceOfOutput(const MeasuredPair& measured, const CallState& call) const {
        if (measured.tensor.meaning().effect == Effect::Holds) {
            return allowanceOfSource(measured);
        }
        Allowance allowance = allowanceFor(measured.tensor, measured.error, call.inputs);
        const Meaning& meaning = measured.tensor.meaning();
        const bool mayFollowChoice =
            m_history.hasTippedChoice() && (!meaning.isKnown() || measured.error.rounding == 0 ||
                                            measured.pair.metrics.basis == Metrics::Basis::Sizes);
        if (call.hasDifferingInput) {
            allowance.limit = std::min(allowance.limit, 2 * allowance.usual);
        } else if (call.lacksInputs || meaning.effect == Effect::Communicates || mayFollowChoice) {
            allowance.limit =
                std::max(allowance.limit, m_history.limitOfUnknownOrigin(measured.tensor, measured.error));
            allowance.peakLimit = HUGE_VAL;
            allowance.isIllConditioned |= measured.error.relative >= kErrorOfNoise;
        }
        return allowance;
    }

    void heedExactEvidence(const MeasuredPair& measured, const CallState& call) const {
        ComparedPair& pair = measured.pair;
        const bool hasEqualInputs = call.hasEqualChecksums && !call.lacksInputs && !wrapsLastCall(measured.tensor);
        if (hasEqualInputs || roundsAlike()) {
            m_context.decider.heedChecksums(pair);
        }
        const bool isKnownEqual = pair.metrics.checksums == Metrics::Checksums::Equal ||
                                  (pair.metrics.basis != Metrics::Basis::Statistics && pair.metrics.error == 0);
        if (isKnownEqual || m_history.hasTippedChoice()) {
            return;
        }
        if (call.hasDifferingWeight) {
            overrule(pair, Agreement::Differs);
        } else if (!m_hasDiverged && !call.lacksInputs) {
            const auto argument = findArgumentDifference(m_comparison, pair, 2 * m_history.level());
            if (argument && argument->isDecisive) {
                overrule(pair, Agreement::Differs);
            }
        }
    }

    void noteNearTie(PairId choice) {
        m_history.noteTippedChoice();
        m_nearTie = m_nearTie.value_or(choice);
    }

    /// Positions or truth values may come out otherwise by no more than rounding. Statistics need not show that at
    /// once.
    void watchChoice(const MeasuredPair& measured, const CallState& call) {
        const ComparedPair& pair = measured.pair;
        const Meaning& meaning = measured.tensor.meaning();
        const bool isQuantized = meaning.isKnown() && meaning.effect == Effect::Computes;
        if (measured.error.rounding > 0 || isQuantized || pair.agreement == Agreement::Differs || m_hasDiverged) {
            return;
        }
        const bool choosesBySize =
            meaning.family == Family::Bound || meaning.family == Family::Choice || !meaning.isKnown();
        if (pair.agreement == Agreement::Close) {
            noteNearTie(m_comparison.idOf(pair));
        } else if (pair.metrics.basis == Metrics::Basis::Statistics && choosesBySize && call.inputs.relative() > 0) {
            m_hiddenChoice = m_comparison.idOf(pair);
        }
    }

    void judgeOutput(const MeasuredPair& measured, CallState& call) {
        ComparedPair& pair = measured.pair;
        const EarlierVerdict* seen = recall(measured);
        const bool isData = measured.tensor.meaning().effect == Effect::Holds;
        pair.isWeight = isWeight(measured.tensor);
        pair.isSource = isData && seen == nullptr;
        const Allowance allowance = allowanceOfOutput(measured, call);
        m_context.decider.decide(measured, allowance, seen, m_history);
        if (!m_context.options.tolerance) {
            const bool inputsAgree = !call.hasDifferingInput && !call.hasInputSetAside && !call.lacksInputs;
            if (inputsAgree && !m_hasDiverged && !isData && seen == nullptr) {
                m_experience.suspects.recomputeIfSuspect(m_comparison, measured, allowance, m_context.job);
            }
            heedExactEvidence(measured, call);
            watchChoice(measured, call);
        }
        m_unwritten.weighOutput(pair, measured.content);
        excuseOtherData(measured);
        remember(measured);
        if (pair.agreement == Agreement::SetAside || isData) {
            return;
        }
        const double before = call.comparedInputs > 0 && !wrapsLastCall(measured.tensor) ? call.inherited : m_lastError;
        if (seen == nullptr && !pair.isIllConditioned && pair.metrics.error > before) {
            pair.added = pair.metrics.error - before;
        }
        if (!pair.isIllConditioned) {
            m_lastError = std::max(m_lastError * kFading, pair.metrics.error);
        }
        if (pair.agreement == Agreement::Differs) {
            m_hasDiverged = true;
            return;
        }
        m_history.noteOutput(measured.tensor, measured.error);
        call.operands.addUnseen(measured.error.relative, measured.error.peak);
    }

    const JudgingContext& m_context;
    Experience m_experience;
    std::optional<PairId> m_nearTie;
    Comparison& m_comparison;
    RoundingHistory m_history;
    UnwrittenMemory m_unwritten;

    std::optional<std::int64_t> m_step;
    std::optional<TensorView> m_lastCall;
    /// By the contents of both sides, in this step and in the one before.
    std::unordered_map<std::uint64_t, EarlierVerdict> m_seen;
    std::unordered_map<std::uint64_t, EarlierVerdict> m_seenEarlier;
    /// The errors of their tensors, by name.
    std::unordered_map<std::string_view, InputErrors> m_forwardCalls;
    /// The last choice of this step that may have gone another way, though its statistics are equal.
    std::optional<PairId> m_hiddenChoice;
    /// Of recent outputs, whether they agree or not.
    double m_lastError = 0;
    bool m_hasDiverged = false;
};

struct PlacePairs {
    const Place* place;
    std::span<ComparedPair> pairs;
};

std::vector<PlacePairs> pairsByPlace(Comparison& comparison) {
    std::vector<PlacePairs> places;
    for (std::span<ComparedPair> rest = comparison.pairs; !rest.empty();) {
        const Place& place = comparison.subject[rest.front().subject].place();
        const auto end = std::ranges::partition_point(
            rest, [&](const ComparedPair& pair) { return comparison.subject[pair.subject].place() == place; });
        places.push_back({&place, {rest.begin(), end}});
        rest = {end, rest.end()};
    }
    return places;
}

/// The first ranks of a step are judged one after another. The others go in waves, which learn only from earlier waves.
/// That does not depend on the number of threads.
std::size_t sizeOfWave(std::span<const PlacePairs> rest, std::size_t doneInStep) {
    constexpr std::size_t kRanksInTurn = 8;
    constexpr std::size_t kLargestWave = 64;
    const std::size_t most = std::min(doneInStep < kRanksInTurn ? 1 : std::min(doneInStep, kLargestWave), rest.size());
    const Place& first = *rest.front().place;
    std::size_t size = 1;
    while (size < most && rest[size].place->step == first.step && rest[size].place->run == first.run) {
        ++size;
    }
    return size;
}

} // namespace

Result<> judge(Comparison& comparison, const CompareOptions& options, const Baseline& baseline, const Job& job) {
    const JudgingContext context{comparison, options, {options, baseline}, job};
    const std::vector<PlacePairs> places = pairsByPlace(comparison);
    std::map<std::optional<std::int64_t>, RankJudge> judges;
    std::map<std::optional<std::int64_t>, std::size_t> placesLeft;
    for (const PlacePairs& place : places) {
        ++placesLeft[place.place->rank];
    }
    Experience experience;
    std::optional<std::int64_t> step;
    std::size_t doneInStep = 0;
    for (std::span<const PlacePairs> rest = places; !rest.empty() && !job.stopped();) {
        if (std::exchange(step, rest.front().place->step) != step) {
            experience.allRanks.beginStep();
            doneInStep = 0;
        }
        const std::span<const PlacePairs> wave = rest.first(sizeOfWave(rest, doneInStep));
        for (const PlacePairs& place : wave) {
            judges.try_emplace(place.place->rank, context);
        }
        parallelFor(wave.size(), [&](std::size_t i) {
            const std::optional<std::int64_t> rank = wave[i].place->rank;
            judges.at(rank).judgePlace(wave[i].pairs, experience, placesLeft.at(rank) == 1);
        });
        for (const PlacePairs& place : wave) {
            RankJudge& rankJudge = judges.at(place.place->rank);
            experience.allRanks.takeIn(rankJudge.experience().allRanks);
            experience.suspects = rankJudge.experience().suspects;
            if (--placesLeft[place.place->rank] == 0) {
                rankJudge.finish();
                judges.erase(place.place->rank);
            }
        }
        doneInStep += wave.size();
        rest = rest.subspan(wave.size());
    }
    if (job.stopped()) {
        return cancelled();
    }
    return {};
}

} // namespace dumpscope
