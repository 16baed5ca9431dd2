#pragma once

#include "core/base/job.h"
#include "core/catalog/catalog.h"

namespace dumpscope {

enum class TrendAxis : std::uint8_t { Steps, Ranks };

/// The same tensor in each step of its rank, or in each rank of its step, in order. The latest
/// snapshot of the catalog then has their summaries.
Result<std::vector<TensorId>> trendOf(const Catalog& catalog, TensorId tensor, TrendAxis axis, const Job& job);

/// The same tensor in the previous step, or why no difference can be shown.
Result<TensorId> comparableBefore(const Catalog& catalog, TensorId tensor);

} // namespace dumpscope
