#include "core/diagnose/explain.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/diagnose/bad_values.h"
#include "core/diagnose/index_check.h"
#include "core/explore/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kMostInputsQuoted = 4;
constexpr std::size_t kMostEarlierOutputs = 16;
constexpr std::int64_t kComparedElements = 1 << 16;

/// "167 of 576 float16 values are Inf"
std::string badText(const TensorView& tensor) {
    const BadValues bad(tensor);
    const Statistics& statistics = tensor.statistics();
    const std::string name = bad.nan      ? "NaN"
                             : bad.posInf ? "Inf"
                             : bad.negInf
                                 ? "-Inf"
                                 : translated("pinned at ±") + shortText(traits(tensor.form().originalType()).largest);
    const std::optional<std::uint64_t> count = bad.nan                 ? statistics.nan()
                                               : bad.isOnlySaturated() ? statistics.saturated()
                                                                       : statistics.inf();
    const std::string type(traits(tensor.form().originalType()).name);
    return count && tensor.form().count()
               ? translated("{} of {} {} values of {} {} {}", countText(*count), countText(*tensor.form().count()),
                            type, portText(tensor), *count == 1 ? translated("is") : translated("are"), name)
               : translated("{} ({}) has values that are {}", portText(tensor), type, name);
}

std::string spreadText(const Finding& finding) {
    const Spread& spread = finding.spread;
    std::string text;
    if (spread.operators > 0) {
        text = translated(
            " It reached {}{}.", countText(spread.operators, translated("operator")),
            spread.otherRanks > 0 ? translated(" and ") + countText(spread.otherRanks, translated("other rank")) : "");
    }
    if (spread.recurrences > 0) {
        text += spread.isInEveryStep
                    ? translated(" It happens in every dumped step.")
                    : translated(" It happens {} here.", countText(spread.recurrences, translated("more time")));
    }
    if (spread.reachesWeights || spread.lastsIntoLaterSteps) {
        text += spread.reachesWeights ? translated(" The update was not skipped: it got into the weights.")
                                      : translated(" Later steps start with bad values.");
    }
    return text +
           (finding.isRoutine
                ? translated(" Later steps do not inherit it, as when loss scaling skips an update; that is routine.")
                : "");
}

class Explainer {
public:
    Explainer(const Diagnosis& diagnosis, Finding& finding, bool readsValues, const Job& job)
        : m_diagnosis(diagnosis), m_catalog(diagnosis.catalog), m_finding(finding), m_tensor(m_catalog[finding.tensor]),
          m_kind(kindOfType(m_tensor.opType())), m_bad(m_tensor), m_readsValues(readsValues), m_job(job) {
        std::ranges::copy_if(m_tensor.siblings(), std::back_inserter(m_inputs),
                             [](const TensorView& t) { return t.io() == Direction::Input && t.statistics().known(); });
    }

