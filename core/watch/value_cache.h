#pragma once

#include "core/catalog/catalog.h"
#include "core/tensor/measure.h"

#include <shared_mutex>

namespace dumpscope {

/// What had to be read from values, kept so that editing a threshold reads nothing again. It is keyed by content, so it
/// outlives the catalogs of a dump that is being followed. Safe for any number of threads.
class ValueCache {
public:
    std::optional<std::uint64_t> inRange(const TensorView& tensor, ValueRange range) const;
    std::optional<Change> change(const TensorView& tensor, const TensorView& previous) const;
    std::optional<bool> isClose(const TensorView& tensor, const TensorView& previous, Tolerance tolerance) const;

    /// Counts a small tensor now, so that the check need not open it again.
    void countInRanges(std::uint64_t contentKey, const TensorSource& source, const std::vector<ValueRange>& ranges);

    void store(const TensorView& tensor, const TensorView* previous, const MeasureRequest& request,
               const Measurements& answers);

private:
    mutable std::shared_mutex m_mutex;
    std::unordered_map<std::uint64_t, std::uint64_t> m_counts;
    std::unordered_map<std::uint64_t, Change> m_changes;
    std::unordered_map<std::uint64_t, bool> m_closeness;
};

} // namespace dumpscope
