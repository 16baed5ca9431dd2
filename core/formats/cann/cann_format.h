#pragma once

#include "core/formats/dump_format.h"

namespace dumpscope::cann {

/// CANN's containers, statistics and overflow records.
const DumpFormat& format();

} // namespace dumpscope::cann
