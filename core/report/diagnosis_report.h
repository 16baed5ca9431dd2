#pragma once

#include "core/report/diagnosis_text.h"
#include "core/report/writers.h"

namespace dumpscope {

Report diagnosisReport(const Diagnosis& diagnosis, ReportFormat format, const Job& job);

/// The first finding or incident in full.
Account accountOf(const Diagnosis& diagnosis);
Account accountOf(const Catalog& catalog, const Finding& finding);
Account accountOf(const Incident& incident);

/// Of the tensor that the verdict names.
Illustrations illustrate(const Diagnosis& diagnosis, const Job& job);

} // namespace dumpscope
