#pragma once

#include "core/catalog/catalog.h"
#include "core/source/scan.h"
#include "core/tensor/magnitudes.h"

namespace dumpscope {

/// As `computeMagnitudes` and `computeCastOutcome`, asked of the tensor's source.
Result<Histogram> magnitudesOf(const TensorView& tensor, const Job& job);
Result<CastOutcome> tryCast(const TensorView& tensor, ElementType target, double scale, const Job& job);

} // namespace dumpscope
