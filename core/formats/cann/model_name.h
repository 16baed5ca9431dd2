#pragma once

#include "core/base/job.h"
#include "core/graph/graph.h"

namespace dumpscope::cann {

/// The name of the model in a GE graph file, which is seldom that of its root graph. Empty if the file gives none.
ModelName readModelName(const GraphFile& graphs, const Job& job);

} // namespace dumpscope::cann
