#pragma once

#include "core/dump/export.h"
#include "core/report/report.h"

namespace dumpscope {

/// Every one of `tensors`, with its figures.
Report statsReport(const Catalog& catalog, std::span<const TensorId> tensors);

/// Adds to a `statsReport` where the bad values of each tensor lie, and its histogram.
Result<> addDetail(Report& report, const Catalog& catalog, std::span<const TensorId> tensors, const Job& job);

Report exportReport(const Catalog& catalog, std::span<const ExportedTensor> exported);

} // namespace dumpscope
