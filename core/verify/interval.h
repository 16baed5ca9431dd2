#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace dumpscope {

/// The numbers from `low` to `high`. By default, all numbers.
struct Interval {
    static Interval of(double value) { return {value, value}; }
    static Interval between(double a, double b) { return {std::min(a, b), std::max(a, b)}; }
    static Interval upTo(double magnitude) { return {-magnitude, magnitude}; }

    double largestMagnitude() const { return std::max(-low, high); }
    double smallestMagnitude() const { return std::max({low, -high, 0.0}); }
    Interval widened(double margin) const { return {low - margin, high + margin}; }
    /// Moves each end outwards by this share of its magnitude.
    Interval stretched(double share) const { return {low - share * std::abs(low), high + share * std::abs(high)}; }

    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

inline Interval hull(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

inline Interval operator+(Interval a, Interval b) {
    return {a.low + b.low, a.high + b.high};
}

inline Interval operator*(Interval a, double factor) {
    return factor == 0 ? Interval::of(0) : Interval::between(a.low * factor, a.high * factor);
}

inline Interval operator*(Interval a, Interval b) {
    const auto timesEnd = [a](double end) { return std::isinf(end) ? Interval() : a * end; };
    return hull(timesEnd(b.low), timesEnd(b.high));
}

} // namespace dumpscope
