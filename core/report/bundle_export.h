#pragma once

#include "core/source/bundle/bundle_writer.h"

namespace dumpscope {

/// Scans and diagnoses the catalog, and writes a bundle with the values that are evidence.
Result<BundleOverflow> writeBundle(const Catalog& catalog, const std::string& path, const BundleOptions& options,
                                   const Job& job);

} // namespace dumpscope
