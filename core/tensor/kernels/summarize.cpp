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
    const bool usable = traits(limitsType).isFloating() && traits(limitsType).largest <= traits(elements.type).largest;
    const ElementTraits& range = traits(usable ? limitsType : elements.type);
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
