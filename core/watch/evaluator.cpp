#include "core/watch/evaluator.h"

#include "core/catalog/live_steps.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

double settingOf(const Watchpoint& watchpoint, std::string_view name, double fallback = 0) {
    return toDouble(watchpoint.valueOf(name).value_or(fallback));
}

Reading flag(bool isSet, Reason doubt = Reason::None) {
    return {.value = std::uint64_t{isSet}, .doubt = doubt};
}

Reason nonFiniteIn(const TensorView& tensor, const TensorView& previous) {
    if (tensor.statistics().hasNonFinite() == true) {
        return Reason::NonFinite;
    }
    return previous.statistics().hasNonFinite() == true ? Reason::PreviousNonFinite : Reason::None;
}

Reading normRatio(const TensorView& tensor, const TensorView& previous) {
    const double norm = tensor.statistics().norm().value_or(NAN);
    const double before = previous.statistics().norm().value_or(NAN);
    if (!std::isfinite(norm)) {
        return {.doubt = reasonForUnknown(tensor)};
    }
    if (!std::isfinite(before)) {
        if (previous.awaitsScan()) {
            return {.doubt = Reason::NotScanned};
        }
        return {.doubt = previous.statistics().hasNonFinite() == true ? Reason::PreviousNonFinite
                                                                      : Reason::PreviousHasNoValues};
    }
    // Growth from zero has no ratio: it is how biases and optimiser states begin.
    return before == 0 ? Reading{.applies = false}
                       : Reading{.value = norm / before, .doubt = nonFiniteIn(tensor, previous)};
}

/// An extreme that moved shows a change, also where only statistics were dumped.
bool extremesMoved(const Statistics& now, const Statistics& before, Tolerance tolerance) {
    constexpr double kRecordedPrecision = 1e-5;
    const double allowed =
        tolerance.absolute + (tolerance.relative + kRecordedPrecision) * before.largestMagnitude().value_or(NAN);
    const auto moved = [allowed](std::optional<Number> a, std::optional<Number> b) {
        return a && b && std::abs(toDouble(*a) - toDouble(*b)) > allowed;
    };
    return moved(now.min(), before.min()) || moved(now.max(), before.max());
}

} // namespace

Rule::Rule(const Watchpoint& watchpoint)
    : range{settingOf(watchpoint, kRangeStart, -HUGE_VAL), settingOf(watchpoint, kRangeEnd, HUGE_VAL)},
      tolerance{settingOf(watchpoint, "rtol"), settingOf(watchpoint, "atol")},
      epsilon(settingOf(watchpoint, "epsilon")), nanIsEqual(settingOf(watchpoint, "equal_nan") != 0),
      onlyInFirstStep(watchpoint.condition->onlyInFirstStep) {
    if (watchpoint.condition->fixedTest) {
        tests.push_back({&*watchpoint.condition->fixedTest, 0.0});
    }
    for (const Parameter& parameter : watchpoint.condition->parameters) {
        if (const auto threshold = watchpoint.valueOf(parameter.name); threshold && !parameter.isSetting()) {
            tests.push_back({&parameter, *threshold});
        }
    }
}

bool Rule::measures(Quantity quantity) const {
    return std::ranges::any_of(tests, [quantity](const Test& test) { return test.parameter->quantity == quantity; });
}

Evaluator::Evaluator(Catalog catalog, std::shared_ptr<ValueCache> values)
    : m_catalog(std::move(catalog)), m_index(std::make_shared<Index>(m_catalog)), m_values(std::move(values)) {}

std::shared_ptr<const Evaluator> Evaluator::after(const std::shared_ptr<const Evaluator>& earlier,
                                                  const Catalog& catalog) {
    if (!earlier || &earlier->catalog().pools() != &catalog.pools()) {
        return std::make_shared<Evaluator>(catalog);
    }
    return earlier->catalog().isSameAs(catalog) ? earlier->latest()
                                                : std::make_shared<const Evaluator>(catalog, earlier->m_values);
}

std::shared_ptr<const Evaluator> Evaluator::latest() const {
    auto newer = std::make_shared<Evaluator>(*this);
    newer->m_catalog = m_catalog.latest();
    return newer;
}

std::shared_ptr<const Evaluator> Evaluator::with(std::shared_ptr<const WrongResults> results) const {
    auto extended = std::make_shared<Evaluator>(*this);
    extended->m_wrongResults = std::move(results);
    return extended;
}

const PreviousSteps& Evaluator::previousSteps() const {
    std::call_once(m_index->previousOnce, [this] { m_index->previousSteps.emplace(m_index->catalog); });
    return *m_index->previousSteps;
}

std::optional<TensorView> Evaluator::comparablePrevious(const TensorView& tensor) const {
    const std::optional<TensorId> id = previousSteps().of(tensor).tensor;
    if (id && tensor.hasElements() && m_catalog[*id].hasElements() &&
        m_catalog[*id].form().shape() == tensor.form().shape()) {
        return m_catalog[*id];
    }
    return std::nullopt;
}