    void run() {
        switch (m_finding.originKind) {
        case OriginKind::IndexOutOfRange:
            explainIndex();
            break;
        case OriginKind::Flagged:
            conclude(Mechanism::DeviceOverflow,
                     m_readsValues && *Overflows(m_catalog).of(m_tensor) == translated(kUndecodedOverflow)
                         ? Confidence::Possible
                         : Confidence::Likely,
                     m_tensor.statistics().known()
                         ? inputsText() + translated("nothing bad shows in what was dumped of it.")
                         : translated("none of its values were dumped."));
            break;
        case OriginKind::Arrived:
            explainArrival(locate());
            break;
        case OriginKind::Collective:
            explainCollective(locate());
            break;
        default:
            m_tensor.opType() == "Parameter" ? explainWeight(locate()) : explainComputation(locate());
        }
        if (m_readsValues && m_diagnosis.coverage.overflowRecords > 0) {
            const Overflows overflows(m_catalog);
            m_finding.explanation += overflows.of(m_tensor) != nullptr
                                         ? translated(" The device flagged it: {}.", *overflows.of(m_tensor))
                                         : "";
        }
        if (m_tensor.form().mayIncludePadding() && m_bad.any()) {
            m_finding.explanation += translated(" The logical shape is unknown, so some of them may be padding.");
            m_finding.confidence = std::max(m_finding.confidence, Confidence::Likely);
        }
        if (m_finding.nextStep.empty() && m_tensor.content() == Content::Statistics) {
            m_finding.nextStep =
                translated("Dump the values of this operator{} to see the offending elements.", inThisStep());
        }
        if (m_finding.nextStep.empty() && m_tensor.content() == Content::SummaryOnly) {
            m_finding.nextStep = translated("Bundle the values of this operator to see the offending elements.");
        }
        m_finding.explanation += spreadText(m_finding);
        m_finding.explanation.front() =
            static_cast<char>(std::toupper(static_cast<unsigned char>(m_finding.explanation.front())));
        m_finding.sourceLine = sourceLineOf(m_catalog, m_tensor);
    }

private:
    void conclude(Mechanism mechanism, Confidence confidence, std::string explanation) {
        m_finding.mechanism = mechanism;
        m_finding.confidence = confidence;
        m_finding.explanation = std::move(explanation);
    }

    std::string inThisStep() const {
        return m_tensor.place().step ? translated(" in step {}", *m_tensor.place().step) : "";
    }

    void point(std::int64_t position) {
        const Result<Number> value = readNumber(m_tensor, position);
        m_finding.index = position;
        m_finding.value = value ? std::optional(*value) : std::nullopt;
    }

    /// Finds the first bad element, and returns how many there are and where.
    std::string locate() {
        // A mask may lie among the values that overflowed.
        const Sought sought = m_bad.nan                           ? Sought::NaN
                              : m_bad.isOnlySaturated()           ? Sought::Saturated
                              : m_bad.posInf && hasExcusedInput() ? Sought::PosInf
                                                                  : Sought::Inf;
        const Result<Pattern> pattern =
            m_readsValues && m_tensor.hasElements() ? patternOf(m_tensor, sought, m_job) : cancelled();
        if (!pattern && !pattern.error().cancelled) {
            return translated("{} (they could not be located: {})", badText(m_tensor), pattern.error().text());
        }
        if (!pattern || pattern->count() == 0) {
            return badText(m_tensor);
        }
        point(pattern->first());
        m_isWholeRows = pattern->isWholeRows();
        return isUniform(m_tensor) ? badText(m_tensor) : fmt::format("{} ({})", badText(m_tensor), pattern->text());
    }

    bool divides() const { return m_kind == OperatorKind::Divide || m_kind == OperatorKind::Reciprocal; }

    bool hasExcusedInput() const {
        return std::ranges::any_of(m_inputs, [](const TensorView& input) { return BadValues(input).any(); });
    }

    std::string inputsText() const {
        std::vector<std::string> largest;
        for (const TensorView& input : m_inputs) {
            const double magnitude = input.statistics().largestMagnitude().value_or(NAN);
            if (largest.size() < kMostInputsQuoted && traits(input.form().type()).isFloating() &&
                std::isfinite(magnitude)) {
                largest.push_back(magnitude >= 100 && magnitude < 1e6 ? fmt::format("{:.0f}", magnitude)
                                                                      : fmt::format("{:.3g}", magnitude));
            }
        }
        return m_inputs.empty()
                   ? ""
                   : translated("inputs were {}{}{}; ",
                                hasExcusedInput() ? translated("finite but for expected values") : translated("finite"),
                                largest.empty() ? "" : translated(", largest "),
                                fmt::join(largest, translated(" and ")));
    }

