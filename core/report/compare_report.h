#pragma once

#include "core/report/compare_text.h"
#include "core/report/writers.h"

namespace dumpscope {

Report compareReport(const Comparison& comparison, ReportFormat format, const Job& job);

} // namespace dumpscope
