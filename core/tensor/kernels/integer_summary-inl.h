// The summary of integers and bools. Included once for each instruction set.
#if defined(DUMPSCOPE_INTEGER_SUMMARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_INTEGER_SUMMARY_INL_H
#undef DUMPSCOPE_INTEGER_SUMMARY_INL_H
#else
#define DUMPSCOPE_INTEGER_SUMMARY_INL_H
#endif

#include "core/tensor/kernels/moments-inl.h"
#include "core/tensor/kernels/tally-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

template <class Int>
using WidestOf = std::conditional_t<std::is_signed_v<Int>, std::int64_t, std::uint64_t>;

/// The values that count as saturated. An unsigned type has one, twice.
template <class Int>
struct IntegerLimits {
    explicit IntegerLimits(int bits)
        : largest(static_cast<Int>(UINT64_MAX >> (64 - bits + (std::is_signed_v<Int> ? 1 : 0)))),
          lowest(static_cast<Int>(std::is_signed_v<Int> ? -largest - 1 : largest)) {}

    Int largest;
    Int lowest;
};

template <class Int>
Summary summarizeIntegerStrip(const Int* source, std::size_t size, IntegerLimits<Int> limits, double& pivot) {
    const hn::ScalableTag<Int> d;
    const hn::ScalableTag<std::uint32_t> words;
    auto low = hn::Set(d, source[0]);
    auto high = low;
    auto nonZero = hn::Zero(d);
    auto negative = hn::Zero(d);
    auto hashes = hn::Zero(words);
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto values = loadPadded(d, source, at, size, last);
        const auto real = last ? hn::IfThenElse(hn::FirstN(d, size - at), values, low) : values;
        low = hn::Min(low, real);
        high = hn::Max(high, real);
        nonZero = counted(d, nonZero, hn::Ne(values, hn::Zero(d)));
        if constexpr (std::is_signed_v<Int>) {
            negative = hn::Sub(negative, hn::BroadcastSignBit(values));
        }
        hashes = addHashes(values, hashes);
    });
    const Int min = hn::GetLane(hn::MinOfLanes(d, low));
    const Int max = hn::GetLane(hn::MaxOfLanes(d, high));
    Summary summary{.count = size,
                    .zeros = size - total(d, nonZero),
                    .negative = total(d, negative),
                    .min = WidestOf<Int>{min},
                    .max = WidestOf<Int>{max},
                    .fingerprint = hn::GetLane(hn::SumOfLanes(words, hashes))};
    if (max >= limits.largest || (std::is_signed_v<Int> && min <= limits.lowest)) {
        summary.saturated = countEither(source, size, limits.largest, limits.lowest);
    }
    summary.moments = momentsOf<false>(source, size, size, {static_cast<double>(min), static_cast<double>(max)}, pivot);
    return summary;
}

/// Bytes are summed exactly, as integers.
struct ByteTally {
    std::int64_t low = 255;
    std::int64_t high = -128;
    std::uint64_t zeros = 0;
    std::uint64_t negative = 0;
    std::uint64_t saturated = 0;
    std::int64_t sum = 0;
    std::int64_t magnitudes = 0;
    std::int64_t squares = 0;

    void add(const ByteTally& other) {
        *this = {std::min(low, other.low),      std::max(high, other.high),  zeros + other.zeros,
                 negative + other.negative,     saturated + other.saturated, sum + other.sum,
                 magnitudes + other.magnitudes, squares + other.squares};
    }

    template <class Int>
    Summary summary(std::size_t size) const {
        const auto count = static_cast<std::int64_t>(size);
        const auto average = [&](std::int64_t all) { return static_cast<double>(all) / static_cast<double>(count); };
        const std::int64_t pivot = std::llround(average(sum));
        const double shift = average(sum - count * pivot);
        const double variance = average(squares - 2 * pivot * sum + count * pivot * pivot) - shift * shift;
        // Three exact sums tell tensors of bytes apart well enough, and cost nothing more.
        const std::uint32_t fingerprint = static_cast<std::uint32_t>(sum) * 0x9E3779B1U +
                                          static_cast<std::uint32_t>(magnitudes) * 0x85EBCA77U +
                                          static_cast<std::uint32_t>(squares) * 0xC2B2AE3DU;
        return {.count = size,
                .zeros = zeros,
                .negative = negative,
                .saturated = saturated,
                .min = static_cast<WidestOf<Int>>(low),
                .max = static_cast<WidestOf<Int>>(high),
                .moments = {average(sum), average(magnitudes), std::sqrt(variance)},
                .fingerprint = fingerprint};
    }
};

