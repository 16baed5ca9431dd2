// Turns stored elements into the few types that the vector loops work on. Included once for each instruction set.
#if defined(DUMPSCOPE_LOAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_LOAD_INL_H
#undef DUMPSCOPE_LOAD_INL_H
#else
#define DUMPSCOPE_LOAD_INL_H
#endif

#include "core/tensor/kernels/hifloat8_table.h"
#include "core/tensor/kernels/kernels.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Elements are worked on in strips of this size, which stay in the first-level cache between passes.
template <class T>
constexpr std::size_t kStrip = std::min<std::size_t>(32 * kKiB / sizeof(T), 16384);

template <class T, std::size_t kSize = kStrip<T>>
struct alignas(64) Strip : std::array<T, kSize> {};

template <class T>
const T* typed(const Elements& elements) {
    return reinterpret_cast<const T*>(elements.bytes.data());
}

template <class D>
HWY_INLINE hn::Vec<D> loadReals(D d, const hn::TFromD<D>* source) {
    return hn::LoadU(d, source);
}

template <class D>
HWY_INLINE hn::Vec<D> loadReals(D d, const hwy::bfloat16_t* source) {
    const hn::Rebind<std::uint16_t, D> halves;
    const auto bits = hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(source));
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
}

template <class D>
HWY_INLINE hn::Vec<D> loadReals(D d, const hwy::float16_t* source) {
    const auto values = hn::PromoteTo(d, hn::LoadU(hn::Rebind<hwy::float16_t, D>(), source));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    return values;
#else
    // Highway's software conversion takes the exponent of NaN and infinity for an ordinary one.
    return hn::IfThenElse(hn::Ge(hn::Abs(values), hn::Set(d, 65536.0F)), hn::Or(values, hn::Inf(d)), values);
#endif
}

template <class D, std::integral Int>
    requires std::floating_point<hn::TFromD<D>>
HWY_INLINE hn::Vec<D> loadReals(D d, const Int* source) {
    const auto values = hn::LoadU(hn::Rebind<Int, D>(), source);
    if constexpr (sizeof(Int) == 8) {
        return hn::ConvertTo(d, values);
    } else if constexpr (std::is_same_v<Int, std::int32_t>) {
        return hn::PromoteTo(d, values);
    } else if constexpr (sizeof(Int) == 4) {
        return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToUnsigned<D>(), values));
    } else {
        return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), values));
    }
}

/// The `i`th of an even number of vectors from `source` on, with the elements in any order.
template <class D, class T>
HWY_INLINE hn::Vec<D> loadUnordered(D d, const T* source, std::size_t i) {
    if constexpr (std::is_same_v<T, hwy::bfloat16_t> && HWY_TARGET != HWY_SCALAR) {
        const hn::RebindToUnsigned<D> words;
        const auto pairs = hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(source) + i / 2 * hn::Lanes(d));
        return hn::BitCast(d, i % 2 == 0 ? hn::ShiftLeft<16>(pairs) : hn::And(pairs, hn::Set(words, 0xFFFF0000U)));
    } else {
        return loadReals(d, source + i * hn::Lanes(d));
    }
}

/// Calls `step(at, last)` for each vector of `size` elements. `last` is true only for an incomplete one at the end.
template <class D, class Step>
HWY_INLINE void forEachVector(D d, std::size_t size, Step step) {
    const std::size_t lanes = hn::Lanes(d);
    std::size_t at = 0;
    for (; at + lanes <= size; at += lanes) {
        step(at, std::false_type());
    }
    if (at < size) {
        step(at, std::true_type());
    }
}

/// The elements from `at` on, followed by zeros if this is the last, incomplete vector.
template <class D, class T, bool kLast>
HWY_INLINE hn::Vec<D> loadPadded(D d, const T* source, std::size_t at, std::size_t size, std::bool_constant<kLast>) {
    if constexpr (kLast) {
        std::array<T, hn::MaxLanes(D())> padded{};
        std::memcpy(padded.data(), source + at, std::min(size - at, padded.size()) * sizeof(T));
        return loadReals(d, padded.data());
    } else {
        return loadReals(d, source + at);
    }
}

