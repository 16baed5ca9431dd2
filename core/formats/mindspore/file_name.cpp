#include "core/formats/mindspore/file_name.h"

#include "core/base/text.h"
#include "core/ops/names.h"
#include "core/tensor/device_layout.h"
#include "core/tensor/tensor_form.h"

#include <algorithm>
#include <array>
#include <utility>

namespace dumpscope::mindspore {
namespace {

std::optional<Direction> directionOf(std::string_view word) {
    if (word == "input") {
        return Direction::Input;
    }
    if (word == "output") {
        return Direction::Output;
    }
    return std::nullopt;
}

bool isExtents(std::string_view field) {
    return !field.empty() && field.find_first_not_of("0123456789x_") == std::string_view::npos;
}

std::optional<Shape> extentsOf(std::string_view field) {
    std::string text(field);
    std::ranges::replace(text, '_', 'x');
    return parseShape(text);
}

/// The last axes of every device layout are whole blocks.
bool endsInBlocks(const Shape& shape, bool twoAxes) {
    const auto isBlock = [](std::int64_t extent) {
        return extent >= 2 && extent <= 256 && (extent & (extent - 1)) == 0;
    };
    return shape.size() >= 4 && isBlock(shape.back()) &&
           (!twoAxes || shape[shape.size() - 2] == 16 || shape[shape.size() - 2] == 32);
}

bool mayHideDeviceLayout(const TensorFileName& name, const Shape& shape) {
    const bool isPlainConversion = name.format.empty() && name.shape.empty() && name.op.hasDeviceTime;
    return isPlainConversion && endsInBlocks(shape, shape.size() == 4) && shape.back() >= 8;
}

/// With a device format in the name, the shape is the device's; or MindSpore 1.8 failed to convert the tensor, and
/// wrote the logical shape before the device's bytes.
bool isDeviceShape(DeviceFormat format, const TensorSpec& spec) {
    const bool twoAxes = format != DeviceFormat::NC1HWC0 && format != DeviceFormat::NDC1HWC0;
    return blockSizeOf(format, *spec.shape) && endsInBlocks(*spec.shape, twoAxes) &&
           sizeFits(*spec.size, spec.type, *elementCount(*spec.shape));
}

/// The vendor's converter widens the types that NumPy lacks, but names them as they were.
void takeWidthFromSize(TensorSpec& spec) {
    const auto count = static_cast<std::uint64_t>(elementCount(*spec.shape).value_or(0));
    const ElementTraits& named = traits(spec.type);
    const bool isInNumPy = named.bits >= 8 && (named.kind != ElementKind::Float || spec.type == ElementType::Float16);
    if (isInNumPy || count == 0 || *spec.size == storedBytes(spec.type, *elementCount(*spec.shape))) {
        return;
    }
    using enum ElementType;
    for (const ElementType wide : {UInt8, Int8, Float16, Float32, Float64}) {
        const bool isOfKind = traits(wide).kind == named.kind || (wide == UInt8 && spec.type == UInt1);
        if (isOfKind && traits(wide).bits > named.bits && *spec.size == count * traits(wide).bytes()) {
            spec.type = wide;
            return;
        }
    }
}

} // namespace

std::optional<TensorFileName> parseTensorFileName(std::string_view stem) {
    constexpr std::size_t kMostFieldsAfterSlot = 3;
    std::array<std::string_view, kMostFieldsAfterSlot + 1> after;
    for (std::size_t count = 0; count < after.size() && stem.find('.') != std::string_view::npos; ++count) {
        after[count] = takeLast(stem, '.');
        const auto slot = parseNumber<std::uint32_t>(after[count]);
        std::string_view before = stem;
        const auto io = slot ? directionOf(takeLast(before, '.')) : std::nullopt;
        if (const auto op = io ? cann::parseFileName(before) : std::nullopt) {
            TensorFileName name{.op = *op, .io = *io, .slot = *slot};
            for (const std::string_view field : std::span(after).first(count)) {
                if (isExtents(field)) {
                    name.shape = field;
                } else if (count > 1 && parseElementType(field)) {
                    name.typeName = field;
                } else {
                    name.format = field;
                }
            }
            return name;
        }
    }
    return std::nullopt;
}

std::optional<TensorFileName> parseOldFileName(std::string_view stem) {
    constexpr std::string_view kShape = "_shape_";
    const std::size_t mark = stem.rfind(kShape);
    if (mark == std::string_view::npos) {
        return std::nullopt;
    }
    std::string_view before = stem.substr(0, mark);
    const auto slot = parseNumber<std::uint32_t>(takeLast(before, '_'));
    const auto io = directionOf(takeLast(before, '_'));
    const std::string_view rest = stem.substr(mark + kShape.size());
    const std::size_t type = rest.find_first_not_of("0123456789_");
    const std::size_t format = rest.find('_', type);
    if (!slot || !io || type == 0 || format == std::string_view::npos) {
        return std::nullopt;
    }
    return TensorFileName{.op = {.name = before},
                          .io = *io,
                          .slot = *slot,
                          .format = rest.substr(format + 1),
                          .typeName = rest.substr(type, format - type),
                          .shape = rest.substr(0, type - 1)};
}

std::pair<std::string, std::string> oldOperatorName(std::string_view spelled) {
    std::string name = withSlashes(spelled);
    const std::string_view leaf = afterLast(name, '/');
    const std::size_t number = leaf.rfind("-op");
    const bool isKernel = number != std::string_view::npos && isDigits(leaf.substr(number + 3));
    std::string type(isKernel ? leaf.substr(0, number) : "Parameter");
    return {std::move(name), std::move(type)};
}

TensorSpec rawSpec(const TensorFileName& name, std::uint64_t size) {
    TensorSpec spec{.shape = extentsOf(name.shape), .size = size};
    spec.setType(name.typeName);
    if (spec.shape == Shape{0} && size > 0) {
        spec.shape = Shape();
    }
    if (!name.op.hasDeviceTime || !spec.shape) {
        completeSpec(name, spec);
        return spec;
    }
    // The converter's name counts the stored elements, with any padding. It is never the logical shape.
    takeWidthFromSize(spec);
    spec.setOriginalType(name.typeName);
    spec.format = name.format;
    return spec;
}

void completeSpec(const TensorFileName& name, TensorSpec& spec) {
    spec.format = name.format;
    if (const auto named = parseElementType(name.typeName);
        named && spec.type == ElementType::Untyped && traits(*named).bits == 8) {
        spec.setType(name.typeName); // NumPy stores the 8-bit floats as plain bytes.
    } else if (named) {
        spec.setOriginalType(name.typeName);
    }
    if (!spec.shape || !elementCount(*spec.shape) || !spec.strides.empty()) {
        return;
    }
    if (const auto format = parseDeviceFormat(canonicalFormat(name.format)); format && !isDeviceShape(*format, spec)) {
        spec.logicalShape = std::exchange(spec.shape, std::nullopt);
    } else if (mayHideDeviceLayout(name, *spec.shape)) {
        spec.format = "unknown"; // A plain conversion keeps the device's layout, and does not name it.
    }
}

} // namespace dumpscope::mindspore
