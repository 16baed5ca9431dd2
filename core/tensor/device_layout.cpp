#include "core/tensor/device_layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>

namespace dumpscope {
namespace {

using enum DeviceFormat;

constexpr std::int64_t kMaxBlockEdge = 1024;
constexpr std::int64_t kMaxParts = 1 << 16;

bool isMatrix(DeviceFormat format) {
    return format == FractalNZ || format == FractalZZ;
}

bool hasDepth(DeviceFormat format) {
    return format == NDC1HWC0 || format == FractalZ3D || format == FractalZ3DTranspose;
}

bool allowsRank(DeviceFormat format, std::size_t rank) {
    switch (format) {
    case NC1HWC0:
        return rank == 5;
    case NDC1HWC0:
    case C1HWNCoC0:
        return rank == 6;
    default:
        return rank >= 4;
    }
}

/// A logical shape whose axes are known by letter. A letter that it lacks has the extent 1.
class NamedShape {
public:
    NamedShape(const Shape& shape, std::string_view axes) : m_shape(shape), m_axes(axes) {}

    std::int64_t operator[](char letter) const {
        const std::size_t axis = m_axes.find(letter);
        return axis == std::string_view::npos ? 1 : m_shape[axis];
    }

    Layout layout(const std::map<char, AxisMap>& maps, std::vector<Layout::Part> parts = {}) const {
        std::vector<AxisMap> axes;
        for (const char letter : m_axes) {
            axes.push_back(maps.contains(letter) ? maps.at(letter) : AxisMap());
        }
        return {m_shape, std::move(axes), std::move(parts)};
    }

    Layout::Part wholePart(std::int64_t base) const { return {wholeRegion(m_shape), base, Shape(m_shape.size())}; }

