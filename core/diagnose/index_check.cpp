#include "core/diagnose/index_check.h"

#include "core/base/text.h"
#include "core/diagnose/operator_kind.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

bool isIndexType(const TensorView& tensor) {
    return tensor.form().type() == ElementType::Int32 || tensor.form().type() == ElementType::Int64;
}

/// Not a collective, a backward call, or a module, which may hold only a shard of its table.
bool isPlainCall(std::string_view name) {
    return !name.starts_with("Distributed.") && !name.starts_with("Module.") && !name.starts_with("Cell.") &&
           name.find(".backward") == std::string_view::npos;
}

std::optional<std::int64_t> axisAttribute(const TensorView& tensor) {
    for (const Attribute& attribute : tensor.attributes()) {
        if (const std::string_view name = afterLast(attribute.name, '.');
            name == "axis" || name == "dim" || attribute.name == "input_args.1") {
            return parseNumber<std::int64_t>(attribute.value);
        }
    }
    return std::nullopt;
}

/// The axis whose place the indices take in the output, and of several the longest, which blames least.
std::optional<std::int64_t> axisFromOutput(const Shape& table, const Shape& indices, const TensorView& output) {
    std::optional<std::int64_t> best;
    for (std::int64_t axis = 0; axis < std::ssize(table); ++axis) {
        Shape gathered = table;
        gathered.insert(gathered.erase(gathered.begin() + axis), indices.begin(), indices.end());
        best = gathered == output.form().shape() && (!best || table[axis] > table[*best]) ? axis : best;
    }
    return best;
}

} // namespace

bool takesIndices(std::string_view type) {
    // Not EmbeddingLookup or segment sums, for which an index out of range has a meaning.
    static const std::vector<std::string_view> kTypes =
        split("gather gatherd gatherelements sparsegather embedding indexselect indexadd indexcopy scatter scatteradd "
              "scattersub scatterupdate scatterelements tensorscatterelements",
              ' ');
    return std::ranges::count(kTypes, plainType(type)) > 0;
}

std::optional<IndexFault> checkIndices(std::span<const TensorView> tensors) {
    const std::string type = plainType(tensors.front().opType());
    std::vector<TensorView> inputs;
    std::ranges::copy_if(tensors, std::back_inserter(inputs),
                         [](const TensorView& t) { return t.io() == Direction::Input; });
    if (inputs.size() < 2 || inputs.front().slot() != 0 || !isPlainCall(tensors.front().op())) {
        return std::nullopt;
    }
    const bool isEmbedding = type == "embedding";
    const TensorView table = inputs[isEmbedding && isIndexType(inputs[0]) ? 1 : 0];
    std::erase_if(inputs, [&](const TensorView& input) { return input.id() == table.id() || !isIndexType(input); });
    const std::optional<Shape>& shape = table.form().shape();
    if (inputs.empty() || !shape || shape->empty() || table.form().doubt() != Doubt::None) {
        return std::nullopt;
    }
    // An axis that is an input comes after the indices, except in these.
    const bool axisComesFirst = inputs.size() > 1 && inputs.front().form().count() == 1 &&
                                (type == "gatherd" || type == "indexselect" || type == "scatter");
    const TensorView& indices = inputs[axisComesFirst ? 1 : 0];
    const TensorView& other = inputs[axisComesFirst || inputs.size() == 1 ? 0 : 1];
    if (!indices.statistics().min() || !indices.statistics().max() || indices.form().mayIncludePadding()) {
        return std::nullopt;
    }
    std::optional<std::int64_t> axis = isEmbedding ? 0 : axisAttribute(table);
    if (!axis && (axisComesFirst || type == "gather") && &other != &indices && other.form().count() == 1 &&
        other.statistics().min()) {
        axis = std::llround(toDouble(*other.statistics().min()));
    }
    axis = axis ? axis : axisFromOutput(*shape, indices.form().shape().value_or(Shape()), tensors.back());
    const bool isByElement = indices.form().shape().value_or(Shape()).size() == shape->size();
    const std::int64_t along = axis.value_or(isByElement ? std::ranges::max_element(*shape) - shape->begin() : 0);
    if (along >= std::ssize(*shape) || along < -std::ssize(*shape)) {
        return std::nullopt;
    }
    const auto at = static_cast<std::size_t>(along < 0 ? along + std::ssize(*shape) : along);
    const std::int64_t extent = (*shape)[at];
    const bool isOutside =
        compare(*indices.statistics().max(), extent) >= 0 || compare(*indices.statistics().min(), -extent) < 0;
    return isOutside ? std::optional(IndexFault{indices.id(), table.id(), at, extent}) : std::nullopt;
}

} // namespace dumpscope
