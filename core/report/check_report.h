#pragma once

#include "core/report/watch_text.h"
#include "core/report/writers.h"

namespace dumpscope {

/// For HTML, this reads the values of the leading hits.
Report checkReport(const CheckResult& result, std::vector<Error> problems, ReportFormat format, const Job& job);

} // namespace dumpscope
