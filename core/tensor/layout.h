#pragma once

#include "core/tensor/shape.h"

#include <span>
#include <vector>

namespace dumpscope {

/// The indices from `begin` up to, but without, `end`.
struct Range {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    std::int64_t size() const { return end - begin; }
    bool operator==(const Range&) const = default;
};

/// A rectangular part of a tensor: one range for each logical axis.
using Region = std::vector<Range>;

Region wholeRegion(const Shape& shape);
std::int64_t elementCount(const Region& region);

/// Cuts `region` into consecutive pieces of its row-major order, each of at most `limit` elements.
std::vector<Region> splitInLogicalOrder(const Region& region, std::int64_t limit);

/// Regions that hold the elements with these row-major positions, in order.
std::vector<Region> regionsOfRange(const Shape& shape, Range positions);

/// The index of the element at a row-major position.
Shape indexAt(const Shape& shape, std::int64_t position);
/// The same for a position counted within a region.
Shape indexIn(const Region& region, std::int64_t position);

/// How an index along one logical axis moves through storage. A blocked axis jumps after every `block` indices.
struct AxisMap {
    std::int64_t stride = 0;
    std::int64_t block = 0;
    std::int64_t blockStride = 0;

    std::int64_t offset(std::int64_t index) const {
        return block == 0 ? index * stride : index / block * blockStride + index % block * stride;
    }
    bool operator==(const AxisMap&) const = default;
};

/// Elements at regular steps, both in storage and in the memory that they are copied to.
struct Box {
    struct Axis {
        std::int64_t extent;
        std::int64_t storedStride;
        std::int64_t targetStride;
    };

    std::int64_t stored = 0;
    std::int64_t target = 0;
    std::vector<Axis> axes;
};

/// Maps logical indices to element offsets in storage. Offsets that no index reaches are padding.
class Layout {
public:
    /// Where the offset is a plain sum over the axes. Most layouts are one part; a grouped filter has one per group.
    struct Part {
        Region region;
        std::int64_t base = 0;
        /// Added to each index before its axis map is applied.
        Shape shift;

        bool operator==(const Part&) const = default;
    };

    Layout() : Layout(rowMajor({0})) {}
    Layout(Shape shape, std::vector<AxisMap> axes, std::vector<Part> parts = {});

    static Layout rowMajor(const Shape& shape);
    static Layout strided(const Shape& shape, const Shape& strides);

    const Shape& shape() const { return m_shape; }
    const std::vector<AxisMap>& axes() const { return m_axes; }
    std::int64_t count() const { return m_count; }

    std::int64_t offsetOf(std::span<const std::int64_t> index) const;
    /// The inverse, for a layout that uses no place twice. Nothing for padding.
    std::optional<Shape> indexOf(std::int64_t offset) const;

    /// From the first to the last stored element of a region.
    Range span(const Region& region) const;

    /// Boxes that hold each element of `piece` once. Their targets count row-major through `frame`, which contains it.
    std::vector<Box> boxes(const Region& piece, const Region& frame) const;

    /// Cuts a region into pieces that are cheap to read: each has at most `limit` elements, spans at most `limit`
    /// stored ones, and skips no long gap. The pieces depend on nothing else, which keeps sums reproducible.
    std::vector<Region> splitByStorage(const Region& region, std::int64_t limit) const;

    bool operator==(const Layout&) const = default;

private:
    void splitInto(std::vector<Region>& pieces, Region region, std::int64_t limit) const;

    Shape m_shape;
    std::int64_t m_count;
    std::vector<AxisMap> m_axes;
    std::vector<Part> m_parts;
};

Shape rowMajorStrides(const Shape& shape);

} // namespace dumpscope
