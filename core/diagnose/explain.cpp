#include "core/diagnose/explain.h"

#include "core/catalog/call.h"
#include "core/catalog/overflows.h"
#include "core/catalog/query.h"
#include "core/diagnose/bucket.h"
#include "core/diagnose/elements_at_fault.h"
#include "core/diagnose/growth.h"
#include "core/diagnose/neighbours.h"
#include "core/diagnose/origins.h"
#include "core/diagnose/position.h"
#include "core/explore/elements.h"
#include "core/flow/flow.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kReachOfProducer = 4096;
constexpr std::size_t kReachOfEpsilon = 8;
/// Smaller numbers round to zero in float16.
constexpr double kLeastFloat16 = 3e-8;
constexpr double kLeap = 1e6;

/// An epsilon that is added to float16 values, and changes none of them.
std::optional<double> vanishingEpsilonOf(const CallView& call) {
    const std::optional<double> epsilon = call.number(call.meaning.family == Family::Add ? "other" : "eps");
    const bool vanishes = call.narrowestType == ElementType::Float16 && epsilon > 0.0 && epsilon < kLeastFloat16;
    return vanishes ? epsilon : std::nullopt;
}

class Explainer {
public:
    Explainer(const Diagnosis& diagnosis, Finding& finding, bool inDepth, const Job& job)
        : m_diagnosis(diagnosis), m_catalog(diagnosis.catalog), m_trace(*diagnosis.trace),
          m_cause(m_trace[finding.cause]), m_finding(finding), m_evidence(finding.evidence),
          m_tensor(m_catalog[finding.tensor]), m_call(m_tensor), m_bad(m_tensor), m_inDepth(inDepth), m_job(job) {}

    void run() {
        m_evidence.isInGradients = m_cause.isInGradients;
        m_evidence.limitingType = m_call.narrowestType.value_or(m_tensor.form().originalType());
        if (m_inDepth && m_cause.originKind != OriginKind::IndexOutOfRange) {
            m_isWholeRows = locateBadValues(m_call, m_tensor, m_finding, m_job);
        }
        const bool isDecoded = noteDeviceReport();
        switch (m_cause.originKind) {
        case OriginKind::IndexOutOfRange:
            explainIndex();
            break;
        case OriginKind::Flagged:
            conclude(Mechanism::DeviceOverflow, isDecoded ? Confidence::Likely : Confidence::Possible);
            break;
        case OriginKind::Overflow:
        case OriginKind::PossibleMask:
            explainOverflow();
            break;
        case OriginKind::Unexplained:
            explainUnexplained();
            break;
        case OriginKind::Singular:
            explainSingular();
            break;
        case OriginKind::Turned:
            explainTurn();
            break;
        case OriginKind::BadWeight:
            explainWeight();
            break;
        case OriginKind::Collective:
            explainCollective();
            break;
        case OriginKind::Placed:
        case OriginKind::Unwritten:
        case OriginKind::Unrecorded:
            explainArrival();
            break;
        }
        if (m_tensor.form().mayIncludePadding() && m_bad.any() && m_finding.confidence == Confidence::Certain) {
            m_finding.confidence = Confidence::Likely;
        }
        chooseNextStep();
        m_finding.position = positionOf(m_catalog, m_catalog[m_finding.tensor], m_inDepth, m_job);
    }

private:
    void conclude(Mechanism mechanism, Confidence confidence, Situation situation = Situation::None) {
        m_finding.mechanism = mechanism;
        m_finding.confidence = confidence;
        m_finding.situation = situation;
    }

    /// Only a call whose inputs all show can be known to have made the values.
    Confidence certainIfShown() const {
        return m_call.showsInputs && !holdsOnlyGradients(m_tensor.execution()) ? Confidence::Certain
                                                                               : Confidence::Likely;
    }

    /// False if there is a report that cannot be decoded.
    bool noteDeviceReport() {
        if (!m_inDepth || (m_diagnosis.coverage.overflowRecords == 0 && m_cause.originKind != OriginKind::Flagged)) {
            return true;
        }
        const Overflows overflows(m_catalog);
        const OverflowRecord* record = overflows.recordOf(m_tensor);
        if (record != nullptr) {
            m_evidence.deviceReport = record->description;
        }
        return record == nullptr || record->isDecoded();
    }

