#include "core/tensor/layout.h"

#include <algorithm>
#include <limits>

namespace dumpscope {
namespace {

/// Reading this many elements in vain costs about as much as one more system call.
constexpr std::int64_t kGapWorthSkipping = 4096;

Range overlap(Range a, Range b) {
    return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

/// Multiplies `boxes` by one more axis: up to three pieces, for a broken first block, whole blocks and a last one.
std::vector<Box> extended(const std::vector<Box>& boxes, const AxisMap& map, Range indices, std::int64_t target,
                          std::int64_t targetStride) {
    std::vector<Box> result;
    for (std::int64_t at = indices.begin; at < indices.end;) {
        std::int64_t run = indices.end - at;
        std::int64_t blocks = 1;
        if (map.block != 0) {
            if (at % map.block == 0) {
                blocks = std::max<std::int64_t>(run / map.block, 1);
            }
            run = std::min(run, map.block - at % map.block);
        }
        for (Box box : boxes) {
            box.stored += map.offset(at);
            box.target += target + (at - indices.begin) * targetStride;
            if (blocks > 1) {
                box.axes.push_back({blocks, map.blockStride, run * targetStride});
            }
            if (run > 1) {
                box.axes.push_back({run, map.stride, targetStride});
            }
            result.push_back(std::move(box));
        }
        at += blocks * run;
    }
    return result;
}

/// Near the middle, on a block boundary where there is one.
std::int64_t cutPoint(Range range, const AxisMap& map) {
    const std::int64_t middle = range.begin + range.size() / 2;
    const std::int64_t unit = map.block != 0 ? map.block : 1024;
    const std::int64_t rounded = (middle + unit / 2) / unit * unit;
    const bool worthRounding = map.block != 0 || range.size() > 16 * unit;
    return worthRounding && rounded > range.begin && rounded < range.end ? rounded : middle;
}

void sliceInto(std::vector<Region>& pieces, Region region, std::size_t axis, std::int64_t limit) {
    const std::int64_t count = elementCount(region);
    if (count <= limit) {
        pieces.push_back(std::move(region));
        return;
    }
    const Range range = region[axis];
    const std::int64_t step = std::max<std::int64_t>(limit / (count / range.size()), 1);
    for (std::int64_t at = range.begin; at < range.end; at += step) {
        region[axis] = {at, std::min(at + step, range.end)};
        sliceInto(pieces, region, axis + 1, limit);
    }
}

} // namespace

Region wholeRegion(const Shape& shape) {
    Region region;
    region.reserve(shape.size());
    for (const std::int64_t extent : shape) {
        region.push_back({0, extent});
    }
    return region;
}

std::int64_t elementCount(const Region& region) {
    std::int64_t count = 1;
    for (const Range& range : region) {
        count *= range.size();
    }
    return count;
}

std::vector<Region> splitInLogicalOrder(const Region& region, std::int64_t limit) {
    std::vector<Region> pieces;
    if (elementCount(region) > 0) {
        sliceInto(pieces, region, 0, limit);
    }
    return pieces;
}

Shape indexAt(const Shape& shape, std::int64_t position) {
    Shape index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
        index[axis] = position % shape[axis];
    }
    return index;
}

Shape indexIn(const Region& region, std::int64_t position) {
    Shape index(region.size());
    for (std::size_t axis = region.size(); axis-- > 0; position /= region[axis].size()) {
        index[axis] = region[axis].begin + position % region[axis].size();
    }
    return index;
}

std::vector<Region> regionsOfRange(const Shape& shape, Range positions) {
    const Shape strides = rowMajorStrides(shape);
    std::vector<Region> regions;
    while (positions.size() > 0) {
        // The outermost axis along which whole slices can be taken from here.
        std::size_t axis = 0;
        while (axis < shape.size() && (positions.begin % strides[axis] != 0 || strides[axis] > positions.size())) {
            ++axis;
        }
        const Shape index = indexAt(shape, positions.begin);
        Region& region = regions.emplace_back(wholeRegion(shape));
        for (std::size_t i = 0; i <= axis && i < shape.size(); ++i) {
            region[i] = {index[i], std::min(shape[i], index[i] + (i == axis ? positions.size() / strides[i] : 1))};
        }
        positions.begin += elementCount(region);
    }
    return regions;
}

Shape rowMajorStrides(const Shape& shape) {
    Shape strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis > 1; --axis) {
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    }
    return strides;
}

Layout::Layout(Shape shape, std::vector<AxisMap> axes, std::vector<Part> parts)
    : m_shape(std::move(shape)), m_count(elementCount(m_shape).value_or(0)), m_axes(std::move(axes)),
      m_parts(std::move(parts)) {
    if (m_parts.empty()) {
        m_parts.push_back({wholeRegion(m_shape), 0, Shape(m_shape.size())});
        // What no index reaches is dropped, so that layouts that place elements alike compare equal.
        for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
            if (m_shape[axis] <= std::max<std::int64_t>(m_axes[axis].block, 1)) {
                m_axes[axis] = {m_shape[axis] > 1 ? m_axes[axis].stride : 0};
            }
        }
    }
}

