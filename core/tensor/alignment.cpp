#include "core/tensor/alignment.h"

#include <algorithm>

namespace dumpscope {
namespace {

using AxisOrder = std::vector<std::size_t>;

/// "NCHW" or the like, if the dump says so.
std::string_view orderOf(const TensorForm& form) {
    const std::string_view order = form.spec().logicalFormat.empty() ? form.formatName() : form.spec().logicalFormat;
    return order.size() == form.layout().shape().size() && order.size() >= 4 && order.starts_with('N') ? order : "";
}

Shape permuted(const Shape& values, const AxisOrder& axes) {
    Shape result;
    std::ranges::transform(axes, std::back_inserter(result), [&](std::size_t axis) { return values[axis]; });
    return result;
}

bool differOnlyByOnes(Shape a, Shape b) {
    std::erase(a, 1);
    std::erase(b, 1);
    return a == b;
}

/// For each axis of `target`, the axis of `form` that it is.
std::optional<AxisOrder> transposition(const TensorForm& form, const TensorForm& target) {
    const Shape& shape = form.layout().shape();
    const Shape& wanted = target.layout().shape();
    std::vector<AxisOrder> candidates;
    if (const std::string_view from = orderOf(form), to = orderOf(target);
        !from.empty() && from != to && std::ranges::is_permutation(from, to)) {
        std::ranges::transform(to, std::back_inserter(candidates.emplace_back()),
                               [&](char letter) { return from.find(letter); });
    }
    if (!differOnlyByOnes(shape, wanted)) {
        candidates.insert(candidates.end(), {{1, 0}, {0, 2, 3, 1}, {0, 3, 1, 2}, {2, 3, 1, 0}, {3, 2, 0, 1}});
    }
    const auto found = std::ranges::find_if(candidates, [&](const AxisOrder& axes) {
        return axes.size() == shape.size() && permuted(shape, axes) == wanted;
    });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

/// Null if the storage does not allow it.
std::shared_ptr<const TensorForm> seenAs(const TensorForm& form, const Shape& shape,
                                         const std::optional<AxisOrder>& axes) {
    Shape strides;
    std::ranges::transform(form.layout().axes(), std::back_inserter(strides), &AxisMap::stride);
    if (form.deviceShape() || (!axes && form.layout() != Layout::rowMajor(form.layout().shape()))) {
        return nullptr;
    }
    TensorSpec spec = form.spec();
    spec.format.clear();
    spec.logicalFormat.clear();
    spec.logicalShape.reset();
    spec.shape = shape;
    spec.strides = axes ? permuted(strides, *axes) : Shape();
    return std::make_shared<const TensorForm>(std::move(spec));
}

} // namespace

std::optional<Alignment> align(const TensorForm& first, const TensorForm& second) {
    if (first.layout().count() != second.layout().count()) {
        return std::nullopt;
    }
    const std::optional<AxisOrder> axes = transposition(second, first);
    if (!axes && first.layout().shape() == second.layout().shape()) {
        return Alignment();
    }
    Alignment alignment{axes ? Alignment::Kind::Transposed : Alignment::Kind::Reshaped, nullptr,
                        seenAs(second, first.layout().shape(), axes)};
    if (!alignment.second) {
        alignment.first = seenAs(first, second.layout().shape(), transposition(first, second));
    }
    return alignment.first || alignment.second ? std::optional(alignment) : std::nullopt;
}

} // namespace dumpscope
