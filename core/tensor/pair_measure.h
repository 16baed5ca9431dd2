#pragma once

#include "core/base/job.h"
#include "core/tensor/kernels/difference.h"

// Streams over two tensors of one logical shape.
namespace dumpscope {

struct PairQuestions {
    DifferenceRules rules;
    /// Computed from the same read.
    bool firstSummary = false;
    bool secondSummary = false;
};

struct PairAnswers {
    Difference difference;
    bool isBitEqual = false;
    /// The row-major position of a mismatch, or else of the largest difference. Absent if nothing differs.
    std::optional<std::int64_t> worst;
    std::optional<Summary> firstSummary;
    std::optional<Summary> secondSummary;
};

Result<PairAnswers> measurePair(const TensorSource& first, const TensorSource& second, const PairQuestions& questions,
                                const Job& job, ProgressMeter* meter = nullptr);

/// The vendor's Kullback-Leibler divergence: each side is scaled to [0, 1] by its extremes, raised to at least 2^-23,
/// and divided by its sum. It covers the places where both are finite.
Result<double> measureDivergence(const TensorSource& first, ValueRange firstRange, const TensorSource& second,
                                 ValueRange secondRange, const Job& job);

} // namespace dumpscope
