#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/fold.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/fold.h"

#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

template <class Bits>
HWY_INLINE Bits fold(const Bits* HWY_RESTRICT floats, std::size_t size, Bits* HWY_RESTRICT worst) {
    Bits highest = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const auto severity = static_cast<Bits>(floats[i] << 1 | floats[i] >> (8 * sizeof(Bits) - 1));
        worst[i] = std::max(worst[i], severity);
        highest = std::max(highest, severity);
    }
    return highest;
}

std::uint16_t fold16(const std::uint16_t* floats, std::size_t size, std::uint16_t* worst) {
    return fold(floats, size, worst);
}

std::uint32_t fold32(const std::uint32_t* floats, std::size_t size, std::uint32_t* worst) {
    return fold(floats, size, worst);
}

std::uint64_t fold64(const std::uint64_t* floats, std::size_t size, std::uint64_t* worst) {
    return fold(floats, size, worst);
}

} // namespace
} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dumpscope {

HWY_EXPORT(fold16);
HWY_EXPORT(fold32);
HWY_EXPORT(fold64);

std::uint16_t foldSeverities(std::span<const std::uint16_t> floats, std::uint16_t* worst) {
    return HWY_DYNAMIC_DISPATCH(fold16)(floats.data(), floats.size(), worst);
}

std::uint32_t foldSeverities(std::span<const std::uint32_t> floats, std::uint32_t* worst) {
    return HWY_DYNAMIC_DISPATCH(fold32)(floats.data(), floats.size(), worst);
}

std::uint64_t foldSeverities(std::span<const std::uint64_t> floats, std::uint64_t* worst) {
    return HWY_DYNAMIC_DISPATCH(fold64)(floats.data(), floats.size(), worst);
}

} // namespace dumpscope
#endif
