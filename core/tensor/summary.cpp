#include "core/tensor/summary.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::array kCounts{&Summary::count, &Summary::nan,      &Summary::posInf,    &Summary::negInf,
                             &Summary::zeros, &Summary::negative, &Summary::subnormal, &Summary::saturated};

/// Exact where `a` equals `b`, and finite for all finite arguments.
double blend(double a, double b, double shareOfB) {
    return std::isfinite(b - a) ? a + (b - a) * shareOfB : a * (1 - shareOfB) + b * shareOfB;
}

} // namespace

Moments combine(const Moments& a, std::uint64_t countA, const Moments& b, std::uint64_t countB) {
    if (countA == 0 || countB == 0) {
        return countA == 0 ? b : a;
    }
    if (countA < countB) {
        return combine(b, countB, a, countA);
    }
    const double shareB = static_cast<double>(countB) / static_cast<double>(countA + countB);
    const double shareA = 1 - shareB;
    const double halfGap = std::abs(b.mean / 2 - a.mean / 2);
    const double scale = std::max({a.spread, b.spread, halfGap});
    const auto square = [scale](double value) { return value / scale * (value / scale); };
    const double spread = scale == 0 ? 0
                                     : scale * std::sqrt(shareA * square(a.spread) + shareB * square(b.spread) +
                                                         4 * shareA * shareB * square(halfGap));
    return {blend(a.mean, b.mean, shareB), blend(a.absMean, b.absMean, shareB), spread};
}

void Summary::merge(const Summary& other) {
    if (other.finite() > 0) {
        min = finite() > 0 ? std::min(min, other.min) : other.min;
        max = finite() > 0 ? std::max(max, other.max) : other.max;
        moments = combine(moments, finite(), other.moments, other.finite());
    }
    for (const auto counter : kCounts) {
        this->*counter += other.*counter;
    }
    fingerprint += other.fingerprint;
}

void Summary::repeat(std::uint64_t times) {
    for (const auto counter : kCounts) {
        this->*counter *= times;
    }
    fingerprint *= static_cast<std::uint32_t>(times);
}

} // namespace dumpscope