    /// The operand behind the offending element where that can be told, else its value nearest to being at fault.
    std::optional<double> operandAtFault(const TensorView& operand) const {
        if (m_finding.index && operand.hasElements() && operand.form().shape() == m_tensor.form().shape()) {
            const Result<Number> value = readNumber(operand, *m_finding.index);
            return value ? std::optional(toDouble(*value)) : std::nullopt;
        }
        const Statistics& statistics = operand.statistics();
        const bool hasZero = statistics.zeros() > 0 || (statistics.max() && toDouble(*statistics.max()) == 0);
        return divides() && hasZero ? std::optional(0.0)
               : statistics.min()   ? std::optional(toDouble(*statistics.min()))
                                    : std::nullopt;
    }

    /// By the graph or equal content; else, as all zeros match too much for that, the latest equal output.
    std::optional<TensorView> producerOf(const TensorView& input) const {
        const Result<Flow> flow =
            m_readsValues ? Flow::of(m_catalog, chunksOf(m_catalog, input.place()), {.infers = false}, m_job)
                          : cancelled();
        for (const Flow::Link& link :
             flow ? flow->linksInto(flow->executionOf(input.id())) : std::span<const Flow::Link>()) {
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
        for (std::size_t id = m_tensor.siblings().front().id().index();
             m_readsValues && id-- > 0 && found.size() < kMostEarlierOutputs;) {
            const TensorView earlier = m_catalog[TensorId(id)];
            if (earlier.place() != m_tensor.place()) {
                break;
            }
            if (earlier.io() == Direction::Output && fits(earlier)) {
                found.push_back(earlier);
            }
        }
        return found;
    }

    void explainComputation(const std::string& bad) {
        const bool isBlind = m_inputs.empty();
        const Confidence confidence =
            isBlind || m_tensor.op().find(".backward") != std::string::npos ? Confidence::Likely : Confidence::Certain;
        const auto operand = std::ranges::find(
            m_inputs, m_kind == OperatorKind::Divide && !m_tensor.opType().starts_with("__r") ? 1U : 0U,
            &TensorView::slot);
        const double argument = operand != m_inputs.end() ? operandAtFault(*operand).value_or(NAN) : NAN;
        const auto fromText = [&] {
            const std::optional<TensorView> producer = producerOf(*operand);
            return producer ? translated(", from {},", producer->op()) : "";
        };
        if (isBlind) {
            m_finding.nextStep = translated("Dump the inputs of this operator too{}.", inThisStep());
        }
        if (m_finding.originKind == OriginKind::FromGarbage) {
            conclude(Mechanism::UnwrittenMemory, Confidence::Likely,
                     translated("an input holds what was in its buffer before; {}.", bad));
        } else if (divides() && argument == 0) {
            conclude(Mechanism::ZeroDenominator, confidence,
                     translated("the denominator{} is zero; {}.", fromText(), bad));
        } else if (divides() && isBlind && !m_bad.isOnlySaturated()) {
            conclude(Mechanism::ZeroDenominator, Confidence::Possible,
                     translated("the denominator was not dumped, but a zero or tiny one does this: {}.", bad));
        } else if ((m_kind == OperatorKind::Logarithm || m_kind == OperatorKind::Root) &&
                   (argument <= 0 || (isBlind && m_kind == OperatorKind::Logarithm)) &&
                   (m_bad.nan || plainType(m_tensor.opType()) != "pow")) {
            conclude(Mechanism::NonPositiveArgument, confidence,
                     isBlind ? bad + translated(".")
                             : translated("the argument{} holds {}; {}.", fromText(), shortText(argument), bad));
        } else if (m_kind == OperatorKind::Softmax && m_bad.nan && (hasExcusedInput() || (isBlind && m_isWholeRows))) {
            conclude(Mechanism::MaskedRow, m_isWholeRows ? confidence : Confidence::Likely,
                     translated("where every score of a row is -Inf, softmax divides zero by zero; {}.", bad));
        } else {
            explainOverflow(bad, confidence);
        }
    }

    void explainOverflow(const std::string& bad, Confidence confidence) {
        const bool isBlind = m_inputs.empty();
        const Mechanism mechanism = m_kind == OperatorKind::Cast && !m_bad.nan ? Mechanism::OverflowingCast
                                    : m_bad.isOnlySaturated()                  ? Mechanism::Saturation
                                    : m_bad.posInf || (m_bad.negInf && !hasExcusedInput()) || !m_bad.nan
                                        ? Mechanism::Overflow
                                        : Mechanism::InvalidOperation;
        const auto isSmall = [](const TensorView& input) {
            return input.statistics().largestMagnitude().value_or(HUGE_VAL) <= 1;
        };
        const bool isImplausible = !isBlind && (m_kind == OperatorKind::Add || m_kind == OperatorKind::Multiply) &&
                                   std::ranges::all_of(m_inputs, isSmall);
        conclude(
            mechanism, isImplausible ? Confidence::Possible : confidence,
            fmt::format(
                "{}{}{}{}", isBlind ? translated("nothing that was dumped before it explains it; ") : inputsText(), bad,
                translated("."),
                isImplausible
                    ? translated(
                          " These inputs alone cannot do that: suspect a scalar argument, or a write to its memory.")
                    : ""));
    }

    void explainWeight(const std::string& bad) {
        conclude(Mechanism::Arrived, Confidence::Likely,
                 translated("{}. Weights are saved after the step, so it was spoilt in this step or before.", bad));
        m_finding.nextStep = translated("Dump the operators{}, and the step before it.", inThisStep());
    }

    void explainCollective(const std::string& bad) {
        if (m_diagnosis.trace[m_diagnosis.trace.markOf(m_tensor.id())->cause].sumCanOverflow) {
            const bool isSum = !m_bad.nan || m_bad.posInf || m_bad.negInf;
            conclude(isSum ? Mechanism::CollectiveOverflow : Mechanism::Received,
                     isSum && !m_inputs.empty() ? Confidence::Certain : Confidence::Possible,
                     translated("no dumped rank put a bad value in; on this one, {}{}.", inputsText(), bad));
        } else {
            conclude(Mechanism::Received, Confidence::Likely, inputsText() + bad + translated("."));
        }
        m_finding.nextStep =
            m_finding.mechanism == Mechanism::Received ? translated("Dump every rank{}.", inThisStep()) : "";
    }

    /// Whether the two agree wherever the bad one is finite, in a stretch at either end that has such values.
    bool isSpoiltCopyOf(const TensorView& good) const {
        const Result<OpenTensor> ours = OpenTensor::open(m_tensor);
        const Result<OpenTensor> theirs = OpenTensor::open(good);
        const std::int64_t count = m_tensor.form().layout().count();
        std::size_t agreeing = 0;
        for (const Range stretch : {Range{0, std::min(count, kComparedElements)},
                                    {std::max<std::int64_t>(count - kComparedElements, 0), count}}) {
            for (const Region& region : regionsOfRange(m_tensor.form().layout().shape(), stretch)) {
                const Result<std::span<double>> now = ours ? readValues(ours->source(), region) : cancelled();
                const Result<std::span<double>> before = theirs ? readValues(theirs->source(), region, 1) : cancelled();
                const auto agrees = [&](double a, double b) {
                    agreeing += a == b && a != 0 ? 1 : 0;
                    return a == b || !std::isfinite(a);
                };
                if (!now || !before || !std::ranges::equal(*now, *before, agrees)) {
                    return false;
                }
            }
        }
        return agreeing > 0;
    }

    std::optional<TensorView> unspoiltOriginal() const {
        if (std::optional<TensorView> producer = producerOf(m_tensor);
            producer && healthOf(*producer) == Health::Clean) {
            return producer;
        }
        for (const TensorView& earlier : earlierOutputs([&](const TensorView& t) {
                 return t.hasElements() && t.form().shape() == m_tensor.form().shape() &&
                        t.form().type() == m_tensor.form().type();
             })) {
            if (healthOf(earlier) == Health::Clean && isSpoiltCopyOf(earlier)) {
                return earlier;
            }
        }
        return std::nullopt;
    }

    void explainArrival(const std::string& bad) {
        if (isLoneArray(m_tensor)) {
            conclude(Mechanism::Saved, Confidence::Certain, bad + translated("."));
            return;
        }
        if (const std::optional<TensorView> original = unspoiltOriginal()) {
            m_finding.unspoilt = original->id();
            conclude(Mechanism::Changed, Confidence::Likely,
                     translated("it was finite as {} of {}, and changed between the two: {}.", portText(*original),
                                original->op(), bad));
            return;
        }
        const std::optional<std::int64_t> step = m_tensor.place().step;
        const bool followsGap = step > 0 && !m_diagnosis.coverage.steps.admits(*step - 1);
        conclude(Mechanism::Arrived, Confidence::Likely,
                 translated("{}, and no dumped operator made them{}.{}", bad,
                            followsGap ? translated(": it may have been already bad at the start of the step") : "",
                            m_tensor.opType().ends_with('_') && !m_tensor.opType().ends_with("__")
                                ? translated(" This operator works in place, so the dump may show its result.")
                                : ""));
        m_finding.nextStep = followsGap ? translated("Dump step {}.", *step - 1)
                                        : translated("Dump what comes before this operator{}: the input data, the "
                                                     "weights, and operators that were left out.",
                                                     inThisStep());
    }

    void explainIndex() {
        const IndexFault fault = *checkIndices(m_tensor.siblings());
        const Result<OpenTensor> open = m_readsValues ? OpenTensor::open(m_tensor) : cancelled();
        const auto isOutside = [extent = static_cast<double>(fault.extent)](double index) {
            return index >= extent || index < -extent;
        };
        std::int64_t done = 0;
        for (const Region& slab :
             open ? splitInLogicalOrder(wholeRegion(m_tensor.form().layout().shape()), kComparedElements)
                  : std::vector<Region>()) {
            const std::span<double> indices = readValues(open->source(), slab).value_or(std::span<double>());
            if (const auto found = std::ranges::find_if(indices, isOutside); found != indices.end()) {
                point(done + (found - indices.begin()));
                break;
            }
            done += elementCount(slab);
        }
        const Statistics& statistics = m_tensor.statistics();
        conclude(Mechanism::IndexOutOfRange, Confidence::Certain,
                 translated("{}, but axis {} of the {} table has only {}.",
                            m_finding.value ? translated("position {} of {} is {}", *m_finding.index,
                                                         portText(m_tensor), shortText(*m_finding.value))
                                            : translated("{} runs from {} to {}", portText(m_tensor),
                                                         shortText(*statistics.min()), shortText(*statistics.max())),
                            fault.axis, shapeText(*m_catalog[fault.table].form().shape()),
                            countText(fault.extent, translated("place"))));
    }

    const Diagnosis& m_diagnosis;
    const Catalog& m_catalog;
    Finding& m_finding;
    TensorView m_tensor;
    OperatorKind m_kind;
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

std::string sourceLineOf(const Catalog& catalog, const TensorView& tensor) {
    const std::vector<Attribute> attributes = tensor.attributes();
    const auto own = std::ranges::find(attributes, kSourceAttribute, &Attribute::name);
    const std::optional<NodeRef> node =
        catalog.graphs().find(catalog.graphs().entriesFor(tensor.place()), tensor.execution().graph, tensor.op());
    const std::string lines = own != attributes.end() ? own->value : node ? node->node().sourceLines : "";
    return usersLineOf(lines);
}

std::string usersLineOf(std::string_view sourceLines) {
    const std::vector<std::string_view> lines = split(sourceLines, '\n');
    const auto own = std::ranges::find_if(
        lines, [](std::string_view line) { return !line.empty() && !matchesGlob("*-packages/*", line); });
    return std::string(own != lines.end() ? *own : lines.front());
}

} // namespace dumpscope
