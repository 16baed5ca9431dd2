#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

/// The kinds of bad value that a tensor is known to hold.
struct BadValues {
    explicit BadValues(const TensorView& tensor);

    bool any() const { return nan || posInf || negInf || atLargest || atLowest; }
    bool isOnlySaturated() const { return any() && !nan && !posInf && !negInf; }
    bool isOnlyNegative() const { return any() && !nan && !posInf && !atLargest; }

    bool nan = false;
    bool posInf = false;
    bool negInf = false;
    bool atLargest = false;
    bool atLowest = false;
};

/// Those inputs of the tensor's operator that have statistics.
std::vector<TensorView> knownInputsOf(const TensorView& tensor);

bool anyHasBadValues(std::span<const TensorView> tensors);

/// Every element is the same.
bool isUniform(const TensorView& tensor);
/// Zeros, and -Inf or the type's lowest value, and nothing else, as far as its statistics tell.
bool looksLikeMask(const TensorView& tensor);

} // namespace dumpscope
