#include "core/formats/cann/codes.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace dumpscope::cann {
namespace {

using Names = std::vector<std::string_view>;

const Names& typeNames(Numbering numbering) {
    static const Names kDump = split(
        "undefined float32 float16 int8 uint8 int16 uint16 int32 int64 uint32 uint64 bool float64 string dual_sub_int8 "
        "dual_sub_uint8 complex64 complex128 qint8 qint16 qint32 quint8 quint16 resource string_ref dual variant "
        "bfloat16 int4 uint1 int2 uint2 complex32 hifloat8 float8_e5m2 float8_e4m3fn float8_e8m0 float6_e3m2 "
        "float6_e2m3 float4_e2m1 float4_e1m2 hifloat4 hifloat4_scale",
        ' ');
    // GE orders the first thirteen differently, and has "undefined" at 28.
    static const Names kGe = [] {
        Names names =
            split("float32 float16 int8 int32 uint8 reserved int16 uint16 uint32 int64 uint64 float64 bool", ' ');
        names.insert(names.end(), kDump.begin() + std::ssize(names), kDump.end());
        names.insert(names.begin() + 28, "undefined");
        return names;
    }();
    return numbering == Numbering::Dump ? kDump : kGe;
}

const Names& formatNames() {
    static const Names kNames = split(
        "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0 FRACTAL_DECONV_TRANSPOSE "
        "FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN "
        "NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE "
        "HASHTABLE_LOOKUP_OUTPUT HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 "
        "FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL ND_RNN_BIAS "
        "FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 "
        "FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8",
        ' ');
    return kNames;
}

std::optional<int> positionIn(const Names& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

} // namespace

std::string typeName(std::int64_t code, Numbering numbering) {
    const Names& names = typeNames(numbering);
    return code >= 0 && code < std::ssize(names) ? std::string(names[code]) : fmt::format("type {}", code);
}

std::optional<int> dumpTypeCode(std::string_view name) {
    return positionIn(typeNames(Numbering::Dump), name);
}

std::string formatName(std::int64_t value) {
    const std::int64_t code = value & 0xFF;
    return code < std::ssize(formatNames()) ? std::string(formatNames()[code]) : fmt::format("format {}", code);
}

std::uint32_t groupsOf(std::int64_t formatValue) {
    return std::max(static_cast<std::uint32_t>(formatValue >> 8 & 0xFFFF), 1U);
}

std::optional<int> formatCode(std::string_view name) {
    return positionIn(formatNames(), name);
}

} // namespace dumpscope::cann
