#pragma once

#include "core/watch/check.h"

namespace dumpscope {

/// Traces the bad values behind the hits, and moves those that are only about expected values to `expected`.
Result<> assignRoles(CheckResult& result, const CheckOptions& options, const Job& job);

} // namespace dumpscope
