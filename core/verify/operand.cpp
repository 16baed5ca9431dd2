#include "core/verify/operand.h"

#include "core/tensor/kernels/kernels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dumpscope {
namespace {

template <class Real>
void widenTo(const Elements& elements, Real* values) {
    if (std::is_same_v<Real, double> || fitsFloat(elements.type)) {
        widen(elements, values);
        return;
    }
    std::vector<double> wide(elements.size());
    widen(elements, wide.data());
    std::ranges::transform(wide, values, [](double value) { return static_cast<Real>(value); });
}

} // namespace

Operand::Operand(double number) : m_number(number) {}

Operand::Operand(const TensorView& tensor, std::shared_ptr<OperandReading> reading)
    : m_tensor(tensor), m_reading(std::move(reading)), m_shape(*tensor.form().shape()),
      m_count(elementCount(m_shape).value_or(0)) {}

ElementType Operand::type() const {
    return m_tensor ? m_tensor->form().originalType() : ElementType::Float64;
}

std::int64_t Operand::extent(std::int64_t axis) const {
    const Checkable<std::int64_t> resolved = resolveAxis(axis, rank());
    return resolved && rank() > 0 ? m_shape[static_cast<std::size_t>(*resolved)] : 1;
}

Checkable<Operand> Operand::part(std::int64_t first, Shape shape) const {
    const std::optional<std::int64_t> count = elementCount(shape);
    RETURN_IF_ERROR(requireShapes(count && first >= 0 && *count <= m_count - first));
    Operand result = *this;
    result.m_first += first;
    result.m_count = *count;
    result.m_shape = std::move(shape);
    return result;
}

Checkable<Operand> Operand::reshaped(Shape shape) const {
    RETURN_IF_ERROR(requireShapes(elementCount(shape) == m_count));
    return part(0, std::move(shape));
}

template <class Real>
void Operand::readInto(Range positions, std::vector<Real>& values) const {
    values.resize(static_cast<std::size_t>(positions.size()));
    if (!m_tensor || values.empty()) {
        std::ranges::fill(values, static_cast<Real>(m_number));
        return;
    }
    std::size_t filled = 0;
    const auto append = [&](const Elements& piece) {
        if (filled + piece.size() <= values.size()) {
            widenTo(piece, &values[filled]);
        }
        filled += piece.size();
    };
    const Result<> outcome =
        m_reading->reader.visit(*m_tensor, {m_first + positions.begin, m_first + positions.end}, append);
    if (!outcome || filled != values.size()) {
        if (!m_reading->hasFailed.exchange(true) && !outcome && !outcome.error().cancelled) {
            m_tensor->setUnreadable(outcome.error());
        }
        std::ranges::fill(values, Real{0});
        return;
    }
    const bool isWideInput =
        m_tensor->io() == Direction::Input && traits(type()).isFloating() && traits(type()).bits > 16;
    if (m_reading->narrow != nullptr && isWideInput) {
        for (Real& value : values) {
            value = static_cast<Real>(m_reading->narrow(value));
        }
    }
}

template void Operand::readInto(Range, std::vector<float>&) const;
template void Operand::readInto(Range, std::vector<double>&) const;

std::vector<double> Operand::read(Range positions) const {
    std::vector<double> values;
    readInto(positions, values);
    return values;
}

std::vector<float> Operand::readFloats(Range positions) const {
    std::vector<float> values;
    readInto(positions, values);
    return values;
}

std::vector<double> Operand::readBroadcast(const Shape& shape, Range positions) const {
    if (m_count == elementCount(shape) || positions.size() == 0) {
        return read(positions);
    }
    if (m_count == 1) {
        return std::vector(static_cast<std::size_t>(positions.size()), read({0, 1}).front());
    }
    const std::vector<std::int64_t> offsets = stridedOffsets(shape, broadcastStrides(m_shape, shape), positions);
    return gather(offsets);
}

std::vector<double> Operand::gather(std::span<const std::int64_t> positions) const {
    // Reading this many elements takes about as long as one more read.
    constexpr std::int64_t kLongestGap = 8192;
    constexpr std::int64_t kLongestRead = std::int64_t{1} << 18;
    std::vector<double> values(positions.size());
    if (positions.empty()) {
        return values;
    }
    if (const auto [low, high] = std::ranges::minmax(positions); high - low < std::ssize(positions) + 4 * kLongestGap) {
        const std::vector<double> span = read({low, high + 1});
        std::ranges::transform(positions, values.begin(),
                               [&span, first = low](std::int64_t at) { return span[at - first]; });
        return values;
    }
    std::vector<std::size_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return positions[i]; });
    for (std::size_t next = 0; next < order.size();) {
        Range run{positions[order[next]], positions[order[next]] + 1};
        std::size_t end = next;
        for (; end < order.size() && positions[order[end]] < run.end + kLongestGap && run.size() < kLongestRead;
             ++end) {
            run.end = positions[order[end]] + 1;
        }
        const std::vector<double> span = read(run);
        for (; next < end; ++next) {
            values[order[next]] = span[positions[order[next]] - run.begin];
        }
    }
    return values;
}

Checkable<Values> Operand::load() const {
    if (m_count > kMaxLoaded) {
        return unchecked(UncheckedReason::TooLarge);
    }
    return Values(read({0, m_count}));
}

bool broadcastsTo(const Shape& from, const Shape& to) {
    return from.size() <= to.size() &&
           std::equal(from.rbegin(), from.rend(), to.rbegin(),
                      [](std::int64_t source, std::int64_t target) { return source == 1 || source == target; });
}

Shape broadcastStrides(const Shape& from, const Shape& to) {
    Shape strides(to.size());
    std::int64_t stride = 1;
    for (std::size_t back = 1; back <= from.size(); ++back) {
        const std::int64_t extent = from[from.size() - back];
        strides[to.size() - back] = extent == 1 ? 0 : stride;
        stride *= extent;
    }
    return strides;
}

std::vector<std::int64_t> stridedOffsets(const Shape& shape, const Shape& strides, Range positions) {
    std::vector<std::int64_t> offsets(static_cast<std::size_t>(positions.size()));
    if (offsets.empty()) {
        return offsets;
    }
    Shape index = indexAt(shape, positions.begin);
    std::int64_t offset = std::inner_product(index.begin(), index.end(), strides.begin(), std::int64_t{0});
    for (std::int64_t& target : offsets) {
        target = offset;
        for (std::size_t axis = shape.size(); axis-- > 0;) {
            offset += strides[axis];
            if (++index[axis] < shape[axis]) {
                break;
            }
            offset -= shape[axis] * strides[axis];
            index[axis] = 0;
        }
    }
    return offsets;
}

std::int64_t extentOfAxes(const Shape& shape, std::int64_t begin, std::int64_t end) {
    end = std::clamp<std::int64_t>(end, 0, std::ssize(shape));
    begin = std::clamp<std::int64_t>(begin, 0, end);
    return elementCount(Shape(shape.begin() + begin, shape.begin() + end)).value_or(0);
}

Checkable<std::int64_t> resolveAxis(std::int64_t axis, std::int64_t rank) {
    // A scalar takes the axes of a vector.
    const std::int64_t axes = std::max<std::int64_t>(rank, 1);
    RETURN_IF_ERROR(requireShapes(axis >= -axes && axis < axes));
    return axis < 0 ? axis + axes : axis;
}

std::optional<std::int64_t> asInteger(double value) {
    if (std::abs(value) > 0x1p62 || value != std::trunc(value)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(value);
}

} // namespace dumpscope
