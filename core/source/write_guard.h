#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

/// Fails if writing to `path` would put something into a run's folder, or replace a file that was opened with it.
Result<> refuseInsideDump(const Catalog& catalog, const std::string& path);

} // namespace dumpscope
