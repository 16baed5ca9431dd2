#include "core/formats/numpy/npy.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/tensor/tensor_form.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dumpscope::numpy {
namespace {

using enum ElementType;

constexpr std::string_view kMagic = "\x93NUMPY";

constexpr auto kCodes = std::to_array<std::pair<std::string_view, ElementType>>({
    {"f2", Float16},
    {"f4", Float32},
    {"f8", Float64},
    {"b1", Bool},
    {"i1", Int8},
    {"i2", Int16},
    {"i4", Int32},
    {"i8", Int64},
    {"u1", UInt8},
    {"u2", UInt16},
    {"u4", UInt32},
    {"u8", UInt64},
    {"c8", Complex64},
    {"c16", Complex128},
});

/// What MindSpore and ml_dtypes write for the type that NumPy lacks.
constexpr auto kBFloat16Codes = std::to_array<std::string_view>({"h2", "E2", "V2"});

/// The text from the value of `key` to the end of the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.rfind(key));
    return colon == std::string_view::npos ? std::string_view() : trimmed(header.substr(colon + 1));
}

void setType(TensorSpec& spec, std::string_view description) {
    if (description.starts_with('[')) {
        spec.typeName = "structured";
        return;
    }
    std::string_view code = description.substr(1, description.find(description.front(), 1) - 1);
    const bool bigEndian = code.starts_with('>');
    code.remove_prefix(std::min(code.find_first_not_of("<>|="), code.size()));
    if (const auto* known = std::ranges::find(kCodes, code, &decltype(kCodes)::value_type::first);
        known != kCodes.end()) {
        spec.type = known->second;
    } else if (std::ranges::count(kBFloat16Codes, code) > 0) {
        spec.type = BFloat16;
    } else {
        spec.typeName = fmt::format("NumPy {}", code.substr(0, 16));
    }
    spec.bigEndian = bigEndian && traits(spec.type).bits > 8;
}

Result<TensorSpec> parseDictionary(std::string_view header) {
    header = trimmed(header); // Half of it is padding, which each search would go through.
    const std::string_view description = valueOf(header, "descr");
    const std::string_view order = valueOf(header, "fortran_order");
    const std::string_view tuple = valueOf(header, "shape");
    std::string extents(tuple.substr(0, tuple.find(')') + 1));
    std::erase(extents, 'L'); // Python 2 marks long integers.
    TensorSpec spec{.shape = parseShape(extents)};
    if (description.empty() || !spec.shape || !(order.starts_with("True") || order.starts_with("False"))) {
        return fail(Message("the .npy header is damaged: it lacks a type, an order or a shape"));
    }
    if (!elementCount(*spec.shape)) {
        return fail(Message("the shape is negative or past the limit of {} axes and 2^48 elements", kMaxRank));
    }
    setType(spec, description);
    if (order.starts_with("True") && spec.shape->size() > 1) {
        spec.strides = rowMajorStrides({spec.shape->rbegin(), spec.shape->rend()});
        std::ranges::reverse(spec.strides);
    }
    return spec;
}

} // namespace

bool startsLikeNpy(Bytes head) {
    return asText(head).starts_with(kMagic);
}

Result<StoredArray> readNpyHeader(const File& file) {
    constexpr std::uint64_t kLongestPrefix = 12;
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes prefix, file.view(0, kLongestPrefix, scratch));
    if (!startsLikeNpy(prefix)) {
        return file.fail(Message("not a .npy file: it does not begin with NumPy's signature"));
    }
    const auto version = load<std::uint8_t>(prefix, 6);
    if (version < 1 || version > 3) {
        return file.fail(Message(".npy version {} is unknown", version));
    }
    const std::uint64_t start = version == 1 ? 10 : 12;
    const std::uint64_t length = version == 1 ? load<std::uint16_t>(prefix, 8) : load<std::uint32_t>(prefix, 8);
    if (length > kMaxHeaderSize) {
        return file.fail(Message("the header claims {}; the limit is {}", sizeText(length), sizeText(kMaxHeaderSize)));
    }
    ASSIGN_OR_RETURN(const Bytes header, file.view(start, length, scratch));
    Result<TensorSpec> spec = parseDictionary(asText(header));
    if (!spec) {
        return file.fail(spec.error().message);
    }
    spec->size = file.size() - start - length;
    if (const std::uint64_t needed = storedBytes(spec->type, *elementCount(*spec->shape));
        spec->type != Untyped && *spec->size < needed) {
        return file.fail(Message("the file is cut off: {} {} needs {} bytes, and {} are there", shapeText(*spec->shape),
                                 traits(spec->type).name, needed, *spec->size));
    }
    return StoredArray{std::move(*spec), start + length};
}

std::optional<std::string> npyHeader(ElementType type, const Shape& shape) {
    const auto* code = std::ranges::find(kCodes, type, &decltype(kCodes)::value_type::second);
    if (code == kCodes.end()) {
        return std::nullopt;
    }
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   traits(type).bits == 8 ? '|' : '<', code->first, fmt::join(shape, ", "),
                                   shape.size() == 1 ? "," : "");
    text.resize(static_cast<std::size_t>(divideUp(std::ssize(text) + 11, 64) * 64 - 11), ' ');
    text += '\n';
    return std::string(kMagic) + '\x01' + '\0' + static_cast<char>(text.size()) + static_cast<char>(text.size() >> 8) +
           text;
}

} // namespace dumpscope::numpy
