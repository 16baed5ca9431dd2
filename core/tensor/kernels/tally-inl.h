// Counting and hashing in the lanes of a vector. Included once for each instruction set.
#if defined(DUMPSCOPE_TALLY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_TALLY_INL_H
#undef DUMPSCOPE_TALLY_INL_H
#else
#define DUMPSCOPE_TALLY_INL_H
#endif

#include "core/tensor/kernels/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

constexpr std::int16_t kHashFactor = 0x4F1B;

template <class D>
std::uint64_t total(D d, hn::Vec<D> counts) {
    return static_cast<std::uint64_t>(hn::GetLane(hn::SumOfLanes(d, counts)));
}

template <class D>
HWY_INLINE hn::Vec<D> counted(D d, hn::Vec<D> counts, hn::Mask<D> mask) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // One masked instruction.
    return hn::IfThenElse(mask, hn::Add(counts, hn::Set(d, 1)), counts);
#else
    return hn::Sub(counts, hn::VecFromMask(d, mask));
#endif
}

/// Counts the sign bits of four vectors, either in the lanes of `counts` or in `count`.
template <class D>
HWY_INLINE void countSigns(D d, const hn::TFromD<D>* source, hn::Vec<D>& counts,
                           [[maybe_unused]] std::uint64_t& count) {
    const auto at = [&](std::size_t i) HWY_ATTR { return hn::LoadU(d, source + i * hn::Lanes(d)); };
#if HWY_TARGET == HWY_AVX2
    // Packing keeps the signs, and takes half the instructions. Highway's own would also put the lanes in order.
    const auto signsOf = [](__m256i a, __m256i b) HWY_ATTR {
        return hwy::PopCount(static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_packs_epi16(a, b))));
    };
    if constexpr (sizeof(*source) == 2) {
        count += signsOf(at(0).raw, at(1).raw) + signsOf(at(2).raw, at(3).raw);
        return;
    } else if constexpr (sizeof(*source) == 4) {
        count += signsOf(_mm256_packs_epi32(at(0).raw, at(1).raw), _mm256_packs_epi32(at(2).raw, at(3).raw));
        return;
    }
#endif
    for (std::size_t i = 0; i < 4; ++i) {
        counts = hn::Sub(counts, hn::BroadcastSignBit(at(i)));
    }
}

/// The elements of a strip that equal `one` or `other`, neither of which is zero.
template <class Int>
std::uint64_t countEither(const Int* source, std::size_t size, Int one, Int other) {
    const hn::ScalableTag<Int> d;
    std::uint64_t count = 0;
    forEachVector(d, size, [&](std::size_t at, auto last) HWY_ATTR {
        const auto values = loadPadded(d, source, at, size, last);
        count += hn::CountTrue(d, hn::Or(hn::Eq(values, hn::Set(d, one)), hn::Eq(values, hn::Set(d, other))));
    });
    return count;
}

/// Adds a hash of each 16 bits to `sum`. Zero hashes to zero, so the last vector can be padded.
template <class V, class Words>
HWY_INLINE Words addHashes(V bits, Words sum) {
    const hn::ScalableTag<std::uint32_t> words;
#if HWY_TARGET == HWY_SCALAR
    const auto all = hn::GetLane(hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), bits));
    for (std::size_t shift = 0; shift < 8 * sizeof all; shift += 16) {
        const auto half = static_cast<std::int16_t>(all >> shift);
        sum = hn::Add(sum,
                      hn::Set(words, static_cast<std::uint32_t>(half * static_cast<std::int16_t>(half * kHashFactor))));
    }
    return sum;
#else
    const hn::ScalableTag<std::int16_t> halves;
    const hn::ScalableTag<std::int32_t> products;
    const auto own = hn::BitCast(halves, bits);
    auto odd = hn::Zero(products);
    const auto even = hn::ReorderWidenMulAccumulate(products, own, hn::Mul(own, hn::Set(halves, kHashFactor)),
                                                    hn::Zero(products), odd);
    return hn::Add(sum, hn::Add(hn::BitCast(words, even), hn::BitCast(words, odd)));
#endif
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
