#pragma once

#include "core/catalog/catalog.h"

#include <span>

namespace dumpscope {

/// The kinds of bad value that a tensor is known to hold.
struct BadValues {
    explicit BadValues(const TensorView& tensor);

    bool any() const { return isNonFinite() || atLargest || atLowest; }
    bool hasInf() const { return posInf || negInf; }
    bool isNonFinite() const { return nan || hasInf(); }
    bool isOnlySaturated() const { return any() && !isNonFinite(); }
    bool isOnlyNegative() const { return any() && !nan && !posInf && !atLargest; }

    bool operator==(const BadValues&) const = default;

    bool nan = false;
    bool posInf = false;
    bool negInf = false;
    bool atLargest = false;
    bool atLowest = false;
    /// A NaN in recorded statistics covers any infinity.
    bool mayHideInf = false;
    /// The producer writes NaN and Inf alike, so `nan` stands for either.
    bool isKindUnknown = false;
};

/// Those inputs of the tensor's operator that have statistics.
std::vector<TensorView> knownInputsOf(const TensorView& tensor);
bool anyHasBadValues(std::span<const TensorView> tensors);
/// It has statistics, and they show no bad value.
bool isGood(const TensorView& tensor);

inline bool isFloating(const TensorView& tensor) {
    return traits(tensor.form().originalType()).isFloating();
}

bool isScalar(const TensorView& tensor);

/// Every element is the same.
bool isUniform(const TensorView& tensor);
/// Zeros, and -Inf or the type's lowest value, and nothing else, as far as its statistics tell.
bool looksLikeMask(const TensorView& tensor);
/// A mask, or scores under one: its bad values are negative, and the others are far from overflowing.
bool looksMasked(const TensorView& tensor);

/// The extremes, where they are known and are no bad values.
std::optional<double> goodMinimum(const TensorView& tensor);
std::optional<double> goodMaximum(const TensorView& tensor);
/// Whether either is.
bool hasGoodExtreme(const TensorView& tensor);
/// The larger magnitude of those two, or 0.
double goodMagnitude(const TensorView& tensor);
/// The magnitude from which the products inside an operator may leave the range of a type.
double largeMagnitudeFor(ElementType type);

} // namespace dumpscope
