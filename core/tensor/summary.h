#pragma once

#include "core/tensor/number.h"

namespace dumpscope {

/// Raise this with any change that alters a summary or a tensor's form: cached ones are then computed again.
constexpr std::uint32_t kSummaryVersion = 2;

/// Averages over finite elements. They are kept as averages, not sums, so that no finite data can overflow them.
struct Moments {
    double mean = 0;
    double absMean = 0;
    /// The population deviation.
    double spread = 0;

    bool operator==(const Moments&) const = default;
};

Moments combine(const Moments& a, std::uint64_t countA, const Moments& b, std::uint64_t countB);

/// One pass over the logical elements of a tensor. Complex numbers count by their magnitude.
struct Summary {
    std::uint64_t count = 0;
    std::uint64_t nan = 0;
    std::uint64_t posInf = 0;
    std::uint64_t negInf = 0;
    std::uint64_t zeros = 0;
    /// Finite and below zero.
    std::uint64_t negative = 0;
    std::uint64_t subnormal = 0;
    /// At the largest or lowest finite value of the type; never the zero of an unsigned type.
    std::uint64_t saturated = 0;
    /// Of the finite elements; meaningless without any.
    Number min;
    Number max;
    Moments moments;
    /// A sum of hashes, so it does not depend on the order of the elements.
    std::uint32_t fingerprint = 0;

    std::uint64_t finite() const { return count - nan - posInf - negInf; }

    /// Takes in the summary of further elements.
    void merge(const Summary& other);
    /// Makes each element stand for `times` elements.
    void repeat(std::uint64_t times);

    bool operator==(const Summary&) const = default;
};

} // namespace dumpscope
