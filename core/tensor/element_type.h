#pragma once

#include <array>
#include <cfloat>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace dumpscope {

/// The encodings that can be decoded. Everything else is `Untyped`.
enum class ElementType : std::uint8_t {
    Untyped,
    Bool,
    UInt1,
    Int4,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float8E4M3,
    Float8E5M2,
    Float8E8M0,
    HiFloat8,
    Float16,
    BFloat16,
    Float32,
    Float64,
    Complex32,
    Complex64,
    Complex128,
};

enum class ElementKind : std::uint8_t { Untyped, Bool, Signed, Unsigned, Float, Complex };

struct ElementTraits {
    ElementType type;
    std::string_view name;
    ElementKind kind;
    int bits;
    /// For floats, and for the parts of a complex number: the largest finite and the smallest normal magnitude.
    double largest = 0;
    double smallestNormal = 0;

    /// The width in memory, where types narrower than a byte are unpacked to one.
    std::size_t bytes() const { return static_cast<std::size_t>(bits + 7) / 8; }
    bool isFloating() const { return kind == ElementKind::Float || kind == ElementKind::Complex; }
};

/// In the order of `ElementType`.
inline constexpr auto kElementTraits = std::to_array<ElementTraits>({
    {ElementType::Untyped, "bytes", ElementKind::Untyped, 8},
    {ElementType::Bool, "bool", ElementKind::Bool, 8},
    {ElementType::UInt1, "uint1", ElementKind::Bool, 1},
    {ElementType::Int4, "int4", ElementKind::Signed, 4},
    {ElementType::Int8, "int8", ElementKind::Signed, 8},
    {ElementType::UInt8, "uint8", ElementKind::Unsigned, 8},
    {ElementType::Int16, "int16", ElementKind::Signed, 16},
    {ElementType::UInt16, "uint16", ElementKind::Unsigned, 16},
    {ElementType::Int32, "int32", ElementKind::Signed, 32},
    {ElementType::UInt32, "uint32", ElementKind::Unsigned, 32},
    {ElementType::Int64, "int64", ElementKind::Signed, 64},
    {ElementType::UInt64, "uint64", ElementKind::Unsigned, 64},
    {ElementType::Float8E4M3, "float8_e4m3fn", ElementKind::Float, 8, 448, 0x1p-6},
    {ElementType::Float8E5M2, "float8_e5m2", ElementKind::Float, 8, 57344, 0x1p-14},
    {ElementType::Float8E8M0, "float8_e8m0", ElementKind::Float, 8, 0x1p127, 0x1p-127},
    {ElementType::HiFloat8, "hifloat8", ElementKind::Float, 8, 32768, 0x1p-15},
    {ElementType::Float16, "float16", ElementKind::Float, 16, 65504, 0x1p-14},
    {ElementType::BFloat16, "bfloat16", ElementKind::Float, 16, 0x1.FEp127, FLT_MIN},
    {ElementType::Float32, "float32", ElementKind::Float, 32, FLT_MAX, FLT_MIN},
    {ElementType::Float64, "float64", ElementKind::Float, 64, DBL_MAX, DBL_MIN},
    {ElementType::Complex32, "complex32", ElementKind::Complex, 32, 65504, 0x1p-14},
    {ElementType::Complex64, "complex64", ElementKind::Complex, 64, FLT_MAX, FLT_MIN},
    {ElementType::Complex128, "complex128", ElementKind::Complex, 128, DBL_MAX, DBL_MIN},
});

inline const ElementTraits& traits(ElementType type) {
    return kElementTraits[static_cast<std::size_t>(type)];
}

inline std::span<const ElementTraits> allElementTypes() {
    return kElementTraits;
}

/// Takes the spelling of any producer, in any letter case: "float16", "fp16", "DT_FLOAT", "kNumberTypeFloat32",
/// "torch.bfloat16". Quantised types give the integer that stores them.
std::optional<ElementType> parseElementType(std::string_view name);

} // namespace dumpscope
