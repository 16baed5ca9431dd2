#pragma once

#include "core/catalog/catalog.h"

// The data that the benchmarks run on: normally distributed values, written to a folder.
namespace dumpscope::bench {

/// `steps` steps of 64 MindSpore .npy files of 4 MiB each.
void writeNpySteps(const std::string& folder, ElementType type, int steps);

/// `count` CANN containers of one output each. A device layout is worked out from `format` and the logical shape.
void writeContainers(const std::string& folder, ElementType type, const std::string& format, const Shape& shape,
                     int count, unsigned seed = 1);

/// MindSpore .npy files of 2 KB, in steps of `perStep`.
void writeSmallNpy(const std::string& folder, int count, int perStep);

/// One square fp16 .npy file, whose side is a multiple of 64.
void writeLargeMatrix(const std::string& path, std::int64_t side);

/// One fp16 tensor of zeros in a sparse file.
void writeSparseTensor(const std::string& folder, std::uint64_t bytes);

/// msprobe's statistics for this many calls, indented as it writes them.
void writeDumpJson(const std::string& folder, int calls, int rank = 0, int step = 0);

/// A GE graph of residual blocks, each a scope of 300 operators. Returns its path.
std::string writeGraph(const std::string& folder, int nodes);

/// A scanned catalog without any files: `ranks` times `steps` times `operators` executions of three tensors.
Catalog syntheticCatalog(int ranks, int steps, int operators);

} // namespace dumpscope::bench