#if HWY_TARGET != HWY_SCALAR
/// Adds whole vectors: at most 255, so that no count outgrows its byte and the squares stay below 2^32 in all.
template <class Int>
HWY_NOINLINE void addByteVectors(std::span<const Int> source, IntegerLimits<Int> limits, ByteTally& tally) {
    const hn::ScalableTag<Int> d;
    const hn::ScalableTag<std::uint8_t> bytes;
    const hn::ScalableTag<std::int16_t> halves;
    const hn::ScalableTag<std::int32_t> products;
    const hn::ScalableTag<std::uint64_t> wide;
    constexpr std::uint8_t kBias = std::is_signed_v<Int> ? 128 : 0;
    const hn::RebindToUnsigned<decltype(halves)> pairs;
    const auto even = [&](auto v) HWY_ATTR {
        return hn::BitCast(halves, hn::And(hn::BitCast(pairs, v), hn::Set(pairs, 0xFF)));
    };
    const auto odd = [&](auto v) HWY_ATTR { return hn::BitCast(halves, hn::ShiftRight<8>(hn::BitCast(pairs, v))); };
    auto low = hn::Set(bytes, 0xFF);
    auto high = hn::Zero(bytes);
    auto zeros = hn::Zero(d);
    auto negative = hn::Zero(d);
    auto saturated = hn::Zero(d);
    auto sums = hn::Zero(wide);
    auto magnitudes = hn::Zero(wide);
    auto squares = hn::Zero(products);
    auto moreSquares = hn::Zero(products);
    for (std::size_t at = 0; at < source.size(); at += hn::Lanes(d)) {
        const auto values = hn::LoadU(d, source.data() + at);
        const auto biased = hn::Xor(hn::BitCast(bytes, values), hn::Set(bytes, kBias));
        auto magnitude = biased;
        if constexpr (std::is_signed_v<Int>) {
            negative = counted(d, negative, hn::Lt(values, hn::Zero(d)));
            // Counted apart, as GCC 12 miscompiles `Or` of two masks of bytes for SVE.
            saturated = counted(d, saturated, hn::Eq(values, hn::Set(d, limits.lowest)));
            magnitude = hn::BitCast(bytes, hn::Abs(values));
        }
        low = hn::Min(low, biased);
        high = hn::Max(high, biased);
        zeros = counted(d, zeros, hn::Eq(values, hn::Zero(d)));
        saturated = counted(d, saturated, hn::Eq(values, hn::Set(d, limits.largest)));
        sums = hn::Add(sums, hn::SumsOf8(biased));
        magnitudes = hn::Add(magnitudes, hn::SumsOf8(magnitude));
        squares = hn::ReorderWidenMulAccumulate(products, even(magnitude), even(magnitude), squares, moreSquares);
        squares = hn::ReorderWidenMulAccumulate(products, odd(magnitude), odd(magnitude), squares, moreSquares);
    }
    const auto totalOfBytes = [&](auto counts)
                                  HWY_ATTR { return total(wide, hn::SumsOf8(hn::BitCast(bytes, counts))); };
    const hn::RebindToUnsigned<decltype(products)> words;
    tally.add({.low = hn::GetLane(hn::MinOfLanes(halves, hn::Min(even(low), odd(low)))) - kBias,
               .high = hn::GetLane(hn::MaxOfLanes(halves, hn::Max(even(high), odd(high)))) - kBias,
               .zeros = totalOfBytes(zeros),
               .negative = totalOfBytes(negative),
               .saturated = totalOfBytes(saturated),
               .sum = static_cast<std::int64_t>(total(wide, sums) - kBias * source.size()),
               .magnitudes = static_cast<std::int64_t>(total(wide, magnitudes)),
               .squares = static_cast<std::int64_t>(total(words, hn::BitCast(words, hn::Add(squares, moreSquares))))});
}
#endif

template <class Int>
Summary summarizeBytes(std::span<const Int> source, IntegerLimits<Int> limits) {
    ByteTally tally;
    std::span<const Int> rest = source;
#if HWY_TARGET != HWY_SCALAR
    for (const std::size_t lanes = hn::Lanes(hn::ScalableTag<Int>()); rest.size() >= lanes;) {
        const std::size_t size = std::min<std::size_t>(rest.size() / lanes, 255) * lanes;
        addByteVectors(rest.first(size), limits, tally);
        rest = rest.subspan(size);
    }
#endif
    for (const Int byte : rest) {
        const auto value = static_cast<std::int64_t>(WidestOf<Int>{byte});
        tally.add({value, value, value == 0, value < 0, byte == limits.largest || byte == limits.lowest, value,
                   std::abs(value), value * value});
    }
    return tally.summary<Int>(source.size());
}

/// All follows from the number of those that are set.
inline Summary summarizeBools(const Elements& elements) {
    const hn::ScalableTag<std::uint8_t> d;
    const std::size_t size = elements.size();
    std::size_t set = 0;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        set += hn::CountTrue(d, hn::Ne(loadPadded(d, typed<std::uint8_t>(elements), at, size, last), hn::Zero(d)));
    });
    const auto ones = static_cast<std::int64_t>(set);
    const ByteTally tally{
        .low = set == size, .high = set > 0, .zeros = size - set, .sum = ones, .magnitudes = ones, .squares = ones};
    return tally.summary<std::uint8_t>(size);
}

inline Summary summarizeIntegers(const Elements& elements, ElementType limitsType) {
    const ElementTraits& own = traits(elements.type);
    const ElementTraits& original = traits(limitsType);
    const int bits = original.kind == own.kind ? std::min(original.bits, own.bits) : own.bits;
    const std::size_t size = elements.size();
    Summary summary;
    const auto addAll = [&]<class Int>(const Int* source) HWY_ATTR {
        const IntegerLimits<Int> limits(bits);
        if constexpr (sizeof(Int) == 1) {
            summary = summarizeBytes(std::span(source, size), limits);
        } else {
            double pivot = 0;
            for (std::size_t at = 0; at < size; at += kStrip<Int>) {
                summary.merge(summarizeIntegerStrip(source + at, std::min(kStrip<Int>, size - at), limits, pivot));
            }
        }
    };
    if (size > 0 && !withIntegers(elements, addAll)) {
        return summarizeBools(elements);
    }
    if (original.kind == ElementKind::Bool) {
        summary.saturated = 0;
    }
    return summary;
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
