#pragma once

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

const ElementTraits& traits(ElementType type);
std::span<const ElementTraits> allElementTypes();

/// Takes the spelling of any producer, in any letter case: "float16", "fp16", "DT_FLOAT", "kNumberTypeFloat32",
/// "torch.bfloat16". Quantised types give the integer that stores them.
std::optional<ElementType> parseElementType(std::string_view name);

} // namespace dumpscope
