#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/summarize.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/float_codec.h"
#include "core/tensor/kernels/moments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

// Floats are classified by their bits, as signed integers. A *key* is the magnitude bits, inverted for a negative
// number: keys are ordered like the values, with -0 just below +0 and NaNs beyond the infinities.
template <class T>
using BitsOf = hwy::SignedFromSize<sizeof(T)>;

template <class T>
BitsOf<T> toBits(double value) {
    if constexpr (std::is_same_v<T, hwy::float16_t>) {
        return static_cast<BitsOf<T>>(encodeFloat16(value));
    } else if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
        return static_cast<BitsOf<T>>(encodeBFloat16(static_cast<float>(value)));
    } else {
        return std::bit_cast<BitsOf<T>>(static_cast<T>(value));
    }
}

template <class T>
double valueOfKey(BitsOf<T> key) {
    const auto magnitude = static_cast<BitsOf<T>>(key < 0 ? ~key : key);
    const hn::CappedTag<RealOf<T>, 1> one;
    const auto stored = std::bit_cast<T>(magnitude);
    const double value = hn::GetLane(loadReals(one, &stored));
    return key < 0 ? 0 - value : value;
}

template <class Bits>
struct BitLimits {
    Bits smallestNormal;
    Bits largest;
    Bits infinity;
};

template <class D>
std::uint64_t total(D d, hn::Vec<D> counts) {
    return static_cast<std::uint64_t>(hn::GetLane(hn::SumOfLanes(d, counts)));
}

template <class D>
HWY_INLINE hn::Vec<D> counted(D d, hn::Vec<D> counts, hn::Mask<D> mask) {
    return hn::Sub(counts, hn::VecFromMask(d, mask));
}

/// Hashes each element, or each half of a 64-bit one. Zero hashes to zero, so the last vector can be padded.
template <class T>
std::uint32_t fingerprintOf(const T* source, std::size_t size) {
    const hn::ScalableTag<std::uint32_t> words;
    auto sum = hn::Zero(words);
    if constexpr (sizeof(T) == 2) {
        const hn::ScalableTag<std::uint16_t> halves;
        const hn::RebindToSigned<decltype(halves)> signedHalves;
        const hn::RebindToSigned<decltype(words)> signedWords;
        forEachVector(halves, size, [&](std::size_t at, auto last) HWY_ATTR {
            const auto bits = loadPadded(halves, reinterpret_cast<const std::uint16_t*>(source), at, size, last);
            const auto spread = hn::Mul(bits, hn::Set(halves, 0x9E37));
            const auto mixed = hn::BitCast(signedHalves, hn::Xor(spread, hn::ShiftRight<7>(spread)));
            auto odd = hn::Zero(signedWords);
            const auto even = hn::ReorderWidenMulAccumulate(signedWords, mixed, hn::BitCast(signedHalves, bits),
                                                            hn::Zero(signedWords), odd);
            sum = hn::Add(sum, hn::Add(hn::BitCast(words, even), hn::BitCast(words, odd)));
        });
    } else {
        const std::size_t count = size * (sizeof(T) / 4);
        forEachVector(words, count, [&](std::size_t at, auto last) HWY_ATTR {
            const auto bits = loadPadded(words, reinterpret_cast<const std::uint32_t*>(source), at, count, last);
            const auto spread = hn::Mul(bits, hn::Set(words, 0x9E3779B1U));
            sum = hn::Add(sum, hn::Xor(spread, hn::ShiftRight<15>(spread)));
        });
    }
    return hn::GetLane(hn::SumOfLanes(words, sum));
}

template <class Bits>
struct KeyRange {
    Bits low;
    Bits high;
};

/// The pass that every strip gets. It takes all elements for finite; the keys that it returns show if they are.
template <class Bits>
KeyRange<Bits> countOrdinary(const Bits* source, std::size_t size, Bits smallestNormal, Summary& summary) {
    const hn::ScalableTag<Bits> d;
    const auto magnitudeBits = hn::Set(d, hwy::LimitsMax<Bits>());
    auto low = magnitudeBits;
    auto high = hn::Not(magnitudeBits);
    auto nonZero = hn::Zero(d);
    auto negative = hn::Zero(d);
    auto notNormal = hn::Zero(d);
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto bits = loadPadded(d, source, at, size, last);
        const auto sign = hn::BroadcastSignBit(bits);
        const auto magnitude = hn::And(bits, magnitudeBits);
        const auto key = hn::Xor(magnitude, sign);
        const auto isNonZero = hn::Min(magnitude, hn::Set(d, 1));
        const auto isNotNormal = hn::BroadcastSignBit(hn::Sub(magnitude, hn::Set(d, smallestNormal)));
        const auto present = hn::FirstN(d, size - at);
        low = hn::Min(low, last ? hn::IfThenElse(present, key, low) : key);
        high = hn::Max(high, last ? hn::IfThenElse(present, key, high) : key);
        nonZero = hn::Add(nonZero, isNonZero);
        negative = hn::Add(negative, hn::And(isNonZero, sign));
        notNormal = hn::Sub(notNormal, last ? hn::IfThenElseZero(present, isNotNormal) : isNotNormal);
    });
    summary.zeros = size - total(d, nonZero);
    summary.negative = total(d, negative);
    summary.subnormal = total(d, notNormal) - summary.zeros;
    return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

