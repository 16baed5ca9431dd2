// The loops behind range and change watchpoints.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/conditions.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

/// The lowest finite `Real` that is not below `bound`.
template <class Real>
Real roundedUp(double bound) {
    constexpr double kLargest = std::numeric_limits<Real>::max();
    const auto nearest = static_cast<Real>(std::clamp(bound, -kLargest, kLargest));
    return nearest < bound ? std::nextafter(nearest, std::numeric_limits<Real>::infinity()) : nearest;
}

template <class Real, class T>
std::uint64_t countInStrip(const T* source, std::size_t size, Real low, Real high) {
    const hn::ScalableTag<Real> d;
    std::uint64_t inside = 0;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto values = loadPadded(d, source, at, size, last);
        const auto between = hn::And(hn::Ge(values, hn::Set(d, low)), hn::Le(values, hn::Set(d, high)));
        inside += hn::CountTrue(d, last ? hn::And(between, hn::FirstN(d, size - at)) : between);
    });
    return inside;
}

template <class Real>
std::uint64_t countBetween(const Elements& elements, ValueRange range) {
    const Real low = roundedUp<Real>(range.low);
    const Real high = -roundedUp<Real>(-range.high);
    std::uint64_t inside = 0;
    for (std::size_t first = 0, all = elements.size(); first < all; first += kShortStrip) {
        const std::size_t size = std::min(kShortStrip, all - first);
        const auto count = [&](const auto* source) HWY_ATTR { return countInStrip(source, size, low, high); };
        if constexpr (std::is_same_v<Real, float>) {
            inside += withFloatStrip(elements.part(first, size), count);
        } else {
            inside += count(RealStrips<Real>(elements).at(first, size));
        }
    }
    return inside;
}

std::uint64_t countInRangeAny(const Elements& elements, ValueRange range) {
    if (traits(elements.type).bits < 64 || traits(elements.type).isFloating()) {
        return fitsFloat(elements.type) ? countBetween<float>(elements, range) : countBetween<double>(elements, range);
    }
    std::uint64_t inside = 0;
    withIntegers(elements, [&](const auto* source) {
        inside = static_cast<std::uint64_t>(std::count_if(source, source + elements.size(), [range](auto value) {
            return static_cast<long double>(value) >= range.low && static_cast<long double>(value) <= range.high;
        }));
    });
    return inside;
}

Change measureOneByOne(const Elements& current, const Elements& previous) {
    Change change;
    forEachPair(current, previous, [&](auto now, auto before) {
        if (isFinite(now) && isFinite(before)) {
            ++change.finite;
            change.absDifference += std::abs(now * 1.0L - before);
            change.absPrevious += std::abs(before);
        } else if (isNan(now) && isNan(before)) {
            ++change.nanInBoth;
        } else if (now == before) {
            ++change.sameInfinity;
        }
        return true;
    });
    return change;
}

/// With `kAllFinite`, a sum that is not finite shows that the assumption was wrong. Either way it may have overflowed.
template <bool kAllFinite, class A, class B>
Change measureFloats(const A* now, const B* before, std::size_t size) {
    const hn::ScalableTag<float> d;
    const hn::ScalableTag<double> wide;
    const std::size_t perFlush = 64 * hn::Lanes(d);
    auto allDifferences = hn::Zero(wide);
    auto allMagnitudes = hn::Zero(wide);
    Change change{.finite = size};
    for (std::size_t first = 0; first < size; first += perFlush) {
        const std::size_t count = std::min(perFlush, size - first);
        auto differences = hn::Zero(d);
        auto magnitudes = hn::Zero(d);
        const auto add = [&](auto x, auto p) HWY_ATTR __attribute__((always_inline)) {
            if constexpr (!kAllFinite) {
                const auto skipped = hn::Not(hn::And(hn::IsFinite(x), hn::IsFinite(p)));
                change.finite -= hn::CountTrue(d, skipped);
                change.nanInBoth += hn::CountTrue(d, hn::And(hn::IsNaN(x), hn::IsNaN(p)));
                change.sameInfinity += hn::CountTrue(d, hn::And(skipped, hn::Eq(x, p)));
                x = hn::IfThenZeroElse(skipped, x);
                p = hn::IfThenZeroElse(skipped, p);
            }
            differences = hn::Add(differences, hn::Abs(hn::Sub(x, p)));
            magnitudes = hn::Add(magnitudes, hn::Abs(p));
        };
        forEachVectorPair(d, now + first, before + first, count, add);
        allDifferences = addWidened(d, differences, allDifferences);
        allMagnitudes = addWidened(d, magnitudes, allMagnitudes);
    }
    change.absDifference = hn::GetLane(hn::SumOfLanes(wide, allDifferences));
    change.absPrevious = hn::GetLane(hn::SumOfLanes(wide, allMagnitudes));
    return change;
}

Change measureChangeAny(const Elements& current, const Elements& previous) {
    // A small tensor is not worth the loss of digits.
    if (!fitsFloat(current.type) || !fitsFloat(previous.type) || current.size() <= 64) {
        return measureOneByOne(current, previous);
    }
    const auto sumsAreFinite = [](const Change& c) {
        return std::isfinite(static_cast<double>(c.absDifference + c.absPrevious));
    };
    Change all;
    for (std::size_t first = 0, count = current.size(); first < count; first += kShortStrip) {
        const std::size_t size = std::min(kShortStrip, count - first);
        const auto measure = [&](const auto* now, const auto* before) HWY_ATTR {
            const Change hopeful = measureFloats<true>(now, before, size);
            return sumsAreFinite(hopeful) ? hopeful : measureFloats<false>(now, before, size);
        };
        const Change change = withFloatStrips(current.part(first, size), previous.part(first, size), measure);
        all.merge(sumsAreFinite(change) ? change
                                        : measureOneByOne(current.part(first, size), previous.part(first, size)));
    }
    return all;
}

bool finiteAllCloseAny(const Elements& current, const Elements& previous, Tolerance tolerance) {
    return forEachPair(current, previous, [tolerance](auto now, auto before) {
        return !isFinite(now) || !isFinite(before) ||
               std::abs(now - before) <= tolerance.absolute + tolerance.relative * std::abs(before);
    });
}

} // namespace
} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dumpscope {

HWY_EXPORT(countInRangeAny);
HWY_EXPORT(measureChangeAny);
HWY_EXPORT(finiteAllCloseAny);

std::uint64_t countInRange(const Elements& elements, ValueRange range) {
    return HWY_DYNAMIC_DISPATCH(countInRangeAny)(elements, range);
}

void Change::merge(const Change& other) {
    finite += other.finite;
    absDifference += other.absDifference;
    absPrevious += other.absPrevious;
    nanInBoth += other.nanInBoth;
    sameInfinity += other.sameInfinity;
}

Change measureChange(const Elements& current, const Elements& previous) {
    return HWY_DYNAMIC_DISPATCH(measureChangeAny)(current, previous);
}

bool finiteAllClose(const Elements& current, const Elements& previous, Tolerance tolerance) {
    return HWY_DYNAMIC_DISPATCH(finiteAllCloseAny)(current, previous, tolerance);
}

} // namespace dumpscope
#endif
