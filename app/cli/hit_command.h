#pragma once

#include "core/watch/check_result.h"

namespace dumpscope::cli {

/// Runs the user's shell command and waits for it. The hit reaches it only through DUMPSCOPE_* variables, never as part
/// of its text, and what it prints goes to standard error.
Result<> runHitCommand(const std::string& command, const CheckResult& result, const Outcome& hit);

} // namespace dumpscope::cli
