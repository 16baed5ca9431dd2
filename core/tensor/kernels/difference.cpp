// The loops behind the comparison of two runs. Each strip is tried in single precision, and again in a wider type only
// if its squares left the range.
#include "core/tensor/kernels/difference.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tensor/kernels/difference.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/tensor/kernels/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {
namespace {

/// So few elements are not worth the loss of digits.
constexpr std::size_t kFewElements = 64;

template <class T>
Difference differenceOfOne(T narrowA, T narrowB, const DifferenceRules& rules) {
    if (rules.maskLevel && std::real(narrowA) <= *rules.maskLevel && std::real(narrowB) <= *rules.maskLevel) {
        return {};
    }
    if (!isFinite(narrowA) || !isFinite(narrowB)) {
        return {.mismatched = narrowA == narrowB || (isNan(narrowA) && isNan(narrowB)) ? 0U : 1U};
    }
    const auto a = narrowA * 1.0L;
    const auto b = narrowB * 1.0L;
    const long double error = std::abs(a - b);
    const long double size = std::abs(b);
    const long double ratio = size > 0 ? error / size : 0;
    return {.finite = 1,
            .outside = error > rules.tolerance.absolute + rules.tolerance.relative * size ? 1U : 0U,
            .aa = std::norm(a),
            .bb = size * size,
            .ab = std::real(a) * std::real(b) + std::imag(a) * std::imag(b),
            .dd = error * error,
            .absolute = error,
            .largestAbsolute = error,
            .relative = ratio,
            .largestRelative = ratio};
}

Difference measureOneByOne(const Elements& a, const Elements& b, const DifferenceRules& rules) {
    Difference all;
    forEachPair(a, b, [&](auto x, auto y) {
        all.merge(differenceOfOne(x, y, rules));
        return true;
    });
    return all;
}

/// What a loop is prepared for. Each case takes more instructions than the one before.
enum class Case : std::uint8_t {
    /// Finite values, no zero in the reference, and sides of about one size.
    Usual,
    Finite,
    Any,
};

/// If the values are not of `kCase`, `fits` tells so from the result.
template <class Real, Case kCase, class A, class B>
Difference measureVectors(const A* a, const B* b, std::size_t size, const DifferenceRules& rules) {
    const hn::ScalableTag<Real> d;
    const auto narrowed = [&](double value) HWY_ATTR {
        constexpr double kLargest = std::numeric_limits<Real>::max();
        return hn::Set(d, static_cast<Real>(std::isfinite(value) ? std::clamp(value, -kLargest, kLargest) : value));
    };
    const auto absolute = narrowed(rules.tolerance.absolute);
    const auto relative = narrowed(rules.tolerance.relative);
    const auto maskLevel = narrowed(rules.maskLevel.value_or(NAN));
    const auto zero = hn::Zero(d);
    const hn::ScalableTag<double> wide;
    auto allAa = hn::Zero(wide);
    auto allBb = hn::Zero(wide);
    auto allAb = hn::Zero(wide);
    auto allDd = hn::Zero(wide);
    auto allErrors = hn::Zero(wide);
    auto allRatios = hn::Zero(wide);
    auto largestError = zero;
    auto largestRatio = zero;
    std::uint64_t skipped = 0;
    std::uint64_t outside = 0;
    std::uint64_t mismatched = 0;
    const std::size_t perFlush = 256 * hn::Lanes(d);
    for (std::size_t first = 0; first < size; first += perFlush) {
        auto aa = zero;
        auto bb = zero;
        auto ab = zero;
        auto dd = zero;
        auto errors = zero;
        auto ratios = zero;
        const auto add = [&](auto x, auto y) HWY_ATTR __attribute__((always_inline)) {
            if constexpr (kCase == Case::Any) {
                const auto masked = hn::And(hn::Le(x, maskLevel), hn::Le(y, maskLevel));
                const auto special = hn::Or(masked, hn::Not(hn::And(hn::IsFinite(x), hn::IsFinite(y))));
                const auto same = hn::Or(hn::Or(masked, hn::Eq(x, y)), hn::And(hn::IsNaN(x), hn::IsNaN(y)));
                skipped += hn::CountTrue(d, special);
                mismatched += hn::CountTrue(d, hn::AndNot(same, special));
                x = hn::IfThenZeroElse(special, x);
                y = hn::IfThenZeroElse(special, y);
            }
            const auto error = hn::Abs(hn::Sub(x, y));
            const auto magnitude = hn::Abs(y);
            auto ratio = hn::Div(error, magnitude);
            if constexpr (kCase != Case::Usual) {
                ratio = hn::IfThenElseZero(hn::Gt(magnitude, zero), ratio);
                ab = hn::MulAdd(x, y, ab);
            }
            aa = hn::MulAdd(x, x, aa);
            bb = hn::MulAdd(y, y, bb);
            dd = hn::MulAdd(error, error, dd);
            errors = hn::Add(errors, error);
            ratios = hn::Add(ratios, ratio);
            largestError = hn::Max(largestError, error);
            largestRatio = hn::Max(largestRatio, ratio);
            outside += hn::CountTrue(d, hn::Gt(error, hn::MulAdd(relative, magnitude, absolute)));
        };
        forEachVectorPair(d, a + first, b + first, std::min(perFlush, size - first), add);
        allAa = addWidened(d, aa, allAa);
        allBb = addWidened(d, bb, allBb);
        allAb = addWidened(d, ab, allAb);
        allDd = addWidened(d, dd, allDd);
        allErrors = addWidened(d, errors, allErrors);
        allRatios = addWidened(d, ratios, allRatios);
    }
    const auto sum = [&](auto values) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(wide, values)); };
    const auto largest = [&](auto values) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(d, values)); };
    return {.finite = size - skipped,
            .outside = outside,
            .mismatched = mismatched,
            .aa = sum(allAa),
            .bb = sum(allBb),
            .ab = kCase == Case::Usual ? (sum(allAa) + sum(allBb) - sum(allDd)) / 2 : sum(allAb),
            .dd = sum(allDd),
            .absolute = sum(allErrors),
            .largestAbsolute = largest(largestError),
            .relative = sum(allRatios),
            .largestRelative = largest(largestRatio)};
}