    void chooseNextStep() {
        if (m_finding.nextStep != NextStep::None || m_finding.isRoutine) {
            return;
        }
        const bool couldShowInputs =
            m_tensor.callKind() != CallKind::ParameterGradients && m_tensor.callKind() != CallKind::Saved;
        if (m_call.inputs.empty() && couldShowInputs && m_cause.originKind != OriginKind::Flagged) {
            m_finding.nextStep = NextStep::DumpInputs;
        } else if (m_tensor.content() == Content::Statistics) {
            m_finding.nextStep = NextStep::DumpValues;
        } else if (m_tensor.content() == Content::SummaryOnly) {
            m_finding.nextStep = NextStep::BundleValues;
        }
    }

    void addJumpsBefore(const TensorView& tensor) {
        const std::vector<ChainLink> jumps = m_inDepth ? jumpsBefore(m_catalog, tensor) : std::vector<ChainLink>();
        m_finding.chain.insert(m_finding.chain.begin(), jumps.begin(), jumps.end());
        if (std::ranges::any_of(jumps, [](const ChainLink& jump) { return jump.factor >= kLeap; }) &&
            !m_finding.isRoutine) {
            m_finding.situation = Situation::Leap;
        }
    }

    void explainOverflow() {
        if (m_tensor.io() == Direction::Input && m_cause.source) {
            m_finding.cleanOriginal = m_cause.source;
            m_evidence.limitingType = m_tensor.form().originalType();
            conclude(Mechanism::OverflowingCast, Confidence::Likely, Situation::UnseenCast);
            addJumpsBefore(m_catalog[*m_cause.source]);
            return;
        }
        if (m_tensor.io() == Direction::Input) {
            explainArrival();
            return;
        }
        const Confidence confidence = m_bad.nan && !m_bad.hasInf() ? Confidence::Likely : certainIfShown();
        if (m_call.meaning.effect == Effect::Casts) {
            conclude(Mechanism::OverflowingCast, confidence);
        } else if (m_bad.isOnlySaturated()) {
            conclude(Mechanism::Saturation, confidence);
        } else {
            conclude(Mechanism::Overflow, confidence);
        }
        addJumpsBefore(m_tensor);
    }

    void explainUnexplained() {
        m_evidence.epsilon = vanishingEpsilonOf(m_call);
        if (m_evidence.epsilon && m_call.meaning.family == Family::Normalization) {
            conclude(Mechanism::ZeroDenominator, Confidence::Likely, Situation::EpsilonUnderflow);
            return;
        }
        const bool isOneKernel = m_tensor.meaning().isKnown() && m_call.showsInputs;
        conclude(Mechanism::InvalidOperation, isOneKernel ? Confidence::Likely : Confidence::Possible,
                 isOneKernel ? Situation::KernelFault : Situation::None);
        if (m_tensor.callKind() == CallKind::Module && !isOneKernel) {
            m_finding.nextStep = NextStep::DumpOperators;
        }
    }

    /// By the graph; else, as all zeros match too much for inferred edges, the latest equal output.
    std::optional<TensorId> producerOf(const TensorView& input) const {
        const Result<Flow> flow = Flow::of(m_catalog, chunksOf(m_catalog, input.place()), {.infers = false}, m_job);
        if (!flow) {
            return std::nullopt;
        }
        for (const Flow::Link& link : flow->linksInto(flow->executionOf(input.id()))) {
            if (link.input == input.id() && link.output) {
                return link.output;
            }
        }
        const std::optional<TensorView> equal =
            findEarlier(m_catalog, input, kReachOfProducer, [&](const TensorView& earlier) {
                return earlier.io() == Direction::Output && contentOf(earlier) == contentOf(input);
            });
        return equal ? std::optional(equal->id()) : std::nullopt;
    }

    /// The operand behind the offending element, or else an extreme that is outside the domain.
    std::optional<double> valueAtFault(const TensorView& operand, bool divides) const {
        if (m_finding.index && operand.hasElements() && operand.form().shape() == m_tensor.form().shape()) {
            const Result<Number> value = readNumber(operand, *m_finding.index);
            return value ? std::optional(toDouble(*value)) : std::nullopt;
        }
        if (!divides) {
            return goodMinimum(operand);
        }
        const bool hasZero =
            operand.statistics().zeros() > 0 || goodMinimum(operand) == 0.0 || goodMaximum(operand) == 0.0;
        return hasZero ? std::optional(0.0) : std::nullopt;
    }

