#pragma once

#include "core/tensor/kernels/kernels.h"

namespace dumpscope {

struct DifferenceRules {
    Tolerance tolerance{};
    /// Places where both values are at or below this are masked on both sides, and count as equal.
    std::optional<double> maskLevel;
};

/// How elements `a` differ from those in the same places of a reference `b`, with d = a - b.
struct Difference {
    /// Places where both are finite. The sums cover these.
    std::uint64_t finite = 0;
    /// Of those, the ones that are out of tolerance.
    std::uint64_t outside = 0;
    /// Places with a NaN or an infinity that the other side does not have.
    std::uint64_t mismatched = 0;
    long double aa = 0;
    long double bb = 0;
    long double ab = 0;
    long double dd = 0;
    long double absolute = 0;
    long double largestAbsolute = 0;
    /// Of |d| / |b|, where b is not zero.
    long double relative = 0;
    long double largestRelative = 0;

    void merge(const Difference& other);
    /// The worst place of `other` is worse than the worst here: a mismatch, or else a larger |d|.
    bool isMilderThan(const Difference& other) const {
        return mismatched == 0 && (other.mismatched > 0 || other.largestAbsolute > largestAbsolute);
    }
};

struct LocatedDifference {
    Difference difference;
    /// A short run of the elements that holds the worst place.
    std::size_t first = 0;
    std::size_t count = 0;
};

LocatedDifference measureDifference(const Elements& a, const Elements& b, const DifferenceRules& rules);

/// The first mismatch, or else the first of the largest differences.
std::size_t findWorstPlace(const Elements& a, const Elements& b, const DifferenceRules& rules);

} // namespace dumpscope