bool fits(const Difference& sums, Case assumed) {
    if (!std::isfinite(static_cast<double>(sums.aa + sums.bb))) {
        return false;
    }
    // Between sides of other sizes, the smaller would be lost in the sum that gives their product.
    const bool areOfOneSize = sums.aa < 4 * sums.bb && sums.bb < 4 * sums.aa;
    return assumed == Case::Finite || (areOfOneSize && std::isfinite(static_cast<double>(sums.relative)));
}

/// `expected` goes from strip to strip, as what one has the next is likely to have too.
template <class A, class B>
Difference measureFloats(const A* a, const B* b, std::size_t size, const DifferenceRules& rules, Case& expected) {
    // Padding would bring in zeros.
    if (expected == Case::Usual && size % hn::Lanes(hn::ScalableTag<float>()) == 0) {
        if (const Difference sums = measureVectors<float, Case::Usual>(a, b, size, rules); fits(sums, Case::Usual)) {
            return sums;
        }
        expected = Case::Finite;
    }
    if (expected != Case::Any) {
        if (const Difference sums = measureVectors<float, Case::Finite>(a, b, size, rules); fits(sums, Case::Finite)) {
            return sums;
        }
        expected = Case::Any;
    }
    return measureVectors<float, Case::Any>(a, b, size, rules);
}

bool allZero(const Elements& elements) {
    return countInRange(elements, {0, 0}) == elements.size();
}

