#pragma once

#include "core/dump/export.h"
#include "core/report/report.h"

namespace dumpscope {

/// Every one of `tensors`, with its figures.
Report statsReport(const Catalog& catalog, std::span<const TensorId> tensors);

Report exportReport(const Catalog& catalog, std::span<const ExportedTensor> exported);

} // namespace dumpscope
