// The inner loop of the scan. Included once for each instruction set.
#if defined(DUMPSCOPE_FLOAT_PASS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_FLOAT_PASS_INL_H
#undef DUMPSCOPE_FLOAT_PASS_INL_H
#else
#define DUMPSCOPE_FLOAT_PASS_INL_H
#endif

#include "core/tensor/float_codec.h"
#include "core/tensor/kernels/moments-inl.h"
#include "core/tensor/kernels/tally-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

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

template <class Bits>
struct KeyRange {
    Bits low;
    Bits high;
};

/// What earlier strips have shown, which spares the next one wasted work. It does not change any count.
struct Foresight {
    bool nonFinite = false;
    bool plainSumsFail = false;
    double pivot = 0;
};

/// The one pass that most strips need, with as few instructions as can be. Without `kNonFinite` it takes all elements
/// for finite, and its keys show whether they were.
template <class T, bool kNonFinite>
class FloatPass {
public:
    using Bits = BitsOf<T>;

    /// Sets the counts, but for the saturated, and the fingerprint. The sums, unless `seen` has given up on them, are
    /// of the finite values as they are. With `kNonFinite`, `finite` gets a copy with zeros for the other values.
    static HWY_INLINE std::pair<KeyRange<Bits>, Sums> run(const T* source, std::size_t size, BitLimits<Bits> limits,
                                                          Foresight seen, Summary& summary, T* finite) {
        const D d;
        const Wide wide;
        const Words words;
        const std::size_t group = kVectorsPerGroup * hn::Lanes(d);
        const auto magnitudeBits = hn::Set(d, hwy::LimitsMax<Bits>());
        const auto normal = hn::Set(d, limits.smallestNormal);
        const auto infinity = hn::Set(d, limits.infinity);
        // As signed integers the positive numbers are in order, and as unsigned ones the negative numbers are.
        auto highest = hn::Zero(d);
        auto lowest = hn::Zero(Unsigned());
        auto nearestZero = magnitudeBits;
        auto nearestInStretch = magnitudeBits;
        auto signs = hn::Zero(d);
        std::uint64_t withSign = 0;
        auto zeros = hn::Zero(d);
        auto negativeZeros = hn::Zero(d);
        auto small = hn::Zero(d);
        auto finites = hn::Zero(d);
        auto posInf = hn::Zero(d);
        auto negInf = hn::Zero(d);
        auto hashes = hn::Zero(words);
        auto sums = hn::Zero(Reals());
        auto squares = hn::Zero(Reals());
        auto magnitudes = hn::Zero(Reals());
        const auto addGroup = [&](const T* elements, T* copy, std::size_t count,
                                  auto last) HWY_ATTR __attribute__((always_inline)) {
            const auto bitsAt = [&](std::size_t i) HWY_ATTR {
                return hn::LoadU(d, reinterpret_cast<const Bits*>(elements) + i * hn::Lanes(d));
            };
            auto least = magnitudeBits;
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < kVectorsPerGroup; ++i) {
                auto bits = bitsAt(i);
                const auto magnitude = hn::And(bits, magnitudeBits);
                const auto real = last ? hn::IfThenElse(hn::FirstN(d, count - std::min(count, i * hn::Lanes(d))),
                                                        magnitude, magnitudeBits)
                                       : magnitude;
                least = i == 0 ? real : hn::Min(least, real);
                hashes = addHashes(bits, hashes);
                if constexpr (kNonFinite) {
                    const auto isFinite = hn::Lt(magnitude, infinity);
                    finites = counted(d, finites, isFinite);
                    posInf = counted(d, posInf, hn::Eq(bits, infinity));
                    negInf = counted(d, negInf, hn::Eq(bits, hn::Or(infinity, hn::Not(magnitudeBits))));
                    bits = hn::IfThenElseZero(isFinite, bits);
                    hn::Store(bits, d, reinterpret_cast<Bits*>(copy) + i * hn::Lanes(d));
                }
                highest = hn::Max(highest, bits);
                lowest = hn::Max(lowest, hn::BitCast(Unsigned(), bits));
            }
            const T* values = kNonFinite ? copy : elements;
            countSigns(d, reinterpret_cast<const Bits*>(values), signs, withSign);
            nearestInStretch = hn::Min(nearestInStretch, least);
            if (seen.plainSumsFail) {
                return;
            }
            HWY_UNROLL(2)
            for (std::size_t i = 0; i < group; i += 4 * hn::Lanes(Reals())) {
                const auto x0 = loadUnordered(Reals(), values + i, 0);
                const auto x1 = loadUnordered(Reals(), values + i, 1);
                const auto x2 = loadUnordered(Reals(), values + i, 2);
                const auto x3 = loadUnordered(Reals(), values + i, 3);
                sums = hn::Add(sums, hn::Add(hn::Add(x0, x1), hn::Add(x2, x3)));
                squares = hn::Add(squares, hn::MulAdd(x3, x3, hn::MulAdd(x2, x2, hn::MulAdd(x1, x1, hn::Mul(x0, x0)))));
                magnitudes = hn::Add(magnitudes, hn::Add(hn::Add(magnitudeOf(x0), magnitudeOf(x1)),
                                                         hn::Add(magnitudeOf(x2), magnitudeOf(x3))));
            }
        };