/// The further pass of a strip with saturated or non-finite elements. `finite` gets a copy with zeros for the latter.
template <class Bits>
KeyRange<Bits> countExtreme(const Bits* source, std::size_t size, BitLimits<Bits> limits, Summary& summary,
                            Bits* finite) {
    const hn::ScalableTag<Bits> d;
    const auto magnitudeBits = hn::Set(d, hwy::LimitsMax<Bits>());
    const auto infinity = hn::Set(d, limits.infinity);
    auto low = magnitudeBits;
    auto high = hn::Not(magnitudeBits);
    auto nonFinite = hn::Zero(d);
    auto negativeNonFinite = hn::Zero(d);
    auto posInf = hn::Zero(d);
    auto negInf = hn::Zero(d);
    auto saturated = hn::Zero(d);
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto bits = loadPadded(d, source, at, size, last);
        const auto sign = hn::BroadcastSignBit(bits);
        const auto magnitude = hn::And(bits, magnitudeBits);
        const auto key = hn::Xor(magnitude, sign);
        const auto isNonFinite = hn::Gt(magnitude, hn::Sub(infinity, hn::Set(d, 1)));
        const auto ignored = last ? hn::Or(isNonFinite, hn::Not(hn::FirstN(d, size - at))) : isNonFinite;
        low = hn::Min(low, hn::IfThenElse(ignored, magnitudeBits, key));
        high = hn::Max(high, hn::IfThenElse(ignored, hn::Not(magnitudeBits), key));
        nonFinite = counted(d, nonFinite, isNonFinite);
        negativeNonFinite = hn::Sub(negativeNonFinite, hn::IfThenElseZero(isNonFinite, sign));
        posInf = counted(d, posInf, hn::Eq(key, infinity));
        negInf = counted(d, negInf, hn::Eq(key, hn::Not(infinity)));
        saturated = counted(d, saturated, hn::Eq(magnitude, hn::Set(d, limits.largest)));
        hn::Store(hn::IfThenZeroElse(isNonFinite, bits), d, finite + at);
    });
    summary.posInf = total(d, posInf);
    summary.negInf = total(d, negInf);
    summary.nan = total(d, nonFinite) - summary.posInf - summary.negInf;
    summary.negative -= total(d, negativeNonFinite);
    summary.saturated = total(d, saturated);
    return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

template <class T>
Summary summarizeFloatStrip(const T* source, std::size_t size, BitLimits<BitsOf<T>> limits, double& pivot) {
    using Bits = BitsOf<T>;
    const auto* bits = reinterpret_cast<const Bits*>(source);
    Summary summary{.count = size, .fingerprint = fingerprintOf(bits, size)};
    KeyRange<Bits> keys = countOrdinary(bits, size, limits.smallestNormal, summary);
    Strip<Bits> finite;
    if (keys.high >= limits.largest || keys.low <= ~limits.largest) {
        keys = countExtreme(bits, size, limits, summary, finite.data());
    }
    if (summary.finite() == 0) {
        return summary;
    }
    const ValueRange range{valueOfKey<T>(keys.low), valueOfKey<T>(keys.high)};
    summary.min = range.low;
    summary.max = range.high;
    if (summary.finite() == size) {
        summary.moments = momentsOf<false>(source, size, size, range, pivot);
    } else {
        const std::size_t nonZero = summary.finite() - summary.zeros;
        const Moments ofNonZero =
            momentsOf<true>(reinterpret_cast<const T*>(finite.data()), size, nonZero, range, pivot);
        summary.moments = combine(ofNonZero, nonZero, {}, summary.zeros);
    }
    return summary;
}

/// `strip(part)` gives a pointer to the elements of one strip as `T`.
template <class T, class GetStrip>
Summary summarizeFloats(const Elements& elements, ElementType limitsType, GetStrip strip) {
    // Limits of another kind, or wider ones, cannot be those of a widened type.
    const bool usable = traits(limitsType).isFloating() && traits(limitsType).largest <= traits(elements.type).largest;
    const ElementTraits& range = traits(usable ? limitsType : elements.type);
    const BitLimits<BitsOf<T>> limits{toBits<T>(range.smallestNormal), toBits<T>(range.largest), toBits<T>(HUGE_VAL)};
    Summary summary;
    double pivot = 0;
    for (std::size_t at = 0, size = elements.size(); at < size; at += kStrip<T>) {
        const std::size_t count = std::min(kStrip<T>, size - at);
        summary.merge(summarizeFloatStrip<T>(strip(elements.part(at, count)), count, limits, pivot));
    }
    return summary;
}