/// Looks up the two bytes of each float16, sixteen codes at a time.
inline void decodeHiFloat8(const std::uint8_t* source, std::size_t size, std::uint16_t* target) {
    const HiFloat8Table& table = hiFloat8Table();
    std::size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<std::uint8_t> d;
    const auto signBit = hn::Set(d, 0x80);
    const auto highOfCode80 = hn::Set(d, static_cast<std::uint8_t>(table.float16[0x80] >> 8));
    for (; at + hn::Lanes(d) <= size; at += hn::Lanes(d)) {
        const auto codes = hn::LoadU(d, source + at);
        auto index = hn::AndNot(signBit, codes);
        auto high = hn::And(signBit, codes);
        auto low = hn::Zero(d);
        for (std::size_t row = 0; row < 128; row += 16) {
            // A negative index looks up zero, so the rows up to the code's own add up to its entry.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
            const auto column = index;
#else
            const auto column = hn::And(index, hn::Set(d, 0x8F));
#endif
            high = hn::Xor(high, hn::TableLookupBytesOr0(hn::LoadDup128(d, &table.highSteps[row]), column));
            // The low byte holds only a third bit of mantissa, or a subnormal, so most rows repeat the one before.
            if (row <= 0x10 || row == 0x40) {
                low = hn::Xor(low, hn::TableLookupBytesOr0(hn::LoadDup128(d, &table.lowSteps[row]), column));
            }
            index = hn::Sub(index, hn::Set(d, 16));
        }
        const auto isCode80 = hn::Eq(codes, signBit);
        hn::StoreInterleaved2(low, hn::IfThenElse(isCode80, highOfCode80, high), d,
                              reinterpret_cast<std::uint8_t*>(target + at));
    }
#endif
    for (; at < size; ++at) {
        target[at] = table.float16[source[at]];
    }
}

/// Every 8-bit float is exactly a 16-bit one of this type, times `scale`.
struct Float8Carrier {
    ElementType type;
    float scale;
};

inline Float8Carrier carrierOf(ElementType float8) {
    const bool isFloat16 = float8 != ElementType::Float8E8M0;
    return {isFloat16 ? ElementType::Float16 : ElementType::BFloat16,
            float8 == ElementType::Float8E4M3 ? 256.0F : 1.0F};
}

inline void decodeFloat8(const Elements& elements, std::uint16_t* HWY_RESTRICT target) {
    const auto* HWY_RESTRICT source = typed<std::uint8_t>(elements);
    const std::size_t size = elements.size();
    const auto each = [&](auto decode) HWY_ATTR {
        for (std::size_t at = 0; at < size; ++at) {
            target[at] = decode(source[at]);
        }
    };
    using Half = std::uint16_t;
    switch (elements.type) {
    case ElementType::Float8E5M2:
        return each([](std::uint8_t code) { return static_cast<Half>(code << 8); });
    case ElementType::Float8E4M3:
        // The exponent gains a leading bit, which is set only for NaN: adding one to the magnitude then carries into
        // it.
        return each([](std::uint8_t code) {
            const auto shifted = static_cast<Half>(static_cast<Half>(static_cast<std::int8_t>(code) * 128) & 0xBF80);
            return static_cast<Half>(shifted | (static_cast<Half>(shifted + 0x80) & 0x4000));
        });
    case ElementType::Float8E8M0:
        return each(
            [](std::uint8_t code) { return static_cast<Half>(code << 7 | (code == 0 || code == 0xFF ? 0x40 : 0)); });
    default:
        return decodeHiFloat8(source, size, target);
    }
}

/// Calls `use` with a pointer to the elements as the integers that they are. False if they are not integers.
template <class Use>
HWY_INLINE bool withIntegers(const Elements& elements, Use use) {
    const bool isSigned = traits(elements.type).kind == ElementKind::Signed;
    if (!isSigned && traits(elements.type).kind != ElementKind::Unsigned) {
        return false;
    }
    switch (traits(elements.type).bytes()) {
    case 1:
        if (isSigned) {
            use(typed<std::int8_t>(elements));
        } else {
            use(typed<std::uint8_t>(elements));
        }
        break;
    case 2:
        if (isSigned) {
            use(typed<std::int16_t>(elements));
        } else {
            use(typed<std::uint16_t>(elements));
        }
        break;
    case 4:
        if (isSigned) {
            use(typed<std::int32_t>(elements));
        } else {
            use(typed<std::uint32_t>(elements));
        }
        break;
    default:
        if (isSigned) {
            use(typed<std::int64_t>(elements));
        } else {
            use(typed<std::uint64_t>(elements));
        }
    }
    return true;
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
