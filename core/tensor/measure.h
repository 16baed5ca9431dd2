#pragma once

#include "core/base/job.h"
#include "core/tensor/kernels/kernels.h"

#include <vector>

namespace dumpscope {

/// The summary of a tensor that has elements. Progress is in bytes of memory, as `bytesToRead` counts them.
Result<Summary> summarizeTensor(const TensorSource& source, const Job& job = {}, ProgressMeter* meter = nullptr);

std::uint64_t bytesToRead(const TensorForm& form);

/// What is wanted from the values of one tensor in a series.
struct MeasureRequest {
    bool summary = false;
    std::vector<ValueRange> ranges;
    /// These two compare it with the tensor before it.
    bool change = false;
    std::vector<Tolerance> tolerances;
};

struct Measurements {
    Summary summary;
    std::vector<std::uint64_t> inRange;
    Change change;
    std::vector<bool> close;

    void merge(const Measurements& other);
};

struct SeriesMember {
    TensorSource source;
    MeasureRequest request;
};

/// Measures a series of tensors of one form, such as a weight over the steps, with one read of each.
Result<std::vector<Measurements>> measureSeries(std::span<const SeriesMember> series, const Job& job,
                                                ProgressMeter* meter);

/// Measures the change between two tensors of one shape whose types or layouts differ.
Result<Measurements> measureAcrossForms(const SeriesMember& current, const TensorSource& previous, const Job& job);

} // namespace dumpscope
