#pragma once

#include "core/tensor/layout.h"

#include <optional>
#include <string_view>

// The blocked layouts of Ascend devices.
namespace dumpscope {

enum class DeviceFormat : std::uint8_t {
    NC1HWC0,
    NDC1HWC0,
    FractalNZ,
    FractalZZ,
    FractalZ,
    FractalZ3D,
    FractalZ3DTranspose,
    FractalZC04,
    C1HWNCoC0,
};

/// Nothing for a plain format, and for one whose placement of elements is unconfirmed.
std::optional<DeviceFormat> parseDeviceFormat(std::string_view name);

/// The last two extents of a device shape. They depend on the chip and the operator as well as on the type.
struct BlockSize {
    std::int64_t rows = 16;
    std::int64_t c0 = 16;
};

/// Nothing if `deviceShape` cannot be a shape of this format.
std::optional<BlockSize> blockSizeOf(DeviceFormat format, const Shape& deviceShape);

struct DeviceLayout {
    Layout layout;
    Shape deviceShape;
};

/// `axes` has a letter for each logical axis: N, C, D, H or W; for the matrix formats, M, K, or B for a batch axis.
/// Nothing if the format cannot hold such a tensor.
std::optional<DeviceLayout> makeDeviceLayout(DeviceFormat format, const Shape& logicalShape, std::string_view axes,
                                             BlockSize block, std::int64_t groups = 1);

/// Every `axes` that a tensor of this rank may have, the most usual first. `order` is "NHWC" or the like, or empty.
std::vector<std::string> candidateAxes(DeviceFormat format, std::size_t rank, std::string_view order);

/// The tensor in logical order with its padding left in, for when the logical shape is unknown.
std::optional<DeviceLayout> unfoldWithPadding(DeviceFormat format, const Shape& deviceShape);

} // namespace dumpscope
