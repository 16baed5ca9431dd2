#pragma once

#include "core/base/message.h"
#include "core/tensor/layout.h"
#include "core/tensor/tensor_spec.h"

#include <string>
#include <vector>

namespace dumpscope {

/// Why the logical view of a tensor is less than certain.
enum class LayoutUncertainty : std::uint8_t {
    None,
    /// Several axis orders fit. They cover the same elements, so the statistics are right.
    AxisOrderAssumed,
    /// These five leave padding in the statistics, if there is any.
    LogicalShapeUnknown,
    LogicalShapeMisfits,
    AxisOrderAmbiguous,
    LayoutUnconfirmed,
    RecordedWithPadding,
    /// These two are shown flat.
    ShapeUnknown,
    ShorterThanShape,
};

/// All that follows from a `TensorSpec`: the logical shape, and where each element lies.
class TensorForm {
public:
    explicit TensorForm(TensorSpec spec = {});

    const TensorSpec& spec() const { return m_spec; }
    ElementType type() const { return m_spec.type; }
    /// The type whose limits apply: the one before widening.
    ElementType originalType() const { return m_originalType; }
    std::string_view typeName() const;
    std::string_view formatName() const { return m_formatName; }

    /// The logical shape. Absent only where there are no values to show flat.
    const std::optional<Shape>& shape() const { return m_shape; }
    /// Absent unless the layout is a device's.
    const std::optional<Shape>& deviceShape() const { return m_deviceShape; }
    std::optional<std::int64_t> count() const { return m_count; }

    /// Typed, stored and not empty.
    bool hasElements() const { return type() != ElementType::Untyped && m_layout.count() > 0; }
    const Layout& layout() const { return m_layout; }

    /// For work that needs no order: the same elements in the simplest layout, each standing for `repeats` of them.
    const Layout& unorderedLayout() const { return m_unordered; }
    std::int64_t repeats() const { return m_repeats; }

    LayoutUncertainty uncertainty() const { return m_uncertainty; }
    bool mayIncludePadding() const;
    /// What a user must know before trusting the type, the shape or the statistics. Empty if all is certain.
    Message caveat() const;

private:
    void resolveValues();
    void resolvePlain(const Shape& stored);
    std::optional<Layout> resolveDevice();
    void showFlat(LayoutUncertainty uncertainty);
    void simplifyLayout();

    TensorSpec m_spec;
    ElementType m_originalType;
    std::string m_formatName;
    std::optional<Shape> m_shape;
    std::optional<std::int64_t> m_count;
    std::optional<Shape> m_deviceShape;
    Layout m_layout;
    Layout m_unordered;
    std::int64_t m_repeats = 1;
    LayoutUncertainty m_uncertainty = LayoutUncertainty::None;
};

/// The bytes that `count` elements take in a file.
std::uint64_t storedBytes(ElementType type, std::int64_t count);

/// Whether a payload of `size` bytes holds exactly `count` elements, or is the device's allocation for them.
bool sizeFits(std::uint64_t size, ElementType type, std::int64_t count);

/// "FRACTAL_Z" for "FracZ", "ND" for "DefaultFormat" or nothing.
std::string canonicalFormat(std::string_view format);
/// Row-major in the order of its letters, without padding.
bool isPlainFormat(std::string_view canonicalName);

} // namespace dumpscope
