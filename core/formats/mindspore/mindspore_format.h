#pragma once

#include "core/formats/dump_format.h"

namespace dumpscope::mindspore {

/// MindSpore's own dumps, and containers that were converted to its file names.
const DumpFormat& format();

} // namespace dumpscope::mindspore
