#pragma once

#include "core/catalog/query.h"
#include "core/source/scan.h"
#include "core/tensor/elements.h"
#include "core/tensor/pattern.h"

namespace dumpscope {

/// `limits` is the type whose largest value counts as saturated.
Health healthOf(double value, ElementType limits);

SearchTarget searchTargetFor(Health bad);

Result<Number> readNumber(const TensorView& tensor, std::int64_t position);

// These scan the tensor first if need be, and give row-major positions.

/// The nearest match beyond `from`, wrapping around at the end; without `from`, the first. Nothing if there is none.
Result<std::optional<std::int64_t>> findElement(const TensorView& tensor, SearchTarget target,
                                                std::optional<std::int64_t> from, SearchDirection direction,
                                                const Job& job);

/// The first finite element that is not in the range.
Result<std::optional<std::int64_t>> findOutside(const TensorView& tensor, ValueRange allowed, const Job& job);

Result<ElementPattern> findPattern(const TensorView& tensor, SearchTarget target, const Job& job);

} // namespace dumpscope
