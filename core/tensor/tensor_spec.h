#pragma once

#include "core/tensor/element_type.h"
#include "core/tensor/shape.h"

#include <optional>
#include <string>

namespace dumpscope {

enum class TypeSource : std::uint8_t { Dump, Guess, User };

/// What a dump says about a tensor, unjudged. `TensorForm` works out what follows from it.
struct TensorSpec {
    /// How the elements are stored.
    ElementType type = ElementType::Untyped;
    /// The name to show where it is not that of `type`: the type before widening ("bfloat16"), a quantised type
    /// ("qint8") or one that cannot be decoded ("float4_e2m1").
    std::string typeName;
    TypeSource typeSource = TypeSource::Dump;
    bool bigEndian = false;
    /// PyTorch's lazy views: the stored values are still to be negated, or conjugated.
    bool negated = false;
    bool conjugated = false;

    /// As the dump spells it: "NC1HWC0", "FracZ", "DefaultFormat". Empty if it says nothing.
    std::string format;
    /// The stored shape. Absent if it was not recorded.
    std::optional<Shape> shape;
    /// In elements, one for each axis of `shape`. Empty for row-major order.
    Shape strides;
    /// The shape before the device layout was applied, and its axis order ("NHWC") if known.
    std::optional<Shape> logicalShape;
    std::string logicalFormat;
    /// Convolution groups of a FRACTAL_Z filter.
    std::uint32_t groups = 1;

    /// The bytes that the file holds for it, from its first element. Absent if there are only statistics.
    std::optional<std::uint64_t> size;

    /// Sets `type` and `typeName` from a producer's name for the type.
    void setType(std::string_view name);
    /// Notes the type that the elements had before they were widened to `type`, if `name` is another one.
    void setOriginalType(std::string_view name);

    std::uint64_t hash() const;
    bool operator==(const TensorSpec&) const = default;
};

} // namespace dumpscope
