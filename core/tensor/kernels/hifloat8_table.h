#pragma once

#include <array>
#include <cstdint>

namespace dumpscope {

struct HiFloat8Table {
    std::array<std::uint16_t, 256> float16;
    /// The bytes of the first 128 entries, each XORed with the entry 16 before it.
    alignas(16) std::array<std::uint8_t, 128> highSteps;
    alignas(16) std::array<std::uint8_t, 128> lowSteps;
};

const HiFloat8Table& hiFloat8Table();

} // namespace dumpscope
