#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/summarize.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/float_pass-inl.h"
#include "core/tensor/kernels/integer_summary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

template <class T>
Summary summarizeFloatStrip(const T* source, std::size_t size, BitLimits<BitsOf<T>> limits, Foresight& seen) {
    Summary summary{.count = size};
    Strip<T> finite;
    KeyRange<BitsOf<T>> keys{};
    Sums sums;
    if (!seen.nonFinite) {
        std::tie(keys, sums) = FloatPass<T, false>::run(source, size, limits, seen, summary, finite.data());
        seen.nonFinite = keys.high >= limits.infinity || keys.low <= ~limits.infinity;
    }
    if (seen.nonFinite) {
        std::tie(keys, sums) = FloatPass<T, true>::run(source, size, limits, seen, summary, finite.data());
    }
    if (summary.finite() == 0) {
        return summary;
    }
    if (keys.high >= limits.largest || keys.low <= ~limits.largest) {
        const auto lowest = static_cast<BitsOf<T>>(limits.largest | hwy::LimitsMin<BitsOf<T>>());
        summary.saturated = countEither(reinterpret_cast<const BitsOf<T>*>(source), size, limits.largest, lowest);
    }
    const ValueRange range{valueOfKey<T>(keys.low), valueOfKey<T>(keys.high)};
    summary.min = range.low;
    summary.max = range.high;
    if (const auto plain = seen.plainSumsFail ? std::nullopt : momentsOfPlainSums(sums, summary.finite(), range)) {
        summary.moments = *plain;
        return summary;
    }
    seen.plainSumsFail = true;
    if (summary.finite() == size) {
        summary.moments = momentsOf<false>(source, size, size, range, seen.pivot);
    } else {
        const std::size_t nonZero = summary.finite() - summary.zeros;
        summary.moments =
            combine(momentsOf<true>(finite.data(), size, nonZero, range, seen.pivot), nonZero, {}, summary.zeros);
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
    Foresight seen;
    for (std::size_t at = 0, count = 0, size = elements.size(); at < size; at += count) {
        // The first strip has no foresight, so it is a short one.
        count = std::min(at == 0 && size > kStrip<T> ? kStrip<T> / 8 : kStrip<T>, size - at);
        summary.merge(summarizeFloatStrip<T>(strip(elements.part(at, count)), count, limits, seen));
    }
    summary.min = toDouble(summary.min) * scale;
    summary.max = toDouble(summary.max) * scale;
    summary.moments = {summary.moments.mean * scale, summary.moments.absMean * scale, summary.moments.spread * scale};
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
