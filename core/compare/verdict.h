#pragma once

#include "core/compare/comparison.h"

namespace dumpscope {

/// Tells rounding from divergence in pairs that have their metrics, and fills in all that follows from that.
Result<> judge(Comparison& comparison, const CompareOptions& options, const Job& job);

} // namespace dumpscope
