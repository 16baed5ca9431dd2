#pragma once

#include "core/base/job.h"
#include "core/tensor/kernels/difference.h"

// Streams over two tensors of one logical shape.
namespace dumpscope {

constexpr std::int64_t kScaleSampleSize = 16384;

struct PairRequest {
    DifferenceRules rules;
    /// Computed from the same read.
    bool firstSummary = false;
    bool secondSummary = false;
    /// Replaces the absolute tolerance by the relative one times the root mean square of the second tensor's first
    /// `kScaleSampleSize` elements.
    bool scalesTolerance = false;
    /// The vendor's Kullback-Leibler divergence: each side is scaled to [0, 1] by its extremes, raised to at least
    /// 2^-23, and divided by its sum. It covers the places where both are finite, and takes a second read.
    bool divergence = false;
};

struct PairMeasurements {
    Difference difference;
    bool isBitEqual = false;
    /// The row-major position of a mismatch, or else of the largest difference. Absent if nothing differs.
    std::optional<std::int64_t> worst;
    std::optional<Summary> firstSummary;
    std::optional<Summary> secondSummary;
    /// As it was applied.
    Tolerance tolerance{};
    std::optional<double> divergence;
};

Result<PairMeasurements> measurePair(const TensorSource& first, const TensorSource& second, const PairRequest& request,
                                     const Job& job, ProgressMeter* meter = nullptr);

} // namespace dumpscope
