#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

struct IndexFault {
    TensorId indices;
    TensorId table;
    std::size_t axis;
    /// Indices from -extent to extent - 1 are valid.
    std::int64_t extent;
};

/// For the tensors of one execution. Nothing if it takes no indices, all is in range, or too little is known.
std::optional<IndexFault> checkIndices(std::span<const TensorView> tensors);

} // namespace dumpscope
