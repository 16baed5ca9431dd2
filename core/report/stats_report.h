#pragma once

#include "core/report/report.h"
#include "core/source/export.h"

namespace dumpscope {

/// Every one of `tensors`, with its statistics.
Report statsReport(const Catalog& catalog, std::span<const TensorId> tensors);

/// Adds to a `statsReport` where the bad values of each tensor lie, and its histogram.
Result<> addDetail(Report& report, const Catalog& catalog, std::span<const TensorId> tensors, const Job& job);

Report exportReport(const Catalog& catalog, std::span<const ExportedTensor> exported);

} // namespace dumpscope
