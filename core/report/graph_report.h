#pragma once

#include "core/flow/network.h"
#include "core/report/report.h"

namespace dumpscope {

Report graphReport(const Catalog& catalog, const Networks& networks);

} // namespace dumpscope
