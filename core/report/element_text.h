#pragma once

#include "core/explore/tensor_map.h"

namespace dumpscope {

/// "all of row 2 in every batch", "channel 17 only", "scattered"
std::string patternText(const ElementPattern& pattern);

/// One line for each kind of bad value that the tensor holds: "24 NaN: all of row 2 in every batch".
Result<std::vector<std::string>> describeBadValues(const TensorView& tensor, const Job& job);

/// "Of the finite elements, 12.5% would overflow, and 0% flush to zero"
std::string castText(const CastOutcome& outcome);

/// Its logical index, value, bits and file offset.
std::string elementText(const ElementDetails& details);

} // namespace dumpscope
