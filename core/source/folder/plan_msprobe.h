#pragma once

#include "core/source/folder/plan.h"

namespace dumpscope {

/// Adds the calls that msprobe's `indexes` list, each with its tensor files, and then those calls of which a crash left
/// only files. The files that it uses are taken out of `arrays`.
void planMsprobeCalls(std::span<const PlannedFile* const> indexes, std::vector<const PlannedFile*>& arrays, Plan& plan,
                      StringPool& strings, const std::stop_token& stop);

} // namespace dumpscope