    void noteEpsilonBefore() {
        const auto addsEpsilon = [](const TensorView& earlier) {
            return earlier.meaning().family == Family::Add && vanishingEpsilonOf(CallView(earlier));
        };
        if (const std::optional<TensorView> addition = findEarlier(m_catalog, m_tensor, kReachOfEpsilon, addsEpsilon)) {
            m_evidence.epsilon = vanishingEpsilonOf(CallView(*addition));
            m_finding.mechanism = m_call.meaning.family == Family::Logarithm ? Mechanism::NonPositiveArgument
                                                                             : Mechanism::ZeroDenominator;
            m_finding.situation = Situation::EpsilonUnderflow;
        }
    }

    void explainByOperand(const CallView& call) {
        const Family family = call.first.meaning().family;
        const bool divides = family == Family::Divide || family == Family::Reciprocal;
        const std::optional<TensorView> operand = singularOperandOf(call);
        if (operand) {
            m_evidence.operand = valueAtFault(*operand, divides);
            m_evidence.operandProducer = m_inDepth ? producerOf(*operand) : std::nullopt;
        } else if (divides && call.number("other") == 0.0) {
            m_evidence.operand = 0;
        }
        if (divides && m_evidence.operand.value_or(0) != 0) {
            m_evidence.operand.reset();
            explainOverflow();
            return;
        }
        conclude(divides ? Mechanism::ZeroDenominator : Mechanism::NonPositiveArgument,
                 m_evidence.operand ? certainIfShown() : Confidence::Possible);
    }

    void explainSingularGradient() {
        const std::optional<TensorId> forward = m_inDepth ? findForward(m_catalog, m_tensor) : std::nullopt;
        const Family family = m_tensor.meaning().family;
        const bool divides = family == Family::Divide || family == Family::Reciprocal;
        conclude(divides ? Mechanism::ZeroDenominator : Mechanism::NonPositiveArgument,
                 forward ? Confidence::Likely : Confidence::Possible, Situation::SingularGradient);
        if (const std::optional<TensorView> operand =
                forward ? singularOperandOf(CallView(m_catalog[*forward])) : std::nullopt) {
            m_evidence.operand = divides ? 0.0 : goodMinimum(*operand);
            m_evidence.operandProducer = producerOf(*operand);
        }
        if (family == Family::Partial) {
            m_finding.mechanism = Mechanism::InvalidOperation;
        }
    }

    void explainLoss() {
        const std::optional<TensorView> labels = m_call.operand(1);
        const std::optional<double> ignored = m_call.number("ignore_index");
        if (m_bad.nan && labels && ignored && goodMinimum(*labels) == ignored && goodMaximum(*labels) == ignored) {
            m_evidence.operand = ignored;
            conclude(Mechanism::ZeroDenominator, Confidence::Certain, Situation::AllLabelsIgnored);
        } else {
            conclude(Mechanism::InvalidOperation, Confidence::Likely,
                     m_bad.nan ? Situation::OutsideDomain : Situation::InfiniteLoss);
        }
    }

    /// NaN from a masked row fills whole rows of the result.
    void explainMaskedRow() {
        const bool isSoftmax = m_call.meaning.family == Family::Softmax;
        if (!isSoftmax && m_isWholeRows == false) {
            conclude(Mechanism::InvalidOperation, Confidence::Likely, Situation::KernelFault);
        } else if (isSoftmax) {
            conclude(Mechanism::MaskedRow, m_isWholeRows == true ? certainIfShown() : Confidence::Likely);
        } else {
            conclude(Mechanism::MaskedRow, m_isWholeRows == true ? Confidence::Likely : Confidence::Possible);
        }
    }

    void noteFirstReader() {
        const std::optional<TensorView> reader =
            findLater(m_catalog, m_tensor, kReachOfProducer, [&](const TensorView& later) {
                const Mark* mark = m_trace.markOf(later.id());
                return mark != nullptr && mark->cause == m_finding.cause && isArithmetic(effectiveMeaning(later));
            });
        m_evidence.reader = reader ? std::optional(reader->id()) : std::nullopt;
    }

