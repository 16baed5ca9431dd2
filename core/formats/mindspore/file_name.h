#pragma once

#include "core/catalog/records.h"
#include "core/formats/cann/file_name.h"

namespace dumpscope::mindspore {

/// `<type>.<name>.<task>.<stream>.<time>.<io>.<slot>[...]`, without a file extension.
std::optional<TensorFileName> parseTensorFileName(std::string_view stem);

/// `<name>_<io>_<slot>_shape_<extents>_<type>_<format>` of MindSpore 1.2 and older, without ".bin".
std::optional<TensorFileName> parseOldFileName(std::string_view stem);

/// The full name and the operator type that an old file name spells.
std::pair<std::string, std::string> oldOperatorName(std::string_view spelled);

/// The spec of a file without a header, which holds `size` bytes.
TensorSpec rawSpec(const TensorFileName& name, std::uint64_t size);

/// Adds what the name says to what the header of a .npy or .pt file says.
void completeSpec(const TensorFileName& name, TensorSpec& spec);

} // namespace dumpscope::mindspore
