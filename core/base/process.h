#pragma once

#include "core/base/error.h"

#include <optional>
#include <stop_token>
#include <vector>

namespace dumpscope {

struct ProcessRequest {
    /// The program, which is looked up in PATH, and its arguments. No shell sees them.
    std::vector<std::string> arguments;
    /// "NAME=value", on top of our own.
    std::vector<std::string> environment;
    /// If set, the program reads this and its output is kept. Otherwise its output goes to our standard error.
    std::optional<std::string> input;
};

struct ProcessOutcome {
    /// The exit code, or 128 plus the signal that ended it.
    int status = 0;
    std::string output;
    std::string errors;
};

/// Waits for the program to end. A stop request kills it.
Result<ProcessOutcome> runProcess(const ProcessRequest& request, const std::stop_token& stop);

} // namespace dumpscope
