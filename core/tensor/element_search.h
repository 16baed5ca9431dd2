#pragma once

#include "core/base/job.h"
#include "core/tensor/kernels/kernels.h"

#include <functional>
#include <optional>

namespace dumpscope {

enum class SearchTarget : std::uint8_t { NaN, Inf, PosInf, NegInf, Saturated, Minimum, Maximum, OutOfRange };

enum class SearchDirection : std::uint8_t { Forward, Backward };

struct ElementQuery {
    SearchTarget target = SearchTarget::NaN;
    /// Of the whole tensor.
    Summary summary;
    /// `OutOfRange` finds the finite elements outside it.
    ValueRange allowed{};

    /// Whether any of the elements with this summary match. `limits` is the tensor's original type.
    bool matchesAnyIn(const Summary& part, ElementType limits) const;
};

/// Given runs of matching row-major positions, in the order of the search, for as long as it returns true.
using RunHandler = std::function<bool(Range run)>;

/// Parts without a match are skipped at the speed of the scan.
Result<> forEachRun(const TensorSource& source, const ElementQuery& query, Range positions, SearchDirection direction,
                    const RunHandler& handle, const Job& job);

/// The nearest match beyond `from`, wrapping around at the end; without `from`, the first. Nothing if there is none.
Result<std::optional<std::int64_t>> searchElement(const TensorSource& source, const ElementQuery& query,
                                                  std::optional<std::int64_t> from, SearchDirection direction,
                                                  const Job& job);

} // namespace dumpscope
