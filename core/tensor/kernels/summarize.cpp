#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/summarize.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/ordinary_pass-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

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
    Summary summary{.count = size};
    auto [keys, sums] = OrdinaryPass<T>::run(source, size, limits.smallestNormal, summary);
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
        const std::optional<Moments> plain = momentsOfPlainSums(sums, size, range);
        summary.moments = plain ? *plain : momentsOf<false>(source, size, size, range, pivot);
    } else {
        const std::size_t nonZero = summary.finite() - summary.zeros;
        const Moments ofNonZero =
            momentsOf<true>(reinterpret_cast<const T*>(finite.data()), size, nonZero, range, pivot);
        summary.moments = combine(ofNonZero, nonZero, {}, summary.zeros);
    }
    return summary;
}

/// `strip(part)` gives a pointer to the elements of one strip as `T`, divided by `scale`.
template <class T, class GetStrip>
Summary summarizeFloats(const Elements& elements, ElementType limitsType, GetStrip strip, double scale = 1) {
    // Limits of another kind, or wider ones, cannot be those of a widened type.
    const ElementTraits& own = traits(elements.type);
    const bool usable =
        !own.isFloating() || (traits(limitsType).isFloating() && traits(limitsType).largest <= own.largest);
    const ElementTraits& range = usable ? traits(limitsType) : own;
    const BitLimits<BitsOf<T>> limits{toBits<T>(range.smallestNormal / scale), toBits<T>(range.largest / scale),
                                      toBits<T>(HUGE_VAL)};
    Summary summary;
    double pivot = 0;
    for (std::size_t at = 0, size = elements.size(); at < size; at += kStrip<T>) {
        const std::size_t count = std::min(kStrip<T>, size - at);
        summary.merge(summarizeFloatStrip<T>(strip(elements.part(at, count)), count, limits, pivot));
    }
    summary.min = toDouble(summary.min) * scale;
    summary.max = toDouble(summary.max) * scale;
    summary.moments = {summary.moments.mean * scale, summary.moments.absMean * scale, summary.moments.spread * scale};
    return summary;
}

template <class Int>
Summary summarizeIntegerStrip(const Int* source, std::size_t size, const ElementTraits& limits, double& pivot) {
    using Wide = std::conditional_t<std::is_signed_v<Int>, std::int64_t, std::uint64_t>;
    using Count = std::make_unsigned_t<Int>;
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
    summary.fingerprint = fingerprintOf(source, size);
    summary.moments = momentsOf<false>(reals.data(), size, size, {toDouble(summary.min), toDouble(summary.max)}, pivot);
    return summary;
}

/// All follows from the number of those that are set.
Summary summarizeBools(const Elements& elements) {
    const hn::ScalableTag<std::uint8_t> d;
    const std::size_t size = elements.size();
    std::uint64_t set = 0;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        set += hn::CountTrue(d, hn::Ne(loadPadded(d, typed<std::uint8_t>(elements), at, size, last), hn::Zero(d)));
    });
    const float one = 1;
    const double share = static_cast<double>(set) / static_cast<double>(size);
    return {.count = size,
            .zeros = size - set,
            .min = std::uint64_t{set == size ? 1U : 0U},
            .max = std::uint64_t{set > 0 ? 1U : 0U},
            .moments = {share, share, std::sqrt(share * (1 - share))},
            .fingerprint = static_cast<std::uint32_t>(set * fingerprintOf(&one, 1))};
}

/// Every byte is exactly a bfloat16.
template <class Int>
Summary summarizeBytes(const Elements& elements, const ElementTraits& limits) {
    using Wide = std::conditional_t<std::is_signed_v<Int>, std::int64_t, std::uint64_t>;
    const auto largest = static_cast<Int>(0xFF >> (8 - limits.bits + (std::is_signed_v<Int> ? 1 : 0)));
    const auto lowest = static_cast<Int>(std::is_signed_v<Int> ? -largest - 1 : largest);
    Strip<std::uint16_t> decoded;
    std::uint64_t saturated = 0;
    const auto decode = [&](const Elements& part) HWY_ATTR {
        const Int* HWY_RESTRICT source = typed<Int>(part);
        std::uint16_t* HWY_RESTRICT target = decoded.data();
        std::uint16_t atLimit = 0;
        for (std::size_t i = 0, size = part.size(); i < size; ++i) {
            target[i] = static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(source[i])) >> 16);
            atLimit =
                static_cast<std::uint16_t>(atLimit + (source[i] == largest ? 1 : 0) + (source[i] == lowest ? 1 : 0));
        }
        saturated += atLimit;
        return reinterpret_cast<const hwy::bfloat16_t*>(decoded.data());
    };
    Summary summary = summarizeFloats<hwy::bfloat16_t>(elements, ElementType::BFloat16, decode);
    summary.saturated = limits.kind == ElementKind::Bool ? 0 : saturated / (largest == lowest ? 2U : 1U);
    summary.min = static_cast<Wide>(toDouble(summary.min));
    summary.max = static_cast<Wide>(toDouble(summary.max));
    return summary;
}

Summary summarizeIntegers(const Elements& elements, ElementType limitsType) {
    const ElementTraits& own = traits(elements.type);
    const bool usable = traits(limitsType).kind == own.kind || traits(limitsType).kind == ElementKind::Bool;
    const ElementTraits& limits = usable ? traits(limitsType) : own;
    Summary summary;
    const auto addAll = [&]<class Int>(const Int* source) HWY_ATTR {
        if constexpr (sizeof(Int) == 1) {
            summary = summarizeBytes<Int>(elements, limits.bits <= 8 ? limits : own);
        } else {
            double pivot = 0;
            for (std::size_t at = 0, size = elements.size(); at < size; at += kStrip<double>) {
                summary.merge(summarizeIntegerStrip(source + at, std::min(kStrip<double>, size - at), limits, pivot));
            }
        }
    };
    return withIntegers(elements, addAll) || elements.size() == 0 ? summary : summarizeBools(elements);
}

template <class T>
Summary summarizeInPlace(const Elements& elements, ElementType limits) {
    return summarizeFloats<T>(elements, limits, typed<T>);
}

template <class T>
Summary summarizeFloat8(const Elements& elements, ElementType limits) {
    Strip<std::uint16_t> decoded;
    const auto decode = [&](const Elements& part) HWY_ATTR {
        decodeFloat8(part, decoded.data());
        return reinterpret_cast<const T*>(decoded.data());
    };
    return summarizeFloats<T>(elements, limits, decode, carrierOf(elements.type).scale);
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
        return carrierOf(elements.type).type == ElementType::Float16
                   ? summarizeFloat8<hwy::float16_t>(elements, limits)
                   : summarizeFloat8<hwy::bfloat16_t>(elements, limits);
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
