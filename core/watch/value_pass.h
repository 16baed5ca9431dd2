#pragma once

#include "core/watch/evaluator.h"

namespace dumpscope {

/// What the watchpoints need from the values of one tensor.
struct Demand {
    TensorId tensor;
    MeasureRequest request;
    /// Set if the request is about change.
    std::optional<TensorId> previous;
};

/// Adds to `demand` what a rule needs of its tensor that is not known yet. True if it needs the summary of the
/// previous tensor as well.
bool addDemands(const Evaluator& evaluator, const TensorView& tensor, const Rule& rule, Demand& demand);

/// Reads values to meet the demands, which are in catalog order, and keeps the answers in the catalog and the
/// evaluator. A tensor's steps are read side by side, so that each file is read about once. `afterWave` is called now
/// and then between reads.
Result<> meetDemands(const Evaluator& evaluator, std::vector<Demand> demands, const Job& job,
                     const std::function<void()>& afterWave);

} // namespace dumpscope
