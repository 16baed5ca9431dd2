#include "core/diagnose/explain.h"

#include "core/base/text.h"
#include "core/catalog/call.h"
#include "core/diagnose/bad_values.h"
#include "core/diagnose/benign.h"
#include "core/diagnose/index_check.h"
#include "core/explore/elements.h"
#include "core/source/value_source.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kMostEarlierOutputs = 16;
constexpr std::int64_t kComparedElements = 1 << 16;

class Explainer {
public:
    Explainer(const Diagnosis& diagnosis, Finding& finding, bool readsValues, const Job& job)
        : m_diagnosis(diagnosis), m_catalog(diagnosis.catalog), m_finding(finding), m_evidence(finding.evidence),
          m_tensor(m_catalog[finding.tensor]), m_meaning(effectiveMeaning(m_tensor)), m_bad(m_tensor),
          m_readsValues(readsValues), m_job(job), m_inputs(knownInputsOf(m_tensor)) {}

    void run() {
        bool isDecoded = true;
        if (m_readsValues && m_diagnosis.coverage.overflowRecords > 0) {
            const Overflows overflows(m_catalog);
            if (const OverflowRecord* record = overflows.recordOf(m_tensor)) {
                m_evidence.deviceReport = record->description;
                isDecoded = record->isDecoded();
            }
        }
        switch (m_finding.originKind) {
        case OriginKind::IndexOutOfRange:
            explainIndex();
            break;
        case OriginKind::Flagged:
            conclude(Mechanism::DeviceOverflow, isDecoded ? Confidence::Likely : Confidence::Possible);
            break;
        case OriginKind::Arrived:
            locate();
            explainArrival();
            break;
        case OriginKind::Collective:
            locate();
            explainCollective();
            break;
        case OriginKind::Computed:
        case OriginKind::FromGarbage:
            locate();
            explainComputation();
            break;
        }
        if (m_tensor.form().mayIncludePadding() && m_bad.any() && m_finding.confidence == Confidence::Certain) {
            m_finding.confidence = Confidence::Likely;
        }
        if (m_finding.nextStep == NextStep::None && m_tensor.content() == Content::Statistics) {
            m_finding.nextStep = NextStep::DumpValues;
        }
        if (m_finding.nextStep == NextStep::None && m_tensor.content() == Content::SummaryOnly) {
            m_finding.nextStep = NextStep::BundleValues;
        }
        m_finding.sourceLine = sourceLineOf(m_catalog, m_tensor, m_job);
    }

private:
    void conclude(Mechanism mechanism, Confidence confidence) {
        m_finding.mechanism = mechanism;
        m_finding.confidence = confidence;
    }

    void pointAt(std::int64_t position) {
        m_finding.index = position;
        if (const Result<Number> value = readNumber(m_tensor, position)) {
            m_finding.value = *value;
        }
    }

    SearchTarget searchTarget() const {
        if (m_bad.nan) {
            return SearchTarget::NaN;
        }
        if (m_bad.isOnlySaturated()) {
            return SearchTarget::Saturated;
        }
        // A mask may lie among the values that overflowed.
        return m_bad.posInf && hasBenignInput() ? SearchTarget::PosInf : SearchTarget::Inf;
    }

    /// Finds the first bad element, and the pattern of all.
    void locate() {
        if (!m_readsValues || !m_tensor.hasElements()) {
            return;
        }
        Result<ElementPattern> pattern = findPattern(m_tensor, searchTarget(), m_job);
        if (!pattern) {
            m_evidence.readFailure = pattern.error();
            return;
        }
        if (pattern->count == 0) {
            return;
        }
        pointAt(pattern->first);
        m_isWholeRows = pattern->isWholeRows;
        if (!isUniform(m_tensor)) {
            m_evidence.pattern = std::move(*pattern);
        }
    }

    bool divides() const { return m_meaning.family == Family::Divide || m_meaning.family == Family::Reciprocal; }

    /// Any bad values in the inputs of an origin were set aside.
    bool hasBenignInput() const { return anyHasBadValues(m_inputs); }

    /// The operand behind the offending element where that can be told, else its value nearest to being at fault.
    std::optional<double> operandAtFault(const TensorView& operand) const {
        if (m_finding.index && operand.hasElements() && operand.form().shape() == m_tensor.form().shape()) {
            const Result<Number> value = readNumber(operand, *m_finding.index);
            return value ? std::optional(toDouble(*value)) : std::nullopt;
        }
        const Statistics& statistics = operand.statistics();
        const bool hasZero = statistics.zeros() > 0 || (statistics.max() && toDouble(*statistics.max()) == 0);
        if (divides() && hasZero) {
            return 0.0;
        }
        return statistics.min() ? std::optional(toDouble(*statistics.min())) : std::nullopt;
    }

