#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/widen.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

template <class T>
void widenHalves(const T* source, std::size_t size, float* target) {
    const hn::ScalableTag<float> d;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto values = loadPadded(d, source, at, size, last);
        if constexpr (last) {
            Strip<float, hn::MaxLanes(d)> rest;
            hn::Store(values, d, rest.data());
            std::copy_n(rest.data(), size - at, target + at);
        } else {
            hn::StoreU(values, d, target + at);
        }
    });
}

template <class Real>
bool widenIntegers(const Elements& elements, Real* HWY_RESTRICT target) {
    const std::size_t size = elements.size();
    if (traits(elements.type).kind == ElementKind::Bool) {
        const auto* HWY_RESTRICT source = typed<std::uint8_t>(elements);
        for (std::size_t i = 0; i < size; ++i) {
            target[i] = source[i] != 0 ? 1 : 0;
        }
        return true;
    }
    return withIntegers(elements, [&](const auto* HWY_RESTRICT source) HWY_ATTR {
        for (std::size_t i = 0; i < size; ++i) {
            target[i] = static_cast<Real>(source[i]);
        }
    });
}

void widenToFloat(const Elements& elements, float* target) {
    const std::size_t size = elements.size();
    if (elements.type == ElementType::Float32) {
        std::copy_n(typed<float>(elements), size, target);
    } else if (elements.type == ElementType::Float16) {
        widenHalves(typed<hwy::float16_t>(elements), size, target);
    } else if (elements.type == ElementType::BFloat16) {
        widenHalves(typed<hwy::bfloat16_t>(elements), size, target);
    } else if (!widenIntegers(elements, target)) {
        const Float8Carrier carrier = carrierOf(elements.type);
        Strip<std::uint16_t, 2048> decoded;
        for (std::size_t at = 0; at < size; at += decoded.size()) {
            const std::size_t count = std::min(decoded.size(), size - at);
            decodeFloat8(elements.part(at, count), decoded.data());
            widenToFloat({carrier.type, std::as_bytes(std::span(decoded.data(), count))}, target + at);
        }
        for (std::size_t i = 0; carrier.scale != 1 && i < size; ++i) {
            target[i] *= carrier.scale;
        }
    }
}

void widenToDouble(const Elements& elements, double* target);

void widenComplex(const Elements& elements, double* target) {
    const ElementType partType = partTypeOf(elements.type);
    Strip<double, 1024> parts;
    for (std::size_t at = 0; at < elements.size(); at += parts.size() / 2) {
        const std::size_t count = std::min(parts.size() / 2, elements.size() - at);
        widenToDouble({partType, elements.part(at, count).bytes}, parts.data());
        for (std::size_t i = 0; i < count; ++i) {
            const double real = parts[2 * i];
            const double imaginary = parts[2 * i + 1];
            // hypot is slow, and only squares of doubles can overflow. It also lets an infinity hide a NaN.
            const bool mayOverflow = partType == ElementType::Float64 && !std::isnan(real) && !std::isnan(imaginary);
            target[at + i] = mayOverflow ? std::hypot(real, imaginary) : std::sqrt(real * real + imaginary * imaginary);
        }
    }
}

void widenToDouble(const Elements& elements, double* target) {
    const std::size_t size = elements.size();
    if (elements.type == ElementType::Float64) {
        std::copy_n(typed<double>(elements), size, target);
    } else if (traits(elements.type).kind == ElementKind::Complex) {
        widenComplex(elements, target);
    } else if (!widenIntegers(elements, target)) {
        Strip<float, 2048> floats;
        for (std::size_t at = 0; at < size; at += floats.size()) {
            const std::size_t count = std::min(floats.size(), size - at);
            widenToFloat(elements.part(at, count), floats.data());
            std::copy_n(floats.data(), count, target + at);
        }
    }
}

} // namespace
} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dumpscope {

HWY_EXPORT(widenToFloat);
HWY_EXPORT(widenToDouble);

void widen(const Elements& elements, float* target) {
    HWY_DYNAMIC_DISPATCH(widenToFloat)(elements, target);
}

void widen(const Elements& elements, double* target) {
    HWY_DYNAMIC_DISPATCH(widenToDouble)(elements, target);
}

} // namespace dumpscope
#endif
