#pragma once

#include "core/source/value_source.h"

namespace dumpscope {

/// For tensors that lie in files of this machine.
std::shared_ptr<const ValueSource> folderValues();

} // namespace dumpscope
