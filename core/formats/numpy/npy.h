#pragma once

#include "core/base/file.h"
#include "core/catalog/records.h"

namespace dumpscope::numpy {

constexpr std::uint64_t kMaxHeaderSize = kMiB;

bool startsLikeNpy(Bytes head);

/// Reads versions 1 to 3. The size is all that follows the header, which may be more than the shape needs.
/// Text, objects and structured types come back untyped.
Result<StoredArray> readNpyHeader(const File& file);

/// The header for little-endian elements in row-major order. Nothing for a type that NumPy lacks.
std::optional<std::string> npyHeader(ElementType type, const Shape& shape);

} // namespace dumpscope::numpy
