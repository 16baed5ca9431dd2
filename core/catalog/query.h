#pragma once

#include "core/base/number_set.h"
#include "core/base/pool.h"
#include "core/catalog/catalog.h"

namespace dumpscope {

/// The worst kind of value that a tensor is known to hold. A greater one is worse.
enum class Health : std::uint8_t { Unknown, Clean, Saturated, NegInf, PosInf, NaN };

Health healthOf(const TensorView& tensor);

/// Tensors among `expected`, which is sorted, count as clean.
Health healthOf(const TensorView& tensor, std::span<const TensorId> expected);

inline bool isBad(Health health) {
    return health > Health::Clean;
}

/// Whether a floating-point tensor reaches its type's largest magnitude, by count or by recorded extremes.
std::optional<bool> isSaturated(const TensorView& tensor);

/// How many times the largest magnitude can double before the type overflows. Nothing for integers and all zeros.
std::optional<double> headroomBits(const TensorView& tensor);

/// Each part that is set narrows the selection.
struct TensorFilter {
    NumberSet steps;
    NumberSet ranks;
    /// Names, scopes, module paths or globs, of which one must match.
    std::vector<std::string> nodes;
    /// Words that must all occur in the operator's name, type or module, the element type or the layout, in any letter
    /// case.
    std::string words;
    std::optional<Direction> io;
    std::optional<std::uint32_t> slot;
    bool onlyBad = false;

    bool operator==(const TensorFilter&) const = default;
};

/// Calls `collect(tensor, list)` for every tensor, on the pool, and joins the lists in catalog order.
template <class Item, class Collect>
std::vector<Item> collectFrom(const Catalog& catalog, Collect collect) {
    std::vector<std::vector<Item>> parts(catalog.chunks().size());
    parallelFor(parts.size(), [&](std::size_t chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) { collect(tensor, parts[chunk]); });
    });
    std::vector<Item> all;
    for (const std::vector<Item>& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

std::vector<TensorId> selectTensors(const Catalog& catalog, const TensorFilter& filter);

bool isSelected(const Catalog& catalog, const TensorFilter& filter, const TensorView& tensor);

/// The tensor that best stands for the operators that a pattern selects: the first output with the worst values.
Result<TensorId> findOperator(const Catalog& catalog, const std::string& pattern);

enum class TensorField : std::uint8_t {
    Order,
    Step,
    Rank,
    Operator,
    OperatorType,
    Module,
    Port,
    ElementType,
    LogicalShape,
    DeviceShape,
    Layout,
    Nan,
    Inf,
    Min,
    Max,
    Mean,
    Deviation,
    Zeros,
};

/// Keeps catalog order among equals, and puts unknown values last in either direction.
void sortTensors(const Catalog& catalog, std::vector<TensorId>& tensors, TensorField field, bool descending);

/// The same tensor in another catalog, or in another step or rank of this one.
std::optional<TensorId> findCounterpart(const Catalog& catalog, const TensorView& tensor, const Place& place);

/// For the backward call of a function, the first tensor of its forward call, if that was dumped.
std::optional<TensorId> findForward(const Catalog& catalog, const TensorView& backward);

} // namespace dumpscope
