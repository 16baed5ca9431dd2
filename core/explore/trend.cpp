#include "core/explore/trend.h"

#include "core/catalog/previous_step.h"
#include "core/catalog/query.h"
#include "core/flow/flow.h"
#include "core/source/scan.h"

namespace dumpscope {

Result<std::vector<TensorId>> trendOf(const Catalog& catalog, TensorId tensor, TrendAxis axis, const Job& job) {
    const Place& own = catalog[tensor].place();
    std::vector<TensorId> trend;
    for (const ChunkRange chunks : placesOf(catalog)) {
        if (job.stopped()) {
            return cancelled();
        }
        const Place& place = catalog.chunks()[chunks.first]->place;
        const bool isOnAxis = axis == TrendAxis::Steps ? place.rank == own.rank : place.step == own.step;
        if (place.run == own.run && isOnAxis) {
            if (const std::optional<TensorId> same = findCounterpart(catalog, catalog[tensor], place)) {
                trend.push_back(*same);
            }
        }
    }
    RETURN_IF_ERROR(scan(catalog, trend, job));
    return trend;
}

Result<TensorId> comparableBefore(const Catalog& catalog, TensorId tensor) {
    const std::optional<TensorId> before = PreviousSteps(catalog).of(catalog[tensor]).tensor;
    if (!before || !catalog[*before].hasElements()) {
        return fail(Message("the dump has no values of this tensor in the previous step"));
    }
    if (catalog[*before].form().layout().shape() != catalog[tensor].form().layout().shape()) {
        return fail(Message("this tensor had another shape in the previous step"));
    }
    return *before;
}

} // namespace dumpscope
