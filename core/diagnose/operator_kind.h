#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dumpscope {

/// What an operator's type suggests that it does. It is only ever weighed together with what its tensors show.
enum class OperatorKind : std::uint8_t {
    /// Modules, fused operators, and all that is not listed.
    Unknown,
    /// Gives memory that was never written.
    Allocate,
    /// Replaces all of its first input.
    Overwrite,
    /// Writes constants, or chooses between values.
    Fill,
    /// Copies elements about, or writes a part of a tensor.
    Move,
    Cast,
    /// Clamps, or takes a maximum or minimum.
    Bound,
    Add,
    Multiply,
    Divide,
    Reciprocal,
    Logarithm,
    Root,
    Softmax,
    /// Attention and normalisation kernels, which leave some of their later outputs unwritten.
    SpareOutputs,
    /// Any other calculation, such as a matrix product or a sum.
    Arithmetic,
    Optimizer,
    /// Collectives: those that add, and those that only pass values on.
    Reduce,
    Exchange,
    Send,
    Receive,
};

/// In lower case, without underscores and version marks: "gather" for "GatherV2D", "add" for "__iadd__".
std::string plainType(std::string_view type);

OperatorKind kindOfType(std::string_view type);

inline bool isCollective(OperatorKind kind) {
    return kind >= OperatorKind::Reduce;
}

bool isInBackwardPass(std::string_view name);

} // namespace dumpscope