    void explainSingular() {
        const Family family = m_call.meaning.family;
        const auto isEmpty = [](const TensorView& input) { return input.form().count() == 0; };
        if (holdsOnlyGradients(m_tensor.execution())) {
            explainSingularGradient();
        } else if (std::ranges::any_of(m_call.inputs, isEmpty) && m_bad.nan && !takesMaskedScores(m_call.meaning)) {
            conclude(Mechanism::ZeroDenominator, Confidence::Likely, Situation::EmptyInput);
        } else if (family == Family::Loss) {
            explainLoss();
        } else if (takesMaskedScores(m_call.meaning)) {
            explainMaskedRow();
        } else if (family == Family::MatrixProduct) {
            conclude(Mechanism::InvalidOperation, Confidence::Possible, Situation::UnwrittenRows);
            noteFirstReader();
        } else if (hasSingularOperand(m_call.meaning)) {
            explainByOperand(m_call);
            noteEpsilonBefore();
        } else {
            conclude(Mechanism::InvalidOperation, Confidence::Likely, Situation::OutsideDomain);
            noteEpsilonBefore();
        }
    }

    /// The addition that made -Inf of a finite mask and the scores.
    std::optional<TensorView> findMaskOverflow(const TensorView& scores) const {
        const std::optional<TensorView> made =
            findEarlier(m_catalog, scores, kReachOfProducer, [&](const TensorView& earlier) {
                return earlier.io() == Direction::Output && BadValues(earlier).negInf &&
                       earlier.form().count() == scores.form().count();
            });
        if (!made || made->meaning().family != Family::Add) {
            return std::nullopt;
        }
        const CallView addition(*made);
        const auto isFinite = [](const TensorView& input) { return !BadValues(input).isNonFinite(); };
        return addition.showsInputs && std::ranges::all_of(addition.inputs, isFinite) ? made : std::nullopt;
    }

    void blameMaskOverflow(const TensorView& addition) {
        m_evidence.reader = m_tensor.id();
        m_evidence.pattern.reset();
        m_finding.index.reset();
        m_finding.tensor = addition.id();
        m_finding.chain.front() = {ChainLink::Event::BecameNan, m_tensor.id()};
        m_finding.chain.insert(m_finding.chain.begin(), {ChainLink::Event::Began, addition.id()});
        m_evidence.limitingType = addition.form().originalType();
        if (m_inDepth) {
            locateBadValues(CallView(addition), addition, m_finding, m_job);
        }
        conclude(Mechanism::Overflow, m_finding.confidence, Situation::MaskOverflow);
    }

    void explainTurn() {
        const TensorView input = m_catalog[*m_cause.source];
        const Cause& source = m_trace[m_trace.markOf(input.id())->cause];
        m_evidence.source = source.tensor;
        if (source.originKind == OriginKind::Unwritten) {
            const TensorView buffer = m_catalog[source.tensor];
            const bool isTail = buffer.meaning().family == Family::MatrixProduct && buffer.io() == Direction::Output;
            conclude(Mechanism::UnwrittenMemory, Confidence::Likely,
                     isTail ? Situation::UnwrittenRows : Situation::None);
        } else if (m_tensor.pass() == Pass::Backward && input.pass() != Pass::Backward) {
            conclude(Mechanism::InvalidOperation, Confidence::Likely, Situation::LeakIntoGradient);
        } else if (takesMaskedScores(m_call.meaning) && BadValues(input).isOnlyNegative()) {
            explainMaskedRow();
            if (const std::optional<TensorView> addition = findMaskOverflow(input);
                addition && m_call.meaning.family == Family::Softmax) {
                blameMaskOverflow(*addition);
            }
        } else if (m_call.meaning.family == Family::Loss) {
            explainLoss();
            if (m_finding.situation == Situation::OutsideDomain) {
                conclude(Mechanism::InvalidOperation, Confidence::Likely, Situation::PlacedValues);
            }
        } else {
            conclude(Mechanism::InvalidOperation, m_call.meaning.isKnown() ? Confidence::Likely : Confidence::Possible,
                     Situation::PlacedValues);
        }
        const bool isBehindFinding =
            m_finding.situation != Situation::KernelFault && m_finding.situation != Situation::AllLabelsIgnored;
        if (isBehindFinding && source.tensor < firstOfExecution(m_catalog[m_finding.tensor])) {
            m_finding.chain.insert(m_finding.chain.begin(), {ChainLink::Event::WasPlaced, source.tensor});
        }
    }

    bool followsGap() const {
        const std::optional<std::int64_t> step = m_tensor.place().step;
        return step > 0 && !m_diagnosis.coverage.steps.admits(*step - 1);
    }

