#include "core/diagnose/bad_values.h"

#include "core/catalog/query.h"

#include <algorithm>

namespace dumpscope {

BadValues::BadValues(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (const Summary* summary = statistics.computed();
        summary != nullptr && summary->finite() == summary->count && summary->saturated == 0) {
        return;
    }
    nan = statistics.hasNan() == true;
    posInf = statistics.hasPosInf() == true;
    negInf = statistics.hasNegInf() == true;
    if (isSaturated(tensor) == true) {
        // Recorded extremes are rounded.
        const double limit = 0.9999 * traits(tensor.form().originalType()).largest;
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

bool isUniform(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (const Summary* all = statistics.computed(); all != nullptr && all->finite() < all->count) {
        return std::max({all->nan, all->posInf, all->negInf}) == all->count;
    }
    return statistics.min() && statistics.max() && compare(*statistics.min(), *statistics.max()) == 0;
}

bool looksLikeMask(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (!BadValues(tensor).isOnlyNegative()) {
        return false;
    }
    if (const Summary* all = statistics.computed()) {
        return all->zeros > 0 && all->zeros + all->negInf + all->saturated == all->count;
    }
    return statistics.max() && toDouble(*statistics.max()) == 0;
}

} // namespace dumpscope
