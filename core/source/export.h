#pragma once

#include "core/base/job.h"
#include "core/catalog/catalog.h"

namespace dumpscope {

/// Writes a tensor, or the `region` of it, as .npy in logical layout. Types that NumPy lacks are widened, and an
/// untyped entry is written as its bytes.
Result<> exportTensor(const TensorView& tensor, const std::string& path, const Job& job,
                      const std::optional<Region>& region = {}, ProgressMeter* meter = nullptr);

/// A file name that tells which tensor it holds, and is safe in any folder. Two tensors may get the same.
std::string exportName(const TensorView& tensor);

struct ExportedTensor {
    TensorId tensor;
    /// The file, or why there is none.
    Result<std::string> path;
};

/// Writes each tensor into `folder`, under a name of its own. A failure to write ends it; one to read does not.
Result<std::vector<ExportedTensor>> exportTensors(const Catalog& catalog, std::span<const TensorId> tensors,
                                                  const std::string& folder, const Job& job);

} // namespace dumpscope
