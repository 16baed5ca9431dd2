#pragma once

#include "core/ops/operator.h"

#include <span>

namespace dumpscope {

/// Names of one framework for one canonical operator, all with one signature.
struct OperatorNames {
    std::string_view canonical;
    /// Exact names with spaces between them. `!` after a name marks it as in place, and `~` as having its operands
    /// swapped.
    ///
    /// A function's name stands for every prefix of msprobe that has ordinary operators: `Tensor`, `Torch`,
    /// `Functional`, `VF`, `Aten`, `NPU` and `MindSpeed`. Written with a prefix, it stands for that one alone, and
    /// wins. Under `Distributed`, `Module` and `Cell`, only names with the prefix count. MindSpore's `mint` functions
    /// are looked up as PyTorch's.
    std::string_view names;
    /// See `Signature`. A method has its object as the first input.
    std::string_view signature;
};

std::span<const Operator> canonicalOperators();

std::span<const OperatorNames> pytorchNames();
std::span<const OperatorNames> torchNpuNames();
std::span<const OperatorNames> mindsporeNames();
std::span<const OperatorNames> cannNames();

} // namespace dumpscope
