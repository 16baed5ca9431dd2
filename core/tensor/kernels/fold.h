#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace dumpscope {

/// The bits of a float, turned so that they sort by severity: by magnitude, then infinities, then NaN.
template <class Bits>
Bits severityOf(Bits bits) {
    return std::rotl(bits, 1);
}

/// Raises each of `worst` to the severity of the float beside it, and returns the highest severity among the floats.
std::uint16_t foldSeverities(std::span<const std::uint16_t> floats, std::uint16_t* worst);
std::uint32_t foldSeverities(std::span<const std::uint32_t> floats, std::uint32_t* worst);
std::uint64_t foldSeverities(std::span<const std::uint64_t> floats, std::uint64_t* worst);

} // namespace dumpscope
