#pragma once

#include "core/tensor/histogram.h"

namespace dumpscope {

/// The finite elements other than zero, by power of two: the bin from n to n + 1 holds magnitudes from 2^n on.
/// It reaches over the limits of the tensor's type, where those are near.
Result<Histogram> computeMagnitudes(const TensorSource& source, const Job& job);

/// What a cast would do to the finite elements, with rounding to nearest.
struct CastOutcome {
    std::uint64_t overflowing = 0;
    /// Those that are zero already do not count.
    std::uint64_t flushed = 0;
    std::uint64_t elements = 0;

    void merge(const CastOutcome& other);
};

std::span<const ElementType> castTargets();

/// `scale`, which is above zero, multiplies the values first, as a loss scale does.
Result<CastOutcome> computeCastOutcome(const TensorSource& source, ElementType target, double scale, const Job& job);

} // namespace dumpscope
