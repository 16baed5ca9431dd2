// Walks over two runs of elements of any types, side by side. Included once for each instruction set.
#if defined(DUMPSCOPE_PAIRS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DUMPSCOPE_PAIRS_INL_H
#undef DUMPSCOPE_PAIRS_INL_H
#else
#define DUMPSCOPE_PAIRS_INL_H
#endif

#include "core/tensor/kernels/moments-inl.h"

#include <complex>

HWY_BEFORE_NAMESPACE();
namespace dumpscope::HWY_NAMESPACE {

/// Long enough that adding up the strips in `long double` takes little of the time.
constexpr std::size_t kShortStrip = 8192;

/// Gives strips of elements as `Real`, in place where they are that already.
template <class Real>
class RealStrips {
public:
    explicit RealStrips(const Elements& elements) : m_elements(elements) {}

    const Real* at(std::size_t first, std::size_t count) {
        if (m_elements.type == (sizeof(Real) == 4 ? ElementType::Float32 : ElementType::Float64)) {
            return typed<Real>(m_elements) + first;
        }
        widen(m_elements.part(first, count), m_widened.data());
        return m_widened.data();
    }

private:
    Strip<Real, kShortStrip> m_widened;
    Elements m_elements;
};

inline long double integerAt(const Elements& elements, std::size_t index) {
    long double value = elements.bytes[index] == std::byte() ? 0 : 1;
    withIntegers(elements, [&](const auto* source) { value = static_cast<long double>(source[index]); });
    return value;
}

inline std::complex<long double> complexAt(const Elements& elements, std::size_t index) {
    std::array<double, 2> parts{};
    widen({partTypeOf(elements.type), elements.part(index, 1).bytes}, parts.data());
    return {parts[0], parts[1]};
}

bool isFinite(auto value) {
    return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

bool isNan(auto value) {
    return std::isnan(std::real(value)) || std::isnan(std::imag(value));
}

/// Calls `use(current, previous)` for each pair, as numbers that hold both exactly, until it returns false.
template <class Use>
bool forEachPair(const Elements& current, const Elements& previous, Use use) {
    bool going = true;
    if (!traits(current.type).isFloating() && !traits(previous.type).isFloating() &&
        std::max(traits(current.type).bits, traits(previous.type).bits) == 64) {
        for (std::size_t i = 0, size = current.size(); going && i < size; ++i) {
            going = use(integerAt(current, i), integerAt(previous, i));
        }
        return going;
    }
    if (traits(current.type).kind == ElementKind::Complex || traits(previous.type).kind == ElementKind::Complex) {
        for (std::size_t i = 0, size = current.size(); going && i < size; ++i) {
            going = use(complexAt(current, i), complexAt(previous, i));
        }
        return going;
    }
    RealStrips<double> nowStrips(current);
    RealStrips<double> beforeStrips(previous);
    for (std::size_t first = 0, all = current.size(); going && first < all; first += kShortStrip) {
        const std::size_t size = std::min(kShortStrip, all - first);
        const double* now = nowStrips.at(first, size);
        const double* before = beforeStrips.at(first, size);
        for (std::size_t i = 0; going && i < size; ++i) {
            going = use(now[i], before[i]);
        }
    }
    return going;
}

/// Calls `use` with a pointer to a strip that `loadPadded` takes for floats.
template <class Use>
HWY_INLINE auto withFloatStrip(const Elements& elements, Use use) {
    if (elements.type == ElementType::Float16) {
        return use(typed<hwy::float16_t>(elements));
    }
    if (elements.type == ElementType::BFloat16) {
        return use(typed<hwy::bfloat16_t>(elements));
    }
    RealStrips<float> strips(elements);
    return use(strips.at(0, elements.size()));
}

/// The same for two sides. The second is widened first unless it is of the first one's type.
template <class Use>
HWY_INLINE auto withFloatStrips(const Elements& a, const Elements& b, Use use) {
    return withFloatStrip(a, [&]<class T>(const T* first) HWY_ATTR {
        if constexpr (!std::is_same_v<T, float>) {
            if (a.type == b.type) {
                return use(first, typed<T>(b));
            }
        }
        RealStrips<float> second(b);
        return use(first, second.at(0, b.size()));
    });
}

/// Calls `step(x, y)` with vectors from the same places of `a` and `b`, in any order. Both are padded with zeros.
template <class D, class A, class B, class Step>
HWY_INLINE void forEachVectorPair(D d, const A* a, const B* b, std::size_t size, Step step) {
    std::size_t done = 0;
    if constexpr (std::is_same_v<A, B>) {
        for (; done + 2 * hn::Lanes(d) <= size; done += 2 * hn::Lanes(d)) {
            step(loadUnordered(d, a + done, 0), loadUnordered(d, b + done, 0));
            step(loadUnordered(d, a + done, 1), loadUnordered(d, b + done, 1));
        }
    }
    const std::size_t rest = size - done;
    forEachVector(d, rest, [&](std::size_t at, auto last) HWY_ATTR __attribute__((always_inline)) {
        step(loadPadded(d, a + done, at, rest, last), loadPadded(d, b + done, at, rest, last));
    });
}

} // namespace dumpscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
