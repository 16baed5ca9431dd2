#pragma once

#include "core/catalog/catalog.h"
#include "core/source/element_reader.h"
#include "core/verify/unchecked.h"

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace dumpscope {

/// All elements of an operand in row-major order. Copies share them.
class Values {
public:
    explicit Values(std::vector<double> values = {})
        : m_values(std::make_shared<const std::vector<double>>(std::move(values))) {}

    double operator[](std::int64_t position) const { return (*m_values)[static_cast<std::size_t>(position)]; }
    std::span<const double> all() const { return *m_values; }
    std::int64_t size() const { return std::ssize(*m_values); }

private:
    std::shared_ptr<const std::vector<double>> m_values;
};

/// What the operands of one call share.
struct OperandReading {
    /// Applied to each floating-point input, for a kernel that narrows its inputs first. May be null.
    double (*narrow)(double) = nullptr;
    std::atomic<bool> hasFailed = false;
    ElementReader reader;
};

/// A tensor of a call, or a number in the place of one. Cheap to copy, and for any thread.
///
/// Reading never fails: it gives zeros instead, and the call then counts as unreadable.
class Operand {
public:
    Operand(double number = 0);
    /// The tensor has a shape, and either values or no elements.
    Operand(const TensorView& tensor, std::shared_ptr<OperandReading> reading);

    /// Nothing for a number.
    const std::optional<TensorView>& tensor() const { return m_tensor; }
    /// Before any widening by the dump. `Float64` for a number.
    ElementType type() const;
    const Shape& shape() const { return m_shape; }
    std::int64_t rank() const { return std::ssize(m_shape); }
    std::int64_t count() const { return m_count; }

    /// A negative axis counts from the end. 1 for an axis that it does not have.
    std::int64_t extent(std::int64_t axis) const;

    /// The elements from a row-major position on, as a tensor of this shape.
    Checkable<Operand> part(std::int64_t first, Shape shape) const;
    Checkable<Operand> reshaped(Shape shape) const;

    /// Row-major positions, which must lie within it.
    std::vector<double> read(Range positions) const;
    /// For work that needs speed more than precision.
    std::vector<float> readFloats(Range positions) const;
    /// Either of these, into a vector that is used again and again.
    template <class Real>
    void readInto(Range positions, std::vector<Real>& values) const;
    /// Positions in `shape`, to which it must broadcast.
    std::vector<double> readBroadcast(const Shape& shape, Range positions) const;
    /// Any row-major positions within it, in any order.
    std::vector<double> gather(std::span<const std::int64_t> positions) const;

    /// Refuses more than `kMaxLoaded` elements.
    Checkable<Values> load() const;
    static constexpr std::int64_t kMaxLoaded = std::int64_t{1} << 24;

private:
    std::optional<TensorView> m_tensor;
    std::shared_ptr<OperandReading> m_reading;
    double m_number = 0;
    Shape m_shape;
    std::int64_t m_first = 0;
    std::int64_t m_count = 1;
};

bool broadcastsTo(const Shape& from, const Shape& to);

/// For each axis of `to`, how far a step along it moves in a row-major tensor of the shape `from`.
Shape broadcastStrides(const Shape& from, const Shape& to);

/// For each of these row-major positions in `shape`, the sum of its indices times `strides`.
std::vector<std::int64_t> stridedOffsets(const Shape& shape, const Shape& strides, Range positions);

/// The product of the extents of the axes from `begin` up to `end`.
std::int64_t extentOfAxes(const Shape& shape, std::int64_t begin, std::int64_t end);

/// Counts a negative axis from the end.
Checkable<std::int64_t> resolveAxis(std::int64_t axis, std::int64_t rank);

/// Nothing for a fraction, and for what is too large to count or address anything.
std::optional<std::int64_t> asInteger(double value);

} // namespace dumpscope
