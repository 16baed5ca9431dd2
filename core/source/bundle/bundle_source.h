#pragma once

#include "core/source/source.h"

namespace dumpscope {

/// Merges the bundles that `found` notes into one catalog, with the logs and graphs that lie beside them. It fails only
/// if none can be read.
Result<Catalog> readBundles(const Catalog& found, const ReadOptions& options, const Job& job);

} // namespace dumpscope
