#pragma once

#include "core/base/message.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace dumpscope::cann {

/// The error code of an AI Core, lowest word first.
using CoreErrorBits = std::array<std::uint64_t, 3>;

/// An error answer from external memory, which an atomic add that overflows also raises.
constexpr std::size_t kMemoryErrorBit = 23;

inline bool hasBit(const CoreErrorBits& bits, std::size_t bit) {
    return ((bits[bit / 64] >> (bit % 64)) & 1) != 0;
}

/// "0x800000"
std::string coreErrorCode(const CoreErrorBits& bits);

/// One for each set bit. The brackets hold the vendor's name for it, or its number where that is not known.
std::vector<Message> coreErrorCauses(const CoreErrorBits& bits);

} // namespace dumpscope::cann
