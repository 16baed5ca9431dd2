#pragma once

#include "core/tensor/tensor_form.h"

#include <memory>

namespace dumpscope {

/// How two tensors with elements are laid over each other. One of them may have to be seen in the other's shape.
struct Alignment {
    enum class Kind : std::uint8_t { Same, Reshaped, Transposed };

    Kind kind = Kind::Same;
    /// Null for a side that keeps its own form.
    std::shared_ptr<const TensorForm> first;
    std::shared_ptr<const TensorForm> second;
};

/// Takes NHWC against NCHW, a matrix against its transpose, and other shapes of one size in row-major order. Nothing if
/// the tensors cannot be the same.
std::optional<Alignment> align(const TensorForm& first, const TensorForm& second);

} // namespace dumpscope