    /// Limits a part to `range` along one axis, and makes the first index of that range count as `first`.
    void narrow(Layout::Part& part, char letter, Range range, std::int64_t first) const {
        if (const std::size_t axis = m_axes.find(letter); axis != std::string_view::npos) {
            part.region[axis] = range;
            part.shift[axis] = first - range.begin;
        }
    }

private:
    const Shape& m_shape;
    std::string_view m_axes;
};

DeviceLayout activation(const NamedShape& s, std::int64_t c0, bool depth) {
    const std::int64_t c1 = divideUp(s['C'], c0);
    const std::int64_t plane = s['H'] * s['W'] * c0;
    return {s.layout({{'N', {s['D'] * c1 * plane}},
                      {'D', {c1 * plane}},
                      {'C', {1, c0, plane}},
                      {'H', {s['W'] * c0}},
                      {'W', {c0}}}),
            depth ? Shape{s['N'], s['D'], c1, s['H'], s['W'], c0} : Shape{s['N'], c1, s['H'], s['W'], c0}};
}

DeviceLayout matrix(const Shape& shape, std::string_view axes, BlockSize block, bool columnsOutermost) {
    const NamedShape s(shape, axes);
    const std::int64_t m1 = divideUp(s['M'], block.rows);
    const std::int64_t k1 = divideUp(s['K'], block.c0);
    const std::int64_t tile = block.rows * block.c0;

    Shape device(shape.begin(), shape.begin() + std::ranges::count(axes, 'B'));
    std::vector<AxisMap> maps;
    for (const std::int64_t stride : rowMajorStrides(device)) {
        maps.push_back({stride * m1 * k1 * tile});
    }
    const AxisMap rows = columnsOutermost ? AxisMap{block.c0} : AxisMap{block.c0, block.rows, k1 * tile};
    const AxisMap columns{1, block.c0, columnsOutermost ? m1 * tile : tile};
    for (const char letter : axes.substr(device.size())) {
        maps.push_back(letter == 'M' ? rows : columns);
    }
    device.insert(device.end(), {columnsOutermost ? k1 : m1, columnsOutermost ? m1 : k1, block.rows, block.c0});
    return {Layout(shape, std::move(maps)), std::move(device)};
}

/// With groups, several of them share one block, along its diagonal.
std::optional<DeviceLayout> filter(const NamedShape& s, BlockSize block, std::int64_t groups) {
    if (groups < 1 || groups > kMaxParts || s['N'] % groups != 0) {
        return std::nullopt;
    }
    const std::int64_t perGroup = s['N'] / groups;
    const std::int64_t packed =
        std::min(groups, std::lcm(block.c0 / std::gcd(s['C'], block.c0), block.rows / std::gcd(perGroup, block.rows)));
    const std::int64_t c1 = divideUp(packed * s['C'], block.c0);
    const std::int64_t n1 = divideUp(packed * perGroup, block.rows);
    const std::int64_t position = n1 * block.rows * block.c0;
    const std::int64_t plane = s['H'] * s['W'] * position;

    AxisMap channels{1, block.c0, plane};
    std::vector<Layout::Part> parts;
    for (std::int64_t group = 0; groups > 1 && group < groups; ++group) {
        const std::int64_t channel = group % packed * s['C'];
        Layout::Part part = s.wholePart(group / packed * s['D'] * c1 * plane);
        s.narrow(part, 'N', {group * perGroup, (group + 1) * perGroup}, group % packed * perGroup);
        if (s['C'] == 1) { // The shape may have no such axis.
            part.base += channels.offset(channel);
        } else {
            s.narrow(part, 'C', {0, s['C']}, channel);
        }
        parts.push_back(std::move(part));
    }
    return DeviceLayout{
        s.layout(
            {{'N', {block.c0}}, {'D', {c1 * plane}}, {'C', channels}, {'H', {s['W'] * position}}, {'W', {position}}},
            std::move(parts)),
        {divideUp(groups, packed) * s['D'] * c1 * s['H'] * s['W'], n1, block.rows, block.c0}};
}

/// Four channels of each kernel position lie side by side, so every position is a part of its own.
std::optional<DeviceLayout> smallChannelFilter(const NamedShape& s, BlockSize block) {
    constexpr std::int64_t kChannels = 4;
    if (s['C'] > kChannels || block.c0 % kChannels != 0 || s['H'] * s['W'] > kMaxParts) {
        return std::nullopt;
    }
    const std::int64_t n1 = divideUp(s['N'], block.rows);
    const AxisMap packed{1, block.c0, n1 * block.rows * block.c0};
    std::vector<Layout::Part> parts;
    for (std::int64_t h = 0; h < s['H']; ++h) {
        for (std::int64_t w = 0; w < s['W']; ++w) {
            parts.push_back(s.wholePart(packed.offset((h * s['W'] + w) * kChannels)));
            s.narrow(parts.back(), 'H', {h, h + 1}, 0);
            s.narrow(parts.back(), 'W', {w, w + 1}, 0);
        }
    }
    return DeviceLayout{s.layout({{'N', {block.c0}}, {'C', {1}}}, std::move(parts)),
                        {divideUp(kChannels * s['H'] * s['W'], block.c0), n1, block.rows, block.c0}};
}

/// Only the diagonal of each block holds values. The placement for N above 1 is unconfirmed.
std::optional<DeviceLayout> depthwiseFilter(const NamedShape& s, std::int64_t c0) {
    if (s['N'] != 1) {
        return std::nullopt;
    }
    const std::int64_t tile = c0 * c0;
    return DeviceLayout{s.layout({{'C', {c0 + 1, c0, s['H'] * s['W'] * tile}}, {'H', {s['W'] * tile}}, {'W', {tile}}}),
                        {divideUp(s['C'], c0), s['H'], s['W'], 1, c0, c0}};
}

/// The ways to keep `rank` letters of `order`: the compiler fills the other axes with 1s, in a way that varies.
void addPlacements(std::vector<std::string>& placements, std::string_view order, std::size_t rank) {
    for (unsigned kept = 0; kept < 1U << order.size(); ++kept) {
        std::string axes;
        for (std::size_t i = 0; i < order.size(); ++i) {
            if ((kept >> i & 1) != 0) {
                axes += order[i];
            }
        }
        if (axes.size() == rank && std::ranges::find(placements, axes) == placements.end()) {
            placements.push_back(std::move(axes));
        }
    }
}

} // namespace

std::optional<DeviceFormat> parseDeviceFormat(std::string_view name) {
    constexpr auto kNames = std::to_array<std::pair<std::string_view, DeviceFormat>>({
        {"NC1HWC0", NC1HWC0},
        {"NC1HWC0_C04", NC1HWC0},
        {"NDC1HWC0", NDC1HWC0},
        {"FRACTAL_NZ", FractalNZ},
        {"FRACTAL_ZZ", FractalZZ},
        {"FRACTAL_Z", FractalZ},
        {"FRACTAL_Z_3D", FractalZ3D},
        {"FRACTAL_Z_3D_TRANSPOSE", FractalZ3DTranspose},
        {"FRACTAL_Z_C04", FractalZC04},
        {"C1HWNCoC0", C1HWNCoC0},
    });
    for (const auto& [known, format] : kNames) {
        if (known == name) {
            return format;
        }
    }
    return name.starts_with("FRACTAL_NZ_C0_") ? std::optional(FractalNZ) : std::nullopt;
}

std::optional<BlockSize> blockSizeOf(DeviceFormat format, const Shape& deviceShape) {
    const std::size_t rank = deviceShape.size();
    if (!allowsRank(format, rank) || elementCount(deviceShape).value_or(0) == 0) {
        return std::nullopt;
    }
    const bool hasRows = format != NC1HWC0 && format != NDC1HWC0;
    const BlockSize block{hasRows ? deviceShape[rank - 2] : 16, deviceShape[rank - 1]};
    return std::max(block.rows, block.c0) <= kMaxBlockEdge ? std::optional(block) : std::nullopt;
}

std::optional<DeviceLayout> makeDeviceLayout(DeviceFormat format, const Shape& logicalShape, std::string_view axes,
                                             BlockSize block, std::int64_t groups) {
    // Padding can make a tensor as many times larger as a block has elements.
    if (elementCount(logicalShape).value_or(0) == 0 || *elementCount(logicalShape) > kMaxElements / 256) {
        return std::nullopt;
    }
    const NamedShape named(logicalShape, axes);
    switch (format) {
    case NC1HWC0:
    case NDC1HWC0:
        return activation(named, block.c0, format == NDC1HWC0);
    case FractalNZ:
    case FractalZZ:
        return matrix(logicalShape, axes, block, format == FractalNZ);
    case FractalZ:
    case FractalZ3D:
        return filter(named, block, groups);
    case FractalZ3DTranspose: {
        std::string exchanged(axes);
        for (char& letter : exchanged) {
            if (letter == 'N') {
                letter = 'C';
            } else if (letter == 'C') {
                letter = 'N';
            }
        }
        return groups == 1 ? filter({logicalShape, exchanged}, block, 1) : std::nullopt;
    }
    case FractalZC04:
        return smallChannelFilter(named, block);
    case C1HWNCoC0:
        return depthwiseFilter(named, block.c0);
    }
    return std::nullopt;
}

std::vector<std::string> candidateAxes(DeviceFormat format, std::size_t rank, std::string_view order) {
    if (isMatrix(format)) {
        if (rank == 1) {
            return {"K", "M"};
        }
        return {rank == 0 ? std::string() : std::string(rank - 2, 'B') + "MK"};
    }
    if (format == FractalZ && rank == 2 && order != "NCHW" && order != "NHWC") {
        return {"CN"};
    }
    const bool isFilter = format != NC1HWC0 && format != NDC1HWC0;
    std::vector<std::string_view> orders = hasDepth(format) ? std::vector<std::string_view>{"NCDHW", "NDHWC"}
                                                            : std::vector<std::string_view>{"NCHW", "NHWC"};
    if (std::ranges::is_permutation(order, orders.front())) {
        orders = {order};
    } else if (isFilter) {
        orders.emplace_back(hasDepth(format) ? "DHWCN" : "HWCN");
    }
    std::vector<std::string> placements;
    for (const std::string_view candidate : orders) {
        addPlacements(placements, candidate, rank);
    }
    return placements;
}

std::optional<DeviceLayout> unfoldWithPadding(DeviceFormat format, const Shape& deviceShape) {
    const std::optional<BlockSize> block = blockSizeOf(format, deviceShape);
    if (!block) {
        return std::nullopt;
    }
    const Shape& d = deviceShape;
    const std::size_t rank = d.size();
    if (format == NC1HWC0) {
        return makeDeviceLayout(format, {d[0], d[1] * d[4], d[2], d[3]}, "NCHW", *block);
    }
    if (format == NDC1HWC0) {
        return makeDeviceLayout(format, {d[0], d[2] * d[5], d[1], d[3], d[4]}, "NCDHW", *block);
    }
    if (format == C1HWNCoC0) {
        return makeDeviceLayout(format, {d[3], d[0] * d[5], d[1], d[2]}, "NCHW", *block);
    }
    if (isMatrix(format)) {
        Shape shape(d.begin(), d.end() - 4);
        shape.push_back(d[rank - (format == FractalNZ ? 3 : 4)] * block->rows);
        shape.push_back(d[rank - (format == FractalNZ ? 4 : 3)] * block->c0);
        return makeDeviceLayout(format, shape, candidateAxes(format, shape.size(), {}).front(), *block);
    }
    const std::int64_t filters = d[rank - 3] * block->rows;
    return makeDeviceLayout(FractalZ, {filters, *elementCount(d) / filters}, "NC", *block);
}

} // namespace dumpscope
