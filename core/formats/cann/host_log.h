#pragma once

#include "core/base/error.h"
#include "core/catalog/kernel_fault.h"

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace dumpscope::cann {

/// Judges by the bare name alone: plog*.log, host-*.log, device-*.log, and their rotated copies.
bool isHostLogName(std::string_view name);

/// One entry for each fault of an AI Core kernel, in order. A log of any size is read in bounded memory.
Result<std::vector<LoggedIncident>> readHostLog(const std::string& path, const std::stop_token& stop);

} // namespace dumpscope::cann
