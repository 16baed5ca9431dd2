#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

/// Fails if writing to `path` would put something into the dump, or replace one of its files.
Result<> refuseInsideDump(const Catalog& catalog, const std::string& path);

} // namespace dumpscope
