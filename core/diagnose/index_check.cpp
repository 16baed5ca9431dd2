#include "core/diagnose/index_check.h"

#include "core/catalog/call.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

bool isIndexType(const TensorView& tensor) {
    return tensor.form().type() == ElementType::Int32 || tensor.form().type() == ElementType::Int64;
}

bool namesAxis(std::string_view parameter) {
    return parameter == "axis" || parameter == "dim";
}

/// From an argument, or from an input that holds one number.
std::optional<std::int64_t> givenAxis(std::span<const TensorView> inputs, const TensorView& indices) {
    for (const Argument& argument : indices.arguments()) {
        if (namesAxis(argument.name) && argument.value.integer()) {
            return argument.value.integer();
        }
    }
    for (const TensorView& input : inputs) {
        const bool isAxis =
            input.id() != indices.id() && input.parameter() != nullptr && namesAxis(input.parameter()->name);
        if (isAxis && input.form().count() == 1 && input.statistics().min()) {
            return std::llround(toDouble(*input.statistics().min()));
        }
    }
    return std::nullopt;
}

/// A kernel that has its axis as an attribute takes the indices in an earlier slot than its signature says.
std::optional<TensorView> indicesAmong(std::span<const TensorView> inputs) {
    const auto found = std::ranges::find(inputs, PortRole::Index, &TensorView::role);
    if (found != inputs.end()) {
        return isIndexType(*found) ? std::optional(*found) : std::nullopt;
    }
    return inputs.size() == 2 && isIndexType(inputs.back()) ? std::optional(inputs.back()) : std::nullopt;
}

std::optional<TensorView> tableAmong(std::span<const TensorView> inputs) {
    auto found = std::ranges::find(inputs, PortRole::Weight, &TensorView::role);
    if (found == inputs.end()) {
        found = std::ranges::find(inputs, 0U, &TensorView::operandPosition);
    }
    return found == inputs.end() || found->role() == PortRole::Index ? std::nullopt : std::optional(*found);
}

/// The axis whose place the indices take in the output, and of several the longest, which blames least.
std::optional<std::int64_t> axisFromOutput(const Shape& table, const Shape& indices, const TensorView& output) {
    std::optional<std::int64_t> best;
    for (std::int64_t axis = 0; axis < std::ssize(table); ++axis) {
        Shape gathered = table;
        gathered.insert(gathered.erase(gathered.begin() + axis), indices.begin(), indices.end());
        if (gathered == output.form().shape() && (!best || table[axis] > table[*best])) {
            best = axis;
        }
    }
    return best;
}

} // namespace

std::optional<IndexFault> checkIndices(std::span<const TensorView> tensors) {
    // A module may hold only a shard of its table.
    const TensorView& first = tensors.front();
    if (!first.meaning().needsValidIndices || first.callKind() == CallKind::Module ||
        holdsOnlyGradients(first.execution())) {
        return std::nullopt;
    }
    std::vector<TensorView> inputs;
    std::ranges::copy_if(tensors, std::back_inserter(inputs),
                         [](const TensorView& t) { return t.io() == Direction::Input; });
    const std::optional<TensorView> table = tableAmong(inputs);
    const std::optional<TensorView> indices = indicesAmong(inputs);
    if (!table || !indices || table->id() == indices->id()) {
        return std::nullopt;
    }
    const std::optional<Shape>& shape = table->form().shape();
    if (!shape || shape->empty() || table->form().uncertainty() != LayoutUncertainty::None) {
        return std::nullopt;
    }
    if (!indices->statistics().min() || !indices->statistics().max() || indices->form().mayIncludePadding()) {
        return std::nullopt;
    }
    // An embedding's table is looked up by rows.
    std::optional<std::int64_t> axis = table->role() == PortRole::Weight ? 0 : givenAxis(inputs, *indices);
    if (!axis) {
        axis = axisFromOutput(*shape, indices->form().shape().value_or(Shape()), tensors.back());
    }
    const bool isByElement = indices->form().shape().value_or(Shape()).size() == shape->size();
    const std::int64_t along = axis.value_or(isByElement ? std::ranges::max_element(*shape) - shape->begin() : 0);
    if (along >= std::ssize(*shape) || along < -std::ssize(*shape)) {
        return std::nullopt;
    }
    const auto at = static_cast<std::size_t>(along < 0 ? along + std::ssize(*shape) : along);
    const std::int64_t extent = (*shape)[at];
    const bool isOutside =
        compare(*indices->statistics().max(), extent) >= 0 || compare(*indices->statistics().min(), -extent) < 0;
    return isOutside ? std::optional(IndexFault{indices->id(), table->id(), at, extent}) : std::nullopt;
}

} // namespace dumpscope
