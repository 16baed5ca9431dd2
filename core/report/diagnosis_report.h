#pragma once

#include "core/diagnose/diagnosis.h"
#include "core/report/writers.h"

namespace dumpscope {

Report diagnosisReport(const Diagnosis& diagnosis, ReportFormat format, const Job& job);

/// Pairs of a label and its text: what happened, the first element, the source line, the remedy, and so on.
std::vector<std::pair<std::string, std::string>> detailsOf(const Catalog& catalog, const Finding& finding);

/// The first finding or incident in full, as the remarks under a headline.
std::vector<std::string> verdictLines(const Diagnosis& diagnosis);

} // namespace dumpscope
