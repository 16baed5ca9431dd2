#pragma once

#include "core/tensor/element_type.h"

#include <array>

namespace dumpscope {

/// The values of an 8-bit floating-point type.
struct Float8Table {
    std::array<std::uint16_t, 256> bfloat16;
    /// The bytes of the first 128 entries, each XORed with the entry 16 before it.
    alignas(16) std::array<std::uint8_t, 128> highSteps;
    alignas(16) std::array<std::uint8_t, 128> lowSteps;
};

const Float8Table& float8Table(ElementType type);

} // namespace dumpscope