        const auto countSmall = [&](const T* elements, std::size_t count) HWY_ATTR __attribute__((always_inline)) {
            for (std::size_t first = 0; first < count; first += group) {
                HWY_UNROLL(4)
                for (std::size_t i = 0; i < kVectorsPerGroup; ++i) {
                    const auto bits = hn::LoadU(d, reinterpret_cast<const Bits*>(elements + first) + i * hn::Lanes(d));
                    zeros = counted(d, zeros, hn::Eq(bits, hn::Zero(d)));
                    negativeZeros = counted(d, negativeZeros, hn::Eq(bits, hn::Not(magnitudeBits)));
                    small = counted(d, small, hn::Lt(hn::And(bits, magnitudeBits), normal));
                }
            }
        };

        auto allSums = hn::Zero(wide);
        auto allSquares = hn::Zero(wide);
        auto allMagnitudes = hn::Zero(wide);
        std::size_t at = 0;
        while (at < size) {
            const std::size_t begin = at;
            for (const std::size_t end = std::min(size, at + 64 * hn::Lanes(Reals())); at + group <= end; at += group) {
                addGroup(source + at, finite + at, group, std::false_type());
            }
            // Most stretches have no zeros or subnormals, and the loop above has no registers to count them in.
            if (!hn::AllFalse(d, hn::Lt(nearestInStretch, normal))) {
                countSmall(source + begin, at - begin);
            }
            if (at < size && at + group > size) {
                Strip<T, kVectorsPerGroup * hn::MaxLanes(D())> padded{};
                std::memcpy(padded.data(), source + at, (size - at) * sizeof(T));
                addGroup(padded.data(), finite + at, size - at, std::true_type());
                countSmall(padded.data(), group);
                at += group;
            }
            nearestZero = hn::Min(nearestZero, nearestInStretch);
            nearestInStretch = magnitudeBits;
            allSums = addWidened(Reals(), sums, allSums);
            allSquares = addWidened(Reals(), squares, allSquares);
            allMagnitudes = addWidened(Reals(), magnitudes, allMagnitudes);
            // SVE's vectors have no size, so std::exchange refuses them.
            sums = squares = magnitudes = hn::Zero(Reals());
        }

        const std::size_t padding = at - size;
        if constexpr (kNonFinite) {
            summary.posInf = total(d, posInf);
            summary.negInf = total(d, negInf);
            summary.nan = at - total(d, finites) - summary.posInf - summary.negInf;
        }
        withSign += total(d, signs);
        summary.zeros = total(d, hn::Add(zeros, negativeZeros)) - padding;
        summary.negative = withSign - total(d, negativeZeros);
        summary.subnormal = total(d, small) - padding - summary.zeros;
        summary.fingerprint = hn::GetLane(hn::SumOfLanes(words, hashes));
        const Bits nearest = hn::GetLane(hn::MinOfLanes(d, nearestZero));
        const auto mostNegative =
            static_cast<Bits>(hn::GetLane(hn::MaxOfLanes(Unsigned(), lowest)) & hwy::LimitsMax<Bits>());
        return {{withSign > 0 ? static_cast<Bits>(~mostNegative) : nearest,
                 withSign < summary.finite() ? hn::GetLane(hn::MaxOfLanes(d, highest)) : static_cast<Bits>(~nearest)},
                {hn::GetLane(hn::SumOfLanes(wide, allSums)), hn::GetLane(hn::SumOfLanes(wide, allSquares)),
                 hn::GetLane(hn::SumOfLanes(wide, allMagnitudes))}};
    }

private:
    using D = hn::ScalableTag<Bits>;
    using Unsigned = hn::RebindToUnsigned<D>;
    using Words = hn::ScalableTag<std::uint32_t>;
    using Reals = hn::ScalableTag<RealOf<T>>;
    using Wide = hn::ScalableTag<double>;
    static constexpr std::size_t kVectorsPerGroup = 4;

    /// In integers, so that the compiler sees where it has this already.
    static HWY_INLINE hn::Vec<Reals> magnitudeOf(hn::Vec<Reals> values) {
        const hn::RebindToSigned<Reals> bits;
        return hn::BitCast(
            Reals(), hn::And(hn::BitCast(bits, values), hn::Set(bits, hwy::LimitsMax<hn::TFromD<decltype(bits)>>())));
    }
};

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
