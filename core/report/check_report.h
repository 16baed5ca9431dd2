#pragma once

#include "core/report/writers.h"
#include "core/watch/check_result.h"

namespace dumpscope {

/// The problems of the dump, then those of the check, which are put down to `watchFile` where they name no file.
std::vector<Error> allProblems(const CheckResult& result, const std::string& watchFile = {});

/// For HTML, this reads the values of the leading hits.
Report checkReport(const CheckResult& result, std::vector<Error> problems, ReportFormat format, const Job& job);

/// A hit on one line.
std::string hitLine(const CheckResult& result, const Outcome& hit);

} // namespace dumpscope
