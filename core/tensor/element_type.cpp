#include "core/tensor/element_type.h"

#include "core/base/text.h"

#include <array>
#include <cfloat>

namespace dumpscope {
namespace {

using enum ElementType;
using Kind = ElementKind;

constexpr auto kTraits = std::to_array<ElementTraits>({
    {Untyped, "bytes", Kind::Untyped, 8},
    {Bool, "bool", Kind::Bool, 8},
    {UInt1, "uint1", Kind::Bool, 1},
    {Int4, "int4", Kind::Signed, 4},
    {Int8, "int8", Kind::Signed, 8},
    {UInt8, "uint8", Kind::Unsigned, 8},
    {Int16, "int16", Kind::Signed, 16},
    {UInt16, "uint16", Kind::Unsigned, 16},
    {Int32, "int32", Kind::Signed, 32},
    {UInt32, "uint32", Kind::Unsigned, 32},
    {Int64, "int64", Kind::Signed, 64},
    {UInt64, "uint64", Kind::Unsigned, 64},
    {Float8E4M3, "float8_e4m3fn", Kind::Float, 8, 448, 0x1p-6},
    {Float8E5M2, "float8_e5m2", Kind::Float, 8, 57344, 0x1p-14},
    {Float8E8M0, "float8_e8m0", Kind::Float, 8, 0x1p127, 0x1p-127},
    {HiFloat8, "hifloat8", Kind::Float, 8, 32768, 0x1p-15},
    {Float16, "float16", Kind::Float, 16, 65504, 0x1p-14},
    {BFloat16, "bfloat16", Kind::Float, 16, 0x1.FEp127, FLT_MIN},
    {Float32, "float32", Kind::Float, 32, FLT_MAX, FLT_MIN},
    {Float64, "float64", Kind::Float, 64, DBL_MAX, DBL_MIN},
    {Complex32, "complex32", Kind::Complex, 32, 65504, 0x1p-14},
    {Complex64, "complex64", Kind::Complex, 64, FLT_MAX, FLT_MIN},
    {Complex128, "complex128", Kind::Complex, 128, DBL_MAX, DBL_MIN},
});

constexpr auto kOtherSpellings = std::to_array<std::pair<std::string_view, ElementType>>({
    {"float", Float32},
    {"fp32", Float32},
    {"half", Float16},
    {"fp16", Float16},
    {"bf16", BFloat16},
    {"double", Float64},
    {"fp64", Float64},
    {"bool_", Bool},
    {"qint4x2", Int4},
    {"qint8", Int8},
    {"quint8", UInt8},
    {"qint16", Int16},
    {"quint16", UInt16},
    {"qint32", Int32},
    {"dual_sub_int8", Int8},
    {"dual_sub_uint8", UInt8},
    {"float8e4m3fn", Float8E4M3},
    {"float8e5m2", Float8E5M2},
    {"float8_e8m0fnu", Float8E8M0},
});

} // namespace

const ElementTraits& traits(ElementType type) {
    return kTraits[static_cast<std::size_t>(type)];
}

std::span<const ElementTraits> allElementTypes() {
    return kTraits;
}

std::optional<ElementType> parseElementType(std::string_view name) {
    const std::string lower = lowerCase(afterLast(name, '.'));
    std::string_view bare = lower;
    for (const std::string_view prefix : {"dt_", "knumbertype"}) {
        if (bare.starts_with(prefix)) {
            bare.remove_prefix(prefix.size());
        }
    }
    for (const ElementTraits& known : kTraits) {
        if (known.name == bare) {
            return known.type;
        }
    }
    for (const auto& [spelling, type] : kOtherSpellings) {
        if (spelling == bare) {
            return type;
        }
    }
    return std::nullopt;
}

} // namespace dumpscope
