#include "core/tensor/box_copy.h"

#include <algorithm>
#include <cstring>

namespace dumpscope {
namespace {

/// One block of a device layout.
constexpr std::size_t kShortRun = 32;

template <std::size_t kSize>
void copyFixedRuns(const Box::Axis& axis, const std::byte* source, std::byte* target) {
    const auto [extent, storedStride, targetStride] = axis;
    for (std::int64_t i = 0; i < extent; ++i) {
        std::memcpy(target + i * targetStride, source + i * storedStride, kSize);
    }
}

void copyRuns(Box::Axis axis, std::size_t run, const std::byte* source, std::byte* target) {
    switch (run) {
    case 1:
        return copyFixedRuns<1>(axis, source, target);
    case 2:
        return copyFixedRuns<2>(axis, source, target);
    case 4:
        return copyFixedRuns<4>(axis, source, target);
    case 8:
        return copyFixedRuns<8>(axis, source, target);
    case kShortRun:
        return copyFixedRuns<kShortRun>(axis, source, target);
    case 2 * kShortRun:
        return copyFixedRuns<2 * kShortRun>(axis, source, target);
    default:
        break;
    }
    std::int64_t done = 0;
    const auto length = static_cast<std::int64_t>(run);
    if (run < kShortRun && axis.targetStride == length && axis.storedStride >= length) {
        // Where runs are packed, copying too much is harmless, as the next run overwrites it; and a fixed size is fast.
        done = std::max<std::int64_t>(axis.extent - divideUp(kShortRun, length), 0);
        copyFixedRuns<kShortRun>({done, axis.storedStride, length}, source, target);
    }
    for (; done < axis.extent; ++done) {
        std::memcpy(target + done * axis.targetStride, source + done * axis.storedStride, run);
    }
}

void copyAxes(std::span<const Box::Axis> axes, std::size_t run, const std::byte* source, std::byte* target) {
    if (axes.empty()) {
        std::memcpy(target, source, run);
    } else if (axes.size() == 1) {
        copyRuns(axes.front(), run, source, target);
    } else {
        for (std::int64_t i = 0; i < axes.front().extent; ++i) {
            copyAxes(axes.subspan(1), run, source + i * axes.front().storedStride,
                     target + i * axes.front().targetStride);
        }
    }
}

} // namespace

void copyBox(Box box, const std::byte* source, std::byte* target, std::size_t width) {
    const auto bytes = static_cast<std::int64_t>(width);
    std::ranges::sort(box.axes, std::greater(), &Box::Axis::targetStride);
    std::size_t kept = 0;
    for (const Box::Axis& inElements : box.axes) {
        const Box::Axis axis{inElements.extent, inElements.storedStride * bytes, inElements.targetStride * bytes};
        Box::Axis* outer = kept > 0 ? &box.axes[kept - 1] : nullptr;
        if (outer != nullptr && outer->storedStride == axis.extent * axis.storedStride &&
            outer->targetStride == axis.extent * axis.targetStride) {
            *outer = {outer->extent * axis.extent, axis.storedStride, axis.targetStride};
        } else {
            box.axes[kept] = axis;
            ++kept;
        }
    }
    std::size_t run = width;
    if (kept > 0 && box.axes[kept - 1].storedStride == bytes && box.axes[kept - 1].targetStride == bytes) {
        --kept;
        run *= static_cast<std::size_t>(box.axes[kept].extent);
    }
    copyAxes(std::span(box.axes).first(kept), run, source + box.stored * bytes, target + box.target * bytes);
}

std::byte* packBox(Box box, const std::byte* source, std::byte* target, std::size_t width) {
    std::ranges::sort(box.axes, {}, [](const Box::Axis& axis) { return std::pair(axis.storedStride, axis.extent); });
    std::int64_t count = 1;
    for (Box::Axis& axis : box.axes) {
        axis.targetStride = count;
        count *= axis.extent;
    }
    box.target = 0;
    copyBox(std::move(box), source, target, width);
    return target + static_cast<std::size_t>(count) * width;
}

} // namespace dumpscope