/// Whether no square overflowed `Real`, or vanished in it.
template <class Real>
bool isSound(const Difference& sums, const Elements& a, const Elements& b) {
    constexpr long double kLeast = std::numeric_limits<Real>::min() * 0x1p32L;
    return std::isfinite(static_cast<double>(sums.aa + sums.bb + sums.dd + sums.relative)) &&
           (sums.dd > kLeast || sums.absolute == 0) &&
           (sums.finite == 0 || ((sums.aa > kLeast || allZero(a)) && (sums.bb > kLeast || allZero(b))));
}

Difference measureStrip(const Elements& a, const Elements& b, const DifferenceRules& rules, Case& expected) {
    if (fitsFloat(a.type) && fitsFloat(b.type) && a.size() > kFewElements) {
        const Difference sums = withFloatStrips(a, b, [&](const auto* x, const auto* y) HWY_ATTR {
            return measureFloats(x, y, a.size(), rules, expected);
        });
        if (isSound<float>(sums, a, b)) {
            return sums;
        }
    }
    const auto fitsDouble = [](const Elements& elements) {
        const ElementTraits& type = traits(elements.type);
        return type.kind != ElementKind::Complex &&
               (type.bits < 64 || type.isFloating() || countInRange(elements, {-0x1p52, 0x1p52}) == elements.size());
    };
    if (fitsDouble(a) && fitsDouble(b)) {
        RealStrips<double> x(a);
        RealStrips<double> y(b);
        if (const Difference sums =
                measureVectors<double, Case::Any>(x.at(0, a.size()), y.at(0, b.size()), a.size(), rules);
            isSound<double>(sums, a, b)) {
            return sums;
        }
    }
    return measureOneByOne(a, b, rules);
}

LocatedDifference measureDifferenceAny(const Elements& a, const Elements& b, const DifferenceRules& rules) {
    LocatedDifference all;
    Case expected = rules.maskLevel ? Case::Any : Case::Usual;
    for (std::size_t first = 0, size = a.size(); first < size; first += kShortStrip) {
        const std::size_t count = std::min(kShortStrip, size - first);
        const Difference strip = measureStrip(a.part(first, count), b.part(first, count), rules, expected);
        if (all.difference.isMilderThan(strip)) {
            all.first = first;
            all.count = count;
        }
        all.difference.merge(strip);
    }
    return all;
}

std::size_t findWorstPlaceAny(const Elements& a, const Elements& b, const DifferenceRules& rules) {
    // Halving lets the vector loop do the search.
    std::size_t first = 0;
    for (std::size_t count = a.size(); count > 1;) {
        const auto measure = [&](std::size_t from, std::size_t size) {
            return measureDifferenceAny(a.part(from, size), b.part(from, size), rules).difference;
        };
        const std::size_t half = count / 2;
        const bool isLater = measure(first, half).isMilderThan(measure(first + half, count - half));
        if (isLater) {
            first += half;
            count -= half;
        } else {
            count = half;
        }
    }
    return first;
}

} // namespace
} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dumpscope {

HWY_EXPORT(measureDifferenceAny);
HWY_EXPORT(findWorstPlaceAny);

void Difference::merge(const Difference& other) {
    finite += other.finite;
    outside += other.outside;
    mismatched += other.mismatched;
    aa += other.aa;
    bb += other.bb;
    ab += other.ab;
    dd += other.dd;
    absolute += other.absolute;
    relative += other.relative;
    largestAbsolute = std::max(largestAbsolute, other.largestAbsolute);
    largestRelative = std::max(largestRelative, other.largestRelative);
}

LocatedDifference measureDifference(const Elements& a, const Elements& b, const DifferenceRules& rules) {
    return HWY_DYNAMIC_DISPATCH(measureDifferenceAny)(a, b, rules);
}

std::size_t findWorstPlace(const Elements& a, const Elements& b, const DifferenceRules& rules) {
    return HWY_DYNAMIC_DISPATCH(findWorstPlaceAny)(a, b, rules);
}

} // namespace dumpscope
#endif
