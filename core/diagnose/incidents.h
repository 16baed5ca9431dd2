#pragma once

#include "core/diagnose/diagnosis.h"

namespace dumpscope {

/// Joins the host logs, exception dumps and graphs of a catalog. Logs that cannot be read are added to `problems`.
std::vector<Incident> incidentsOf(const Catalog& catalog, std::vector<Error>& problems, const Job& job);

} // namespace dumpscope
