#pragma once

#include "core/tensor/element_type.h"

// Single values of the narrow floating-point types. Loops over many values are in `kernels`.
namespace dumpscope {

/// The value of a bit pattern of an 8-bit or 16-bit floating-point type.
double decodeFloat(ElementType type, std::uint16_t bits);

/// Rounds to nearest, ties to even; what is too large becomes infinite.
std::uint16_t encodeFloat16(double value);
std::uint16_t encodeBFloat16(float value);

} // namespace dumpscope
