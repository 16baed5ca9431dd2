#include "core/tensor/element_type.h"

#include "core/base/text.h"

#include <array>

namespace dumpscope {
namespace {

using enum ElementType;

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

std::optional<ElementType> parseElementType(std::string_view name) {
    const std::string lower = lowerCase(afterLast(name, '.'));
    std::string_view bare = lower;
    for (const std::string_view prefix : {"dt_", "knumbertype"}) {
        if (bare.starts_with(prefix)) {
            bare.remove_prefix(prefix.size());
        }
    }
    for (const ElementTraits& known : kElementTraits) {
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