template <class Int>
Summary summarizeIntegerStrip(const Int* source, std::size_t size, const ElementTraits& limits, double& pivot) {
    using Wide = std::conditional_t<std::is_signed_v<Int>, std::int64_t, std::uint64_t>;
    using Count = std::conditional_t<sizeof(Int) == 1, std::uint16_t, std::make_unsigned_t<Int>>;
    using Real = std::conditional_t<sizeof(Int) <= 2, float, double>;
    const auto largest = static_cast<Int>(UINT64_MAX >> (64 - limits.bits + (std::is_signed_v<Int> ? 1 : 0)));
    const auto lowest = static_cast<Int>(std::is_signed_v<Int> ? -largest - 1 : largest);
    Int low = source[0];
    Int high = source[0];
    Count zeros = 0;
    Count negative = 0;
    Count saturated = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const Int value = source[i];
        low = value < low ? value : low;
        high = value > high ? value : high;
        zeros = static_cast<Count>(zeros + (value == 0 ? 1 : 0));
        negative = static_cast<Count>(negative + (std::cmp_less(value, 0) ? 1 : 0));
        saturated = static_cast<Count>(saturated + (value == largest ? 1 : 0) + (value == lowest ? 1 : 0));
    }
    Summary summary{.count = size, .zeros = zeros, .negative = negative, .min = Wide{low}, .max = Wide{high}};
    summary.saturated = limits.kind == ElementKind::Bool ? 0 : saturated / (largest == lowest ? 2U : 1U);

    Strip<Real, kStrip<double>> reals;
    for (std::size_t i = 0; i < size; ++i) {
        reals[i] = static_cast<Real>(source[i]);
    }
    summary.fingerprint = sizeof(Int) == 1 ? fingerprintOf(reals.data(), size) : fingerprintOf(source, size);
    summary.moments = momentsOf<false>(reals.data(), size, size, {toDouble(summary.min), toDouble(summary.max)}, pivot);
    return summary;
}

Summary summarizeIntegers(const Elements& elements, ElementType limitsType) {
    const ElementTraits& own = traits(elements.type);
    const bool usable = traits(limitsType).kind == own.kind || traits(limitsType).kind == ElementKind::Bool;
    const ElementTraits& limits = usable ? traits(limitsType) : own;
    Summary summary;
    double pivot = 0;
    for (std::size_t at = 0, size = elements.size(); at < size; at += kStrip<double>) {
        const Elements part = elements.part(at, std::min(kStrip<double>, size - at));
        const auto add = [&](const auto* source)
                             HWY_ATTR { summary.merge(summarizeIntegerStrip(source, part.size(), limits, pivot)); };
        if (!withIntegers(part, add)) {
            Strip<std::uint8_t, kStrip<double>> truths;
            std::ranges::transform(part.bytes, truths.begin(), [](std::byte b) { return b != std::byte{0} ? 1 : 0; });
            add(truths.data());
        }
    }
    return summary;
}

template <class T>
Summary summarizeInPlace(const Elements& elements, ElementType limits) {
    return summarizeFloats<T>(elements, limits, typed<T>);
}

Summary summarizeAny(const Elements& elements, ElementType limits) {
    switch (elements.type) {
    case ElementType::Float16:
        return summarizeInPlace<hwy::float16_t>(elements, limits);
    case ElementType::BFloat16:
        return summarizeInPlace<hwy::bfloat16_t>(elements, limits);
    case ElementType::Float32:
        return summarizeInPlace<float>(elements, limits);
    case ElementType::Float64:
        return summarizeInPlace<double>(elements, limits);
    default:
        break;
    }
    if (traits(elements.type).kind == ElementKind::Float) {
        Strip<std::uint16_t> decoded;
        return summarizeFloats<hwy::bfloat16_t>(elements, limits, [&](const Elements& part) HWY_ATTR {
            decodeFloat8(part, decoded.data());
            return reinterpret_cast<const hwy::bfloat16_t*>(decoded.data());
        });
    }
    if (traits(elements.type).kind == ElementKind::Complex) {
        Strip<double> magnitudes;
        return summarizeFloats<double>(elements, limits, [&](const Elements& part) {
            widen(part, magnitudes.data());
            return magnitudes.data();
        });
    }
    return summarizeIntegers(elements, limits);
}

} // namespace
} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dumpscope {

HWY_EXPORT(summarizeAny);

Summary summarize(const Elements& elements, ElementType limits) {
    return HWY_DYNAMIC_DISPATCH(summarizeAny)(elements, limits);
}

} // namespace dumpscope
#endif
