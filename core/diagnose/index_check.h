#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

/// Whether operators of this type look up or write rows by index.
bool takesIndices(std::string_view type);

struct IndexFault {
    TensorId indices;
    TensorId table;
    std::size_t axis;
    /// Indices from -extent to extent - 1 are valid.
    std::int64_t extent;
};

/// For the tensors of one execution of such an operator. Nothing if all is in range, or too little is known.
std::optional<IndexFault> checkIndices(std::span<const TensorView> tensors);

} // namespace dumpscope
