#pragma once

#include "core/tensor/element_type.h"
#include "core/tensor/shape.h"

#include <string>

// The format in which tensors are exported, which is NumPy's .npy.
namespace dumpscope {

/// The type itself if the format has it, and otherwise one that holds all its values.
ElementType exportedType(ElementType type);

/// What precedes the little-endian elements in row-major order. `type` comes from `exportedType`.
std::string exportHeader(ElementType type, const Shape& shape);

} // namespace dumpscope
