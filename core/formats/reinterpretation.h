#pragma once

#include "core/base/error.h"
#include "core/catalog/records.h"

namespace dumpscope {

/// The user's word on the type, shape and layout of entries whose dump does not give them.
/// Written `[OPERATOR[:IO:SLOT]=]TYPE[,SHAPE[,LAYOUT]]`, such as `exception_info.11.2:input:1=bfloat16,40x64x128`.
struct Reinterpretation {
    /// A glob.
    std::string op = "*";
    std::optional<std::pair<Direction, std::uint32_t>> port;
    ElementType type = ElementType::Untyped;
    /// The logical shape.
    std::optional<Shape> shape;
    std::string format;

    static Result<Reinterpretation> parse(std::string_view text);
    std::string text() const;

    bool addresses(std::string_view opName, Direction io, std::uint32_t slot) const;

    /// Only untyped and guessed entries are matched. Tiling data and raw memory must be named by their port.
    bool matches(std::string_view opName, const TensorEntry& tensor) const;

    /// Fails, and changes nothing, if the entry's bytes do not fit.
    Result<> applyTo(TensorSpec& spec) const;
};

/// Applies the last of `wishes` that matches, if any does. An error names the port.
Result<> reinterpret(std::span<const Reinterpretation> wishes, std::string_view opName, TensorEntry& tensor);

inline bool isOpenToReinterpretation(const TensorSpec& spec) {
    return spec.type == ElementType::Untyped || spec.typeSource != TypeSource::Dump;
}

} // namespace dumpscope
