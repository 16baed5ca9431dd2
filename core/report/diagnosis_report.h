#pragma once

#include "core/report/diagnosis_text.h"
#include "core/report/writers.h"

namespace dumpscope {

Report diagnosisReport(const Diagnosis& diagnosis, ReportFormat format, const Job& job);

/// The first finding or incident in full, as the remarks under a headline.
std::vector<std::string> verdictLines(const Diagnosis& diagnosis);

} // namespace dumpscope
