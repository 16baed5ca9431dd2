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
        auto saturated = hn::Zero(d);
        forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
            const auto values = loadPadded(d, source, at, size, last);
            saturated =
                counted(d, saturated,
                        hn::Or(hn::Eq(values, hn::Set(d, limits.largest)), hn::Eq(values, hn::Set(d, limits.lowest))));
        });
        summary.saturated = total(d, saturated);
    }
    summary.moments = momentsOf<false>(source, size, size, {static_cast<double>(min), static_cast<double>(max)}, pivot);
    return summary;
}

/// Bytes are summed exactly, as integers.
struct ByteSums {
    std::int64_t values = 0;
    std::int64_t magnitudes = 0;
    std::int64_t squares = 0;

    /// Three exact sums tell tensors of bytes apart well enough, and cost nothing more.
    void finish(Summary& summary) const {
        summary.fingerprint = static_cast<std::uint32_t>(static_cast<std::uint64_t>(values) * 0x9E3779B1U +
                                                         static_cast<std::uint64_t>(magnitudes) * 0x85EBCA77U +
                                                         static_cast<std::uint64_t>(squares) * 0xC2B2AE3DU);
        const auto count = static_cast<std::int64_t>(summary.count);
        const auto average = [&](std::int64_t sum) { return static_cast<double>(sum) / static_cast<double>(count); };
        const std::int64_t pivot = std::llround(average(values));
        const double shift = average(values - count * pivot);
        const double variance = average(squares - 2 * pivot * values + count * pivot * pivot) - shift * shift;
        summary.moments = {average(values), average(magnitudes), std::sqrt(variance)};
    }
};

/// Adds the whole vectors of `source`, and gives the number of elements in them.
template <class Int>
std::size_t addByteVectors([[maybe_unused]] std::span<const Int> source, [[maybe_unused]] IntegerLimits<Int> limits,
                           [[maybe_unused]] Summary& counts, [[maybe_unused]] ByteSums& sums,
                           [[maybe_unused]] std::pair<Int, Int>& range) {
    std::size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<Int> d;
    const hn::ScalableTag<std::uint8_t> bytes;
    const hn::ScalableTag<std::uint16_t> pairs;
    const hn::ScalableTag<std::int16_t> halves;
    const hn::ScalableTag<std::int32_t> products;
    const hn::ScalableTag<std::uint64_t> wide;
    constexpr std::uint8_t kBias = std::is_signed_v<Int> ? 128 : 0;
    const auto totalOfBytes = [&](auto lanes) HWY_ATTR { return total(wide, hn::SumsOf8(hn::BitCast(bytes, lanes))); };
    const std::size_t whole = source.size() - source.size() % hn::Lanes(d);
    auto low = hn::Set(d, range.first);
    auto high = hn::Set(d, range.second);
    auto biased = hn::Zero(wide);
    auto magnitudes = hn::Zero(wide);
    while (at < whole) {
        auto zeros = hn::Zero(d);
        auto negative = hn::Zero(d);
        auto saturated = hn::Zero(d);
        auto squares = hn::Zero(products);
        auto moreSquares = hn::Zero(products);
        // No count outgrows its byte, and the squares stay below 2^32 in all.
        for (const std::size_t end = std::min(whole, at + 255 * hn::Lanes(d)); at < end; at += hn::Lanes(d)) {
            const auto values = hn::LoadU(d, source.data() + at);
            low = hn::Min(low, values);
            high = hn::Max(high, values);
            zeros = counted(d, zeros, hn::Eq(values, hn::Zero(d)));
            auto magnitude = hn::BitCast(bytes, values);
            if constexpr (std::is_signed_v<Int>) {
                negative = counted(d, negative, hn::Lt(values, hn::Zero(d)));
                magnitude = hn::BitCast(bytes, hn::Abs(values));
            }
            saturated =
                counted(d, saturated,
                        hn::Or(hn::Eq(values, hn::Set(d, limits.largest)), hn::Eq(values, hn::Set(d, limits.lowest))));
            biased = hn::Add(biased, hn::SumsOf8(hn::Xor(hn::BitCast(bytes, values), hn::Set(bytes, kBias))));
            magnitudes = hn::Add(magnitudes, hn::SumsOf8(magnitude));
            const auto even = hn::BitCast(halves, hn::And(hn::BitCast(pairs, magnitude), hn::Set(pairs, 0xFF)));
            const auto odd = hn::BitCast(halves, hn::ShiftRight<8>(hn::BitCast(pairs, magnitude)));
            squares = hn::ReorderWidenMulAccumulate(products, even, even, squares, moreSquares);
            squares = hn::ReorderWidenMulAccumulate(products, odd, odd, squares, moreSquares);
        }
        counts.zeros += totalOfBytes(zeros);
        counts.negative += totalOfBytes(negative);
        counts.saturated += totalOfBytes(saturated);
        const hn::RebindToUnsigned<decltype(products)> words;
        sums.squares += static_cast<std::int64_t>(total(words, hn::BitCast(words, hn::Add(squares, moreSquares))));
    }
    sums.values += static_cast<std::int64_t>(total(wide, biased) - kBias * whole);
    sums.magnitudes += static_cast<std::int64_t>(total(wide, magnitudes));
    std::array<Int, hn::MaxLanes(d)> lanes;
    hn::StoreU(low, d, lanes.data());
    range.first = std::ranges::min(std::span(lanes).first(hn::Lanes(d)));
    hn::StoreU(high, d, lanes.data());
    range.second = std::ranges::max(std::span(lanes).first(hn::Lanes(d)));
#endif
    return at;
}

template <class Int>
Summary summarizeBytes(std::span<const Int> source, IntegerLimits<Int> limits) {
    Summary summary{.count = source.size()};
    ByteSums sums;
    std::pair range(source[0], source[0]);
    for (const Int value : source.subspan(addByteVectors(source, limits, summary, sums, range))) {
        const WidestOf<Int> widened{value};
        const auto number = static_cast<std::int64_t>(widened);
        range = {std::min(range.first, value), std::max(range.second, value)};
        summary.zeros += number == 0 ? 1 : 0;
        summary.negative += number < 0 ? 1 : 0;
        summary.saturated += value == limits.largest || value == limits.lowest ? 1 : 0;
        sums = {sums.values + number, sums.magnitudes + std::abs(number), sums.squares + number * number};
    }
    summary.min = WidestOf<Int>{range.first};
    summary.max = WidestOf<Int>{range.second};
    sums.finish(summary);
    return summary;
}

/// All follows from the number of those that are set.
inline Summary summarizeBools(const Elements& elements) {
    const hn::ScalableTag<std::uint8_t> d;
    const std::size_t size = elements.size();
    std::size_t set = 0;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        set += hn::CountTrue(d, hn::Ne(loadPadded(d, typed<std::uint8_t>(elements), at, size, last), hn::Zero(d)));
    });
    Summary summary{.count = size,
                    .zeros = size - set,
                    .min = std::uint64_t{set == size ? 1U : 0U},
                    .max = std::uint64_t{set > 0 ? 1U : 0U}};
    const auto sum = static_cast<std::int64_t>(set);
    ByteSums{sum, sum, sum}.finish(summary);
    return summary;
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
    summary.saturated = original.kind == ElementKind::Bool ? 0 : summary.saturated;
    return summary;
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