Reading Evaluator::read(const TensorView& tensor, const Rule& rule, Quantity quantity) const {
    if (quantity == Quantity::DeviceOverflow) {
        return overflows().recordedIn(tensor.place().run) ? flag(overflows().recordOf(tensor) != nullptr)
                                                          : Reading{.doubt = Reason::NoOverflowRecords};
    }
    if (quantity == Quantity::WrongResult) {
        return m_wrongResults ? m_wrongResults->read(tensor) : Reading{.doubt = Reason::NotScanned};
    }
    if (needsPreviousStep(quantity)) {
        return readAgainstPrevious(tensor, rule, quantity);
    }
    Reading reading = readStatistic(tensor, quantity, rule.range);
    if (quantity == Quantity::RangePercentage && !reading.value && tensor.statistics().computed() != nullptr) {
        const std::optional<std::uint64_t> inside = m_values->inRange(tensor, rule.range);
        if (!inside) {
            return {.doubt = tensor.hasElements() ? Reason::NotScanned : Reason::NoValues};
        }
        const Summary& summary = *tensor.statistics().computed();
        return {.value = 100 * static_cast<double>(*inside) / static_cast<double>(summary.count),
                .doubt = summary.finite() < summary.count ? Reason::NonFinite : Reason::None};
    }
    return reading;
}

Reading Evaluator::readAgainstPrevious(const TensorView& tensor, const Rule& rule, Quantity quantity) const {
    const Previous before = previousSteps().of(tensor);
    if (!before.tensor) {
        return {.doubt = before.step ? Reason::PreviousNotDumped : Reason::NoPreviousStep};
    }
    const TensorView previous = m_catalog[*before.tensor];
    if (!tensor.statistics().known()) {
        return {.doubt = reasonForUnknown(tensor)};
    }
    if (previous.form().shape() && previous.form().shape() != tensor.form().shape()) {
        return {.doubt = Reason::PreviousShapeDiffers};
    }
    if (quantity == Quantity::NormRatio) {
        return normRatio(tensor, previous);
    }
    if (tensor.hasElements() && previous.hasElements()) {
        return readChange(tensor, previous, rule, quantity);
    }
    if (quantity == Quantity::Unchanged && extremesMoved(tensor.statistics(), previous.statistics(), rule.tolerance)) {
        return flag(false, nonFiniteIn(tensor, previous));
    }
    return {.doubt = tensor.hasElements() ? Reason::PreviousHasNoValues : Reason::NoValues};
}

Reading Evaluator::readChange(const TensorView& tensor, const TensorView& previous, const Rule& rule,
                              Quantity quantity) const {
    const std::optional<Change> change = m_values->change(tensor, previous);
    const std::optional<bool> close =
        quantity == Quantity::Unchanged ? m_values->isClose(tensor, previous, rule.tolerance) : false;
    if (!change || !close) {
        return {.doubt = Reason::NotScanned};
    }
    const auto count = static_cast<std::uint64_t>(*tensor.form().count());
    Reason nonFinite = Reason::None;
    if (change->finite != count) {
        nonFinite = tensor.statistics().hasNonFinite() == true ? Reason::NonFinite : Reason::PreviousNonFinite;
    }
    if (quantity == Quantity::Unchanged) {
        const std::uint64_t alike = change->finite + change->sameInfinity + (rule.nanIsEqual ? change->nanInBoth : 0);
        return alike == count ? flag(*close) : flag(false, nonFinite);
    }
    if (change->finite == 0) {
        return {.doubt = nonFinite};
    }
    const auto pairs = static_cast<long double>(change->finite);
    const long double ratio = change->absDifference / pairs / (change->absPrevious / pairs + rule.epsilon);
    return {.value = change->absDifference == 0 ? 0.0 : static_cast<double>(ratio), .doubt = nonFinite};
}

bool Evaluator::isSubjectOf(const TensorView& tensor, const Rule& rule) const {
    return tensor.form().count() != 0 && (!rule.onlyInFirstStep || previousSteps().isInFirstDumpedStep(tensor));
}

Verdict Evaluator::judge(const TensorView& tensor, const Rule& rule) const {
    if (!isSubjectOf(tensor, rule)) {
        return {};
    }
    if (rule.usesPreviousStep() && isBeforeFirstStep(tensor.chunk())) {
        return {};
    }
    Verdict verdict;
    for (const Rule::Test& test : rule.tests) {
        const Reading reading = read(tensor, rule, test.parameter->quantity);
        if (!reading.applies) {
            continue;
        }
        const std::optional<bool> passes = reading.passes(test.parameter->relation, test.threshold);
        const Reason reason = !passes && reading.doubt == Reason::None ? reasonForUnknown(tensor) : reading.doubt;
        if (passes == true) {
            return {true, reason};
        }
        if (verdict.reason == Reason::None) {
            verdict.reason = reason;
        }
    }
    if (verdict.reason == Reason::None && tensor.form().spec().typeSource == TypeSource::Guess) {
        verdict.reason = Reason::GuessedType;
    }
    return verdict;
}

} // namespace dumpscope