    /// By the graph or equal content; else, as all zeros match too much for that, the latest equal output.
    std::optional<TensorView> producerOf(const TensorView& input) const {
        if (!m_readsValues) {
            return std::nullopt;
        }
        const Result<Flow> flow = Flow::of(m_catalog, chunksOf(m_catalog, input.place()), {.infers = false}, m_job);
        if (!flow) {
            return std::nullopt;
        }
        for (const Flow::Link& link : flow->linksInto(flow->executionOf(input.id()))) {
            if (link.input == input.id() && link.output) {
                return m_catalog[*link.output];
            }
        }
        const std::vector<TensorView> equal =
            earlierOutputs([&](const TensorView& t) { return contentOf(t) == contentOf(input); });
        return equal.empty() ? std::nullopt : std::optional(equal.front());
    }

    /// In this place, the latest first.
    template <class Fits>
    std::vector<TensorView> earlierOutputs(Fits fits) const {
        std::vector<TensorView> found;
        for (std::size_t end = m_tensor.siblings().front().id().index(); end > 0 && found.size() < kMostEarlierOutputs;
             --end) {
            const TensorView earlier = m_catalog[TensorId(end - 1)];
            if (earlier.place() != m_tensor.place()) {
                break;
            }
            if (earlier.io() == Direction::Output && fits(earlier)) {
                found.push_back(earlier);
            }
        }
        return found;
    }

    void noteOperand(const TensorView& operand, double value) {
        m_evidence.operand = value;
        if (const std::optional<TensorView> producer = producerOf(operand)) {
            m_evidence.operandProducer = producer->id();
        }
    }

    void explainComputation() {
        if (m_tensor.callKind() == CallKind::Parameter) {
            m_evidence.isSavedWeight = true;
            m_finding.nextStep = NextStep::DumpOperators;
            conclude(Mechanism::Arrived, Confidence::Likely);
            return;
        }
        const bool lacksInputs = m_inputs.empty();
        if (lacksInputs) {
            m_finding.nextStep = NextStep::DumpInputs;
        }
        const Confidence confidence =
            lacksInputs || holdsOnlyGradients(m_tensor.execution()) ? Confidence::Likely : Confidence::Certain;
        const bool hasMaskedScores = hasBenignInput() || (lacksInputs && m_isWholeRows);
        if (m_finding.originKind == OriginKind::FromGarbage) {
            conclude(Mechanism::UnwrittenMemory, Confidence::Likely);
        } else if (m_meaning.family == Family::Softmax && m_bad.nan && hasMaskedScores) {
            conclude(Mechanism::MaskedRow, m_isWholeRows ? confidence : Confidence::Likely);
        } else if (!explainByOperand(confidence)) {
            explainOverflow(confidence);
        }
    }

    /// False unless an operand was outside the domain of a division, a logarithm or a root.
    bool explainByOperand(Confidence confidence) {
        if (m_inputs.empty()) {
            if (divides() && !m_bad.isOnlySaturated()) {
                conclude(Mechanism::ZeroDenominator, Confidence::Possible);
                return true;
            }
            if (m_meaning.family == Family::Logarithm) {
                conclude(Mechanism::NonPositiveArgument, confidence);
                return true;
            }
            return false;
        }
        const Family family = m_meaning.family;
        const bool needsPositive =
            family == Family::Logarithm || family == Family::Root || (family == Family::Power && m_bad.nan);
        const auto operand =
            std::ranges::find(m_inputs, family == Family::Divide ? 1U : 0U, &TensorView::operandPosition);
        if (operand == m_inputs.end() || !(divides() || needsPositive)) {
            return false;
        }
        const double value = operandAtFault(*operand).value_or(NAN);
        const bool isOutsideDomain = divides() ? value == 0 : value <= 0;
        if (isOutsideDomain) {
            noteOperand(*operand, value);
            conclude(divides() ? Mechanism::ZeroDenominator : Mechanism::NonPositiveArgument, confidence);
        }
        return isOutsideDomain;
    }

    Mechanism overflowMechanism() const {
        if (m_meaning.effect == Effect::Casts && !m_bad.nan) {
            return Mechanism::OverflowingCast;
        }
        if (m_bad.isOnlySaturated()) {
            return Mechanism::Saturation;
        }
        const bool madeInf = m_bad.posInf || (m_bad.negInf && !hasBenignInput());
        return madeInf || !m_bad.nan ? Mechanism::Overflow : Mechanism::InvalidOperation;
    }

    void explainOverflow(Confidence confidence) {
        const auto isSmall = [](const TensorView& input) {
            return input.statistics().largestMagnitude().value_or(HUGE_VAL) <= 1;
        };
        const bool addsOrMultiplies = m_meaning.family == Family::Add || m_meaning.family == Family::Multiply;
        m_evidence.inputsAreSmall = addsOrMultiplies && !m_inputs.empty() && std::ranges::all_of(m_inputs, isSmall);
        conclude(overflowMechanism(), m_evidence.inputsAreSmall ? Confidence::Possible : confidence);
    }

