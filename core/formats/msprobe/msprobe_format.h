#pragma once

#include "core/formats/dump_format.h"

namespace dumpscope::msprobe {

/// msprobe's dumps of functions and modules, under PyTorch or MindSpore.
const DumpFormat& format();

} // namespace dumpscope::msprobe
