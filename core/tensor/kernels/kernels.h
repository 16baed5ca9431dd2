#pragma once

#include "core/tensor/block_reader.h"
#include "core/tensor/summary.h"

// The loops over values, compiled for every instruction set and chosen at run time.
namespace dumpscope {

/// `limits` is the type whose largest and smallest normal values count as saturated and subnormal: that of the
/// elements, or the one that they were widened from.
Summary summarize(const Elements& elements, ElementType limits);

/// Writes one value for each element: the magnitude of a complex number, 0 or 1 for a bool. The float form is only
/// for types that `fitsFloat`.
void widen(const Elements& elements, float* target);
void widen(const Elements& elements, double* target);

/// Whether a float holds every value of the type exactly.
inline bool fitsFloat(ElementType type) {
    return traits(type).bits <= 16 || type == ElementType::Float32;
}

/// The type of the two parts of a complex number; any other type itself.
inline ElementType partTypeOf(ElementType type) {
    using enum ElementType;
    switch (type) {
    case Complex32:
        return Float16;
    case Complex64:
        return Float32;
    case Complex128:
        return Float64;
    default:
        return type;
    }
}

/// Both ends belong to it.
struct ValueRange {
    double low;
    double high;

    bool operator==(const ValueRange&) const = default;
};

/// Only finite elements count.
std::uint64_t countInRange(const Elements& elements, ValueRange range);

/// How elements differ from those in the same places of an earlier tensor.
struct Change {
    /// Places where both are finite. The sums cover these.
    std::uint64_t finite = 0;
    long double absDifference = 0;
    long double absPrevious = 0;
    std::uint64_t nanInBoth = 0;
    std::uint64_t sameInfinity = 0;

    void merge(const Change& other);
};

Change measureChange(const Elements& current, const Elements& previous);

struct Tolerance {
    double relative;
    double absolute;

    bool operator==(const Tolerance&) const = default;
};

/// Whether |current - previous| <= absolute + relative * |previous| wherever both are finite.
bool finiteAllClose(const Elements& current, const Elements& previous, Tolerance tolerance);

} // namespace dumpscope
