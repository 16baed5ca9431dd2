#pragma once

#include "core/base/job.h"
#include "core/tensor/block_reader.h"
#include "core/tensor/summary.h"

#include <vector>

namespace dumpscope {

/// The finite elements of a tensor, in bins of equal width from `low` to `high`.
struct Histogram {
    double low = 0;
    double high = 0;
    std::vector<std::uint64_t> bins;

    /// The lower edge of a bin; `high` for one past the last.
    double edge(std::size_t bin) const;
    /// The inverse of `edge`, with fractions.
    double positionOf(double value) const;
    /// Round numbers for the labels of an axis: about `count` of them, and at least one.
    std::vector<double> roundValues(int count) const;

    void merge(const Histogram& other);
};

/// At most `maxBins` bins; fewer for integers, so that each holds equally many of them. None if nothing is finite.
Result<Histogram> computeHistogram(const TensorSource& source, const Summary& summary, std::size_t maxBins,
                                   const Job& job);

} // namespace dumpscope
