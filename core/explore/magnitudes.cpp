#include "core/explore/magnitudes.h"

#include "core/source/value_source.h"

namespace dumpscope {

Result<Histogram> magnitudesOf(const TensorView& tensor, const Job& job) {
    return valuesOf(tensor).magnitudes(tensor, job);
}

Result<CastOutcome> tryCast(const TensorView& tensor, ElementType target, double scale, const Job& job) {
    return valuesOf(tensor).castOutcome(tensor, target, scale, job);
}

} // namespace dumpscope