Layout Layout::rowMajor(const Shape& shape) {
    return strided(shape, rowMajorStrides(shape));
}

Layout Layout::strided(const Shape& shape, const Shape& strides) {
    std::vector<AxisMap> axes;
    axes.reserve(strides.size());
    for (const std::int64_t stride : strides) {
        axes.push_back({stride});
    }
    return {shape, std::move(axes)};
}

std::int64_t Layout::offsetOf(std::span<const std::int64_t> index) const {
    Region one;
    for (const std::int64_t at : index) {
        one.push_back({at, at + 1});
    }
    return span(one).begin;
}

std::optional<Shape> Layout::indexOf(std::int64_t offset) const {
    // An offset is a number whose digits are the indices, or for a blocked axis the block and the place in it.
    struct Digit {
        std::int64_t stride;
        std::size_t axis;
        std::int64_t worth;
    };
    std::vector<Digit> digits;
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        digits.push_back({m_axes[axis].block == 1 ? 0 : m_axes[axis].stride, axis, 1});
        digits.push_back({m_axes[axis].block == 0 ? 0 : m_axes[axis].blockStride, axis, m_axes[axis].block});
    }
    std::erase_if(digits, [](const Digit& digit) { return digit.stride == 0; });
    std::ranges::sort(digits, std::greater(), &Digit::stride);
    for (const Part& part : m_parts) {
        Shape index(m_shape.size());
        std::ranges::transform(part.shift, index.begin(), std::negate());
        std::int64_t rest = offset - part.base;
        for (const Digit& digit : digits) {
            index[digit.axis] += rest / digit.stride * digit.worth;
            rest %= digit.stride;
        }
        const auto isWithin = [](std::int64_t at, Range range) { return at >= range.begin && at < range.end; };
        if (std::ranges::equal(index, part.region, isWithin) && offsetOf(index) == offset) {
            return index;
        }
    }
    return std::nullopt;
}

Range Layout::span(const Region& region) const {
    Range all{std::numeric_limits<std::int64_t>::max(), 0};
    for (const Part& part : m_parts) {
        Range reach{part.base, part.base + 1};
        bool touched = true;
        for (std::size_t axis = 0; touched && axis < region.size(); ++axis) {
            const Range indices = overlap(region[axis], part.region[axis]);
            touched = indices.size() > 0;
            reach.begin += m_axes[axis].offset(indices.begin + part.shift[axis]);
            reach.end += m_axes[axis].offset(indices.end - 1 + part.shift[axis]);
        }
        if (touched) {
            all = {std::min(all.begin, reach.begin), std::max(all.end, reach.end)};
        }
    }
    return all.size() > 0 ? all : Range();
}

std::vector<Box> Layout::boxes(const Region& piece, const Region& frame) const {
    std::vector<Box> all;
    for (const Part& part : m_parts) {
        std::vector<Box> boxes{{.stored = part.base}};
        std::int64_t targetStride = elementCount(frame);
        for (std::size_t axis = 0; axis < piece.size() && !boxes.empty(); ++axis) {
            targetStride /= std::max<std::int64_t>(frame[axis].size(), 1);
            const Range indices = overlap(piece[axis], part.region[axis]);
            const Range shifted{indices.begin + part.shift[axis], indices.end + part.shift[axis]};
            boxes = extended(boxes, m_axes[axis], shifted, (indices.begin - frame[axis].begin) * targetStride,
                             targetStride);
        }
        std::ranges::move(boxes, std::back_inserter(all));
    }
    return all;
}

std::vector<Region> Layout::splitByStorage(const Region& region, std::int64_t limit) const {
    std::vector<Region> pieces;
    if (elementCount(region) > 0) {
        splitInto(pieces, region, limit);
    }
    return pieces;
}

void Layout::splitInto(std::vector<Region>& pieces, Region region, std::int64_t limit) const {
    const std::int64_t reach = span(region).size();
    const std::int64_t count = elementCount(region);
    const bool fits = std::max(reach, count) <= limit;

    std::int64_t leastRead = fits ? reach - kGapWorthSkipping : std::numeric_limits<std::int64_t>::max();
    std::optional<std::size_t> best;
    for (std::size_t axis = 0; axis < region.size() && (!fits || leastRead > count); ++axis) {
        if (const Range range = region[axis]; range.size() > 1) {
            const std::int64_t cut = cutPoint(range, m_axes[axis]);
            region[axis] = {range.begin, cut};
            std::int64_t read = span(region).size();
            region[axis] = {cut, range.end};
            read += span(region).size();
            region[axis] = range;
            if (read < leastRead) {
                leastRead = read;
                best = axis;
            }
        }
    }
    if (!best) {
        pieces.push_back(std::move(region));
        return;
    }
    Region second = region;
    region[*best].end = cutPoint(region[*best], m_axes[*best]);
    second[*best].begin = region[*best].end;
    splitInto(pieces, std::move(region), limit);
    splitInto(pieces, std::move(second), limit);
}

} // namespace dumpscope