    void explainCollective() {
        const Trace& trace = *m_diagnosis.trace;
        m_evidence.sumCanOverflow = trace[trace.markOf(m_tensor.id())->cause].sumCanOverflow;
        const bool looksLikeOverflow = !m_bad.nan || m_bad.posInf || m_bad.negInf;
        if (m_evidence.sumCanOverflow && looksLikeOverflow) {
            conclude(Mechanism::CollectiveOverflow, m_inputs.empty() ? Confidence::Possible : Confidence::Certain);
            return;
        }
        conclude(Mechanism::Received, m_evidence.sumCanOverflow ? Confidence::Possible : Confidence::Likely);
        m_finding.nextStep = NextStep::DumpEveryRank;
    }

    /// Whether the two agree wherever the bad one is finite, in a stretch at either end that has such values.
    bool isCorruptedCopyOf(const TensorView& good) const {
        const std::int64_t count = m_tensor.form().layout().count();
        bool sharesValue = false;
        const auto agrees = [&](double a, double b) {
            sharesValue |= a == b && a != 0;
            return a == b || !std::isfinite(a);
        };
        for (const Range stretch : {Range{0, std::min(count, kComparedElements)},
                                    {std::max<std::int64_t>(count - kComparedElements, 0), count}}) {
            const Result<ElementArray> now = valuesOf(m_tensor).elements(m_tensor, stretch);
            const Result<ElementArray> before = valuesOf(good).elements(good, stretch);
            if (!now || !before || !std::ranges::equal(now->values(), before->values(), agrees)) {
                return false;
            }
        }
        return sharesValue;
    }

    std::optional<TensorId> findCleanOriginal() const {
        if (!m_readsValues) {
            return std::nullopt;
        }
        if (const std::optional<TensorView> producer = producerOf(m_tensor);
            producer && healthOf(*producer) == Health::Clean) {
            return producer->id();
        }
        const auto hasSameForm = [&](const TensorView& t) {
            return t.hasElements() && t.form().shape() == m_tensor.form().shape() &&
                   t.form().type() == m_tensor.form().type();
        };
        for (const TensorView& earlier : earlierOutputs(hasSameForm)) {
            if (healthOf(earlier) == Health::Clean && isCorruptedCopyOf(earlier)) {
                return earlier.id();
            }
        }
        return std::nullopt;
    }

    void explainArrival() {
        if (m_tensor.callKind() == CallKind::Saved) {
            conclude(Mechanism::Saved, Confidence::Certain);
            return;
        }
        m_finding.cleanOriginal = findCleanOriginal();

        if (m_finding.cleanOriginal) {
            conclude(Mechanism::Changed, Confidence::Likely);
            return;
        }
        const std::optional<std::int64_t> step = m_tensor.place().step;
        const bool followsGap = step > 0 && !m_diagnosis.coverage.steps.admits(*step - 1);
        m_evidence.worksInPlace = m_meaning.isInPlace;
        m_finding.nextStep = followsGap ? NextStep::DumpPreviousStep : NextStep::DumpEarlierOperators;
        conclude(Mechanism::Arrived, Confidence::Likely);
    }

    void explainIndex() {
        m_evidence.indexFault = checkIndices(m_tensor.siblings());
        conclude(Mechanism::IndexOutOfRange, Confidence::Certain);
        if (!m_readsValues) {
            return;
        }
        const auto extent = static_cast<double>(m_evidence.indexFault->extent);
        if (const std::optional<std::int64_t> position =
                findOutside(m_tensor, {-extent, extent - 1}, m_job).value_or(std::nullopt)) {
            pointAt(*position);
        }
    }

    const Diagnosis& m_diagnosis;
    const Catalog& m_catalog;
    Finding& m_finding;
    Evidence& m_evidence;
    TensorView m_tensor;
    const Meaning& m_meaning;
    BadValues m_bad;
    bool m_readsValues;
    const Job& m_job;
    /// Those with statistics.
    std::vector<TensorView> m_inputs;
    bool m_isWholeRows = false;
};

} // namespace

void explain(const Diagnosis& diagnosis, Finding& finding, bool readsValues, const Job& job) {
    Explainer(diagnosis, finding, readsValues, job).run();
}

std::string sourceLineOf(const Catalog& catalog, const TensorView& tensor, const Job& job) {
    if (!tensor.stack().empty()) {
        return usersLineOf(tensor.stack());
    }
    const GraphSet& graphs = catalog.graphs();
    const std::optional<NodeRef> node =
        graphs.find(graphs.entriesFor(tensor.place()), tensor.execution().graph, tensor.op(), job);
    return node ? usersLineOf(node->node().sourceLines) : std::string();
}

std::string usersLineOf(std::string_view sourceLines) {
    const std::vector<std::string_view> lines = split(sourceLines, '\n');
    const auto own = std::ranges::find_if(
        lines, [](std::string_view line) { return !line.empty() && !matchesGlob("*-packages/*", line); });
    return std::string(own != lines.end() ? *own : lines.front());
}

} // namespace dumpscope
