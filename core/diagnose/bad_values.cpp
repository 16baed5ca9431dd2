#include "core/diagnose/bad_values.h"

#include "core/dump/query.h"

namespace dumpscope {

BadValues::BadValues(const TensorView& tensor) {
    const Figures& figures = tensor.figures();
    if (const Summary* summary = figures.computed();
        summary != nullptr && summary->finite() == summary->count && summary->saturated == 0) {
        return;
    }
    nan = figures.hasNan() == true;
    posInf = figures.hasPosInf() == true;
    negInf = figures.hasNegInf() == true;
    if (isSaturated(tensor) == true) {
        // Recorded extremes are rounded.
        const double limit = 0.9999 * traits(tensor.form().originalType()).largest;
        atLargest = toDouble(figures.max().value_or(0.0)) >= limit;
        atLowest = !atLargest || toDouble(figures.min().value_or(0.0)) <= -limit;
    }
}

bool isLoneArray(const TensorView& tensor) {
    const Execution& op = tensor.execution();
    return op.type == StringId() && op.time == 0 && !op.task && op.tensorCount == 1;
}

bool isUniform(const TensorView& tensor) {
    const Figures& figures = tensor.figures();
    if (const Summary* all = figures.computed(); all != nullptr && all->finite() < all->count) {
        return std::max({all->nan, all->posInf, all->negInf}) == all->count;
    }
    return figures.min() && figures.max() && compare(*figures.min(), *figures.max()) == 0;
}

bool looksLikeMask(const TensorView& tensor) {
    const Figures& figures = tensor.figures();
    if (!BadValues(tensor).isOnlyNegative()) {
        return false;
    }
    if (const Summary* all = figures.computed()) {
        return all->zeros > 0 && all->zeros + all->negInf + all->saturated == all->count;
    }
    return figures.max() && toDouble(*figures.max()) == 0;
}

} // namespace dumpscope
