#pragma once

#include "core/formats/dump_format.h"

namespace dumpscope::cann {

/// CANN's containers, statistics, overflow records and host logs.
const DumpFormat& format();

} // namespace dumpscope::cann