    void explainWeight() {
        if (m_tensor.callKind() == CallKind::Parameter && m_tensor.framework() != Framework::PyTorch) {
            m_finding.nextStep = NextStep::DumpOperators;
            conclude(Mechanism::Arrived, Confidence::Likely, Situation::SavedWeight);
            return;
        }
        Place before = m_tensor.place();
        if (m_inDepth && before.step > 0) {
            before.step = *before.step - 1;
            const std::optional<TensorId> earlier = findCounterpart(m_catalog, m_tensor, before);
            if (earlier && m_catalog[*earlier].form().shape() == m_tensor.form().shape() &&
                isGood(m_catalog[*earlier])) {
                m_finding.nextStep = NextStep::DumpEarlierOperators;
                conclude(Mechanism::Arrived, Confidence::Likely, Situation::WeightSpoiltByUpdate);
                return;
            }
        }
        if (followsGap()) {
            m_finding.nextStep = NextStep::DumpPreviousStep;
        }
        conclude(Mechanism::Arrived, Confidence::Certain, Situation::WeightBadFromStart);
    }

    void explainCollective() {
        m_evidence.sumCanOverflow = m_cause.sumCanOverflow;
        if (m_cause.sumCanOverflow && (!m_bad.nan || m_bad.hasInf())) {
            const bool isKnown = m_call.showsInputs && m_cause.isGroupComplete;
            conclude(Mechanism::CollectiveOverflow, isKnown ? Confidence::Certain : Confidence::Likely);
            addJumpsBefore(m_tensor);
        } else if (m_cause.isGroupComplete && m_call.showsInputs) {
            conclude(Mechanism::InvalidOperation, Confidence::Likely, Situation::KernelFault);
        } else {
            conclude(Mechanism::Received, m_cause.sumCanOverflow ? Confidence::Possible : Confidence::Likely);
            m_finding.nextStep = NextStep::DumpEveryRank;
        }
    }

    void explainArrival() {
        if (m_tensor.callKind() == CallKind::Saved) {
            conclude(Mechanism::Saved, Confidence::Certain);
            return;
        }
        m_finding.cleanOriginal = m_cause.source;
        if (!m_finding.cleanOriginal && m_inDepth) {
            m_finding.cleanOriginal = findCleanOriginal(m_catalog, m_tensor);
        }
        const bool isAddedTo = m_call.meaning.isInPlace && m_call.meaning.family == Family::Sum && m_tensor.slot() == 0;
        if (m_finding.cleanOriginal) {
            conclude(Mechanism::Changed, Confidence::Likely);
        } else if (m_cause.isInGradients && isGradientBucket(m_catalog, m_tensor)) {
            m_evidence.bucketGradients = m_inDepth ? gradientsIn(m_catalog, m_tensor) : std::vector<TensorId>();
            conclude(Mechanism::Arrived, Confidence::Likely, Situation::GradientBucket);
        } else if (isAddedTo && m_call.inputs.size() > 1) {
            conclude(Mechanism::UnwrittenMemory, Confidence::Possible, Situation::OldContent);
        } else {
            m_evidence.worksInPlace = m_call.meaning.isInPlace && m_call.equalsAnOutput(m_tensor);
            m_finding.nextStep =
                followsGap() && !m_cause.isInGradients ? NextStep::DumpPreviousStep : NextStep::DumpEarlierOperators;
            conclude(Mechanism::Arrived, Confidence::Likely);
        }
    }

    void explainIndex() {
        m_evidence.indexFault = m_trace.indexFaults.at(m_cause.tensor);
        conclude(Mechanism::IndexOutOfRange, Confidence::Certain);
        if (const std::optional<std::int64_t> position =
                m_inDepth ? findBadIndex(m_tensor, *m_evidence.indexFault, m_job) : std::nullopt) {
            pointAt(m_tensor, *position, m_finding);
        }
    }

    const Diagnosis& m_diagnosis;
    const Catalog& m_catalog;
    const Trace& m_trace;
    const Cause& m_cause;
    Finding& m_finding;
    Evidence& m_evidence;
    TensorView m_tensor;
    CallView m_call;
    BadValues m_bad;
    bool m_inDepth;
    const Job& m_job;
    std::optional<bool> m_isWholeRows;
};

} // namespace

void explain(const Diagnosis& diagnosis, Finding& finding, bool inDepth, const Job& job) {
    Explainer(diagnosis, finding, inDepth, job).run();
}

std::string sourceLineOf(const Catalog& catalog, const TensorView& tensor, const Job& job) {
    return positionOf(catalog, tensor, false, job).sourceLine;
}

} // namespace dumpscope
