// Mean and deviation of one strip of finite values. Included once for each instruction set.
//
// Sums are taken in single precision, for speed, and still agree with a double-precision reference to about 1e-7:
// values are scaled by a power of two so that squares neither overflow nor vanish, a pivot near the mean is subtracted
// so that nothing cancels, and no more than a few dozen are added before the sum moves to a double.
#if defined(DUMPSCOPE_MOMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_MOMENTS_INL_H
#undef DUMPSCOPE_MOMENTS_INL_H
#else
#define DUMPSCOPE_MOMENTS_INL_H
#endif

#include "core/tensor/kernels/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

template <class T>
using RealOf = std::conditional_t<std::is_same_v<T, double> || (std::is_integral_v<T> && sizeof(T) > 2), double, float>;

/// Over scaled values, of which the first two have the pivot taken off.
struct Sums {
    double offsets = 0;
    double squares = 0;
    double magnitudes = 0;
};

template <class D, class Wide>
HWY_INLINE Wide addWidened(D /*tag*/, hn::Vec<D> values, Wide sum) {
    if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
        return hn::Add(sum, values);
    } else {
        const hn::ScalableTag<double> wide;
#if HWY_TARGET == HWY_SCALAR
        return hn::Add(sum, hn::PromoteTo(wide, values));
#else
        const hn::Half<D> half;
        return hn::Add(sum, hn::Add(hn::PromoteTo(wide, hn::LowerHalf(half, values)),
                                    hn::PromoteTo(wide, hn::UpperHalf(half, values))));
#endif
    }
}

template <bool kSkipZeros, class T, class Real>
Sums sumScaled(const T* source, std::size_t size, Real scale, Real scaledPivot) {
    constexpr std::size_t kUnroll = 4;
    constexpr std::size_t kRoundsPerFlush = 16;
    const hn::ScalableTag<Real> d;
    const hn::ScalableTag<double> wide;
    const std::size_t lanes = hn::Lanes(d);
    const auto scales = hn::Set(d, scale);
    const auto pivots = hn::Set(d, scaledPivot);
    const auto offsetOf = [&](auto values) HWY_ATTR {
        const auto offsets = hn::MulSub(values, scales, pivots);
        return kSkipZeros ? hn::IfThenZeroElse(hn::Eq(values, hn::Zero(d)), offsets) : offsets;
    };

    auto allOffsets = hn::Zero(wide);
    auto allSquares = hn::Zero(wide);
    auto allMagnitudes = hn::Zero(wide);
    const std::size_t whole = size - size % (kUnroll * lanes);
    for (std::size_t at = 0; at < whole;) {
        auto offsets = hn::Zero(d);
        auto squares0 = hn::Zero(d);
        auto squares1 = hn::Zero(d);
        auto magnitudes0 = hn::Zero(d);
        auto magnitudes1 = hn::Zero(d);
        for (const std::size_t end = std::min(whole, at + kRoundsPerFlush * kUnroll * lanes); at < end;
             at += kUnroll * lanes) {
            const auto x0 = loadReals(d, source + at);
            const auto x1 = loadReals(d, source + at + lanes);
            const auto x2 = loadReals(d, source + at + 2 * lanes);
            const auto x3 = loadReals(d, source + at + 3 * lanes);
            const auto o0 = offsetOf(x0);
            const auto o1 = offsetOf(x1);
            const auto o2 = offsetOf(x2);
            const auto o3 = offsetOf(x3);
            offsets = hn::Add(offsets, hn::Add(hn::Add(o0, o1), hn::Add(o2, o3)));
            squares0 = hn::MulAdd(o2, o2, hn::MulAdd(o0, o0, squares0));
            squares1 = hn::MulAdd(o3, o3, hn::MulAdd(o1, o1, squares1));
            magnitudes0 = hn::MulAdd(hn::Abs(x2), scales, hn::MulAdd(hn::Abs(x0), scales, magnitudes0));
            magnitudes1 = hn::MulAdd(hn::Abs(x3), scales, hn::MulAdd(hn::Abs(x1), scales, magnitudes1));
        }
        allOffsets = addWidened(d, offsets, allOffsets);
        allSquares = addWidened(d, hn::Add(squares0, squares1), allSquares);
        allMagnitudes = addWidened(d, hn::Add(magnitudes0, magnitudes1), allMagnitudes);
    }
    Sums sums{hn::GetLane(hn::SumOfLanes(wide, allOffsets)), hn::GetLane(hn::SumOfLanes(wide, allSquares)),
              hn::GetLane(hn::SumOfLanes(wide, allMagnitudes))};

    Strip<Real, kUnroll * hn::MaxLanes(d)> rest;
    forEachVector(d, size - whole, [&](std::size_t at, auto last) HWY_ATTR {
        hn::Store(loadPadded(d, source + whole, at, size - whole, last), d, rest.data() + at);
    });
    for (std::size_t i = 0; i < size - whole; ++i) {
        const double scaled = static_cast<double>(rest[i]) * scale;
        const double offset = kSkipZeros && rest[i] == 0 ? 0 : scaled - scaledPivot;
        sums.offsets += offset;
        sums.squares += offset * offset;
        sums.magnitudes += std::abs(scaled);
    }
    return sums;
}

/// Too much of the squares must not cancel against the mean.
inline bool isWellConditioned(double shift, double variance) {
    return shift * shift <= 4 * variance;
}

/// From sums without scale or pivot, where those are accurate.
inline std::optional<Moments> momentsOfPlainSums(const Sums& sums, std::size_t count, ValueRange range) {
    // A tiny tensor is summed in double precision at no cost, and people check those by hand.
    constexpr std::size_t kTiny = 64;
    const double largest = std::max(-range.low, range.high);
    const double mean = sums.offsets / static_cast<double>(count);
    const double variance = sums.squares / static_cast<double>(count) - mean * mean;
    if (count < kTiny || largest < 0x1p-45 || largest > 0x1p55 || !isWellConditioned(mean, variance)) {
        return std::nullopt;
    }
    return Moments{mean, sums.magnitudes / static_cast<double>(count), std::sqrt(variance)};
}

/// The moments of `count` of the `size` values: all, or with `kSkipZeros` those that are not zero. `range` holds them
/// all. `pivot` is carried from strip to strip, where a good one saves a second pass.
template <bool kSkipZeros, class T>
Moments momentsOf(const T* source, std::size_t size, std::size_t count, ValueRange range, double& pivot) {
    using Real = RealOf<T>;
    if (count == 0 || range.low == range.high) {
        return {range.low, std::abs(range.low), 0};
    }
    const int exponent = std::ilogb(std::max(-range.low, range.high));
    const double scale = std::ldexp(1.0, std::min(40 - exponent, std::numeric_limits<Real>::max_exponent - 2));
    const auto total = static_cast<double>(count);
    auto scaledPivot = static_cast<Real>(std::clamp(pivot, range.low, range.high) * scale);
    for (int pass = 0;; ++pass) {
        const Sums sums = sumScaled<kSkipZeros>(source, size, static_cast<Real>(scale), scaledPivot);
        const double shift = sums.offsets / total;
        const double variance = std::max(sums.squares / total - shift * shift, 0.0);
        const double mean = scaledPivot + shift;
        if (isWellConditioned(shift, variance) || static_cast<Real>(mean) == scaledPivot || pass == 3) {
            return {std::clamp(mean / scale, range.low, range.high), sums.magnitudes / total / scale,
                    std::sqrt(variance) / scale};
        }
        scaledPivot = static_cast<Real>(mean);
        pivot = mean / scale;
    }
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
