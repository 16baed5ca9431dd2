#pragma once

#include "core/tensor/tensor_spec.h"

#include <string>
#include <string_view>
#include <vector>

// The pieces that lines of MindSpore's .ir text are made of.
namespace dumpscope::mindspore {

/// What lies inside the bracket with which `text` starts; `text` is left with what follows it. Nothing if the bracket
/// is not closed.
std::optional<std::string_view> takeBracketed(std::string_view& text);

/// Splits at the commas that are outside brackets and quotes, and trims each item.
std::vector<std::string_view> splitItems(std::string_view list);

/// Without the types around numbers: "(I64(1), Bool(0))" gives "(1, false)", and a tensor gives its value.
std::string plainValue(std::string_view value);

/// A type as the network's code sees it.
struct HostType {
    /// One for a tensor or number, one for each element of a tuple, and none for anything else.
    std::vector<TensorSpec> specs;
    bool isTuple = false;
};

/// Takes "<Tensor[Float32], (2, 3)>", "<Tuple[Tensor[Int32]*2], TupleShape((2), (3))>", "<Int64, NoShape>" and the
/// older "<Tensor[Float32]x[const vector][2, 3]>".
HostType parseHostType(std::string_view text);

/// Adds what "<Float16xNC1HWC0[const vector]{1, 1, 8, 8, 16}>" says. False if `text` is not of that form.
bool applyDeviceType(std::string_view text, TensorSpec& spec);

} // namespace dumpscope::mindspore
