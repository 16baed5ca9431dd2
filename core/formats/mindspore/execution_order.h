#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace dumpscope::mindspore {

/// The full names in ms_execution_order_graph_<g>.csv, in the order of launch.
Result<std::vector<std::string>> readExecutionOrder(const std::string& path);

/// The steps in ms_global_execution_order_graph_<g>.csv, in file order. A second run into one folder repeats them.
Result<std::vector<std::int64_t>> readGraphHistory(const std::string& path);

} // namespace dumpscope::mindspore
