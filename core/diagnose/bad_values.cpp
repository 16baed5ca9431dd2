#include "core/diagnose/bad_values.h"

#include "core/catalog/query.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {

namespace {

/// A little below the largest value of its type, since recorded extremes are rounded.
double limitOf(const TensorView& tensor) {
    return 0.9999 * traits(tensor.form().originalType()).largest;
}

/// False for a NaN.
bool isGoodValue(double value, const TensorView& tensor) {
    return isFloating(tensor) ? std::abs(value) < limitOf(tensor) : !std::isnan(value);
}

} // namespace

BadValues::BadValues(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (const Summary* summary = statistics.computed();
        summary != nullptr && summary->finite() == summary->count && summary->saturated == 0) {
        return;
    }
    if (statistics.isPlainlyBelow(limitOf(tensor) / 2)) {
        return;
    }
    // The same for what follows a fault, which is the other half of a large dump.
    if (const auto* brief = statistics.brief(); brief != nullptr && std::isnan(brief->min) && std::isnan(brief->max) &&
                                                std::isnan(brief->mean) && std::isnan(brief->norm)) {
        nan = true;
        mayHideInf = true;
        return;
    }
    nan = statistics.hasNan() == true;
    posInf = statistics.hasPosInf() == true;
    negInf = statistics.hasNegInf() == true;
    isKindUnknown = !isNonFinite() && statistics.hasNonFinite() == true;
    nan = nan || isKindUnknown;
    mayHideInf = nan && statistics.hasInf() != false && !hasInf();
    if (isSaturated(tensor) == true) {
        const double limit = limitOf(tensor);
        atLargest = toDouble(statistics.max().value_or(0.0)) >= limit;
        atLowest = !atLargest || toDouble(statistics.min().value_or(0.0)) <= -limit;
    }
}

std::vector<TensorView> knownInputsOf(const TensorView& tensor) {
    std::vector<TensorView> inputs = tensor.siblings();
    std::erase_if(inputs, [](const TensorView& t) { return t.io() != Direction::Input || !t.statistics().known(); });
    return inputs;
}

bool anyHasBadValues(std::span<const TensorView> tensors) {
    return std::ranges::any_of(tensors, [](const TensorView& tensor) { return BadValues(tensor).any(); });
}

bool isGood(const TensorView& tensor) {
    return tensor.statistics().known() && !BadValues(tensor).any();
}

bool isScalar(const TensorView& tensor) {
    return tensor.form().count() == 1;
}

bool isUniform(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (const Summary* all = statistics.computed(); all != nullptr && all->finite() < all->count) {
        return std::max({all->nan, all->posInf, all->negInf}) == all->count;
    }
    return statistics.min() && statistics.max() && compare(*statistics.min(), *statistics.max()) == 0;
}

bool looksLikeMask(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (!looksMasked(tensor)) {
        return false;
    }
    if (const Summary* all = statistics.computed()) {
        return all->zeros > 0 && all->zeros + all->negInf + all->saturated == all->count;
    }
    return statistics.max() && toDouble(*statistics.max()) == 0;
}

bool looksMasked(const TensorView& tensor) {
    const double ordinary = std::sqrt(traits(tensor.form().originalType()).largest);
    return tensor.pass() != Pass::Backward && BadValues(tensor).isOnlyNegative() &&
           std::abs(goodMaximum(tensor).value_or(0)) < ordinary;
}

std::optional<double> goodMinimum(const TensorView& tensor) {
    const double minimum = tensor.statistics().minOrNan();
    return isGoodValue(minimum, tensor) ? std::optional(minimum) : std::nullopt;
}

std::optional<double> goodMaximum(const TensorView& tensor) {
    const double maximum = tensor.statistics().maxOrNan();
    return isGoodValue(maximum, tensor) ? std::optional(maximum) : std::nullopt;
}

bool hasGoodExtreme(const TensorView& tensor) {
    return isGoodValue(tensor.statistics().minOrNan(), tensor) || isGoodValue(tensor.statistics().maxOrNan(), tensor);
}

double goodMagnitude(const TensorView& tensor) {
    double magnitude = 0;
    for (const double extreme : {tensor.statistics().minOrNan(), tensor.statistics().maxOrNan()}) {
        if (isGoodValue(extreme, tensor)) {
            magnitude = std::max(magnitude, std::abs(extreme));
        }
    }
    return magnitude;
}

double largeMagnitudeFor(ElementType type) {
    return std::sqrt(traits(type).largest) / 4;
}

} // namespace dumpscope
