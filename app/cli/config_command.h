#pragma once

#include "app/cli/arguments.h"

namespace CLI {
class App;
}

namespace dumpscope::cli {

/// Adds a subcommand to `parent`, with the options that all readers of dumps have.
using AddReading = std::function<CLI::App*(CLI::App& parent, const std::string& name, const std::string& description,
                                           Command command, const std::string& example)>;

void addConfigCommands(CLI::App& app, Arguments& arguments, const AddReading& addReading);

Result<ExitCode> runConfigWrite(const Arguments& arguments, const Job& job);
Result<ExitCode> runConfigCheck(const Arguments& arguments, const Job& job);
Result<ExitCode> runConfigExplain(const Arguments& arguments, const Job& job);

} // namespace dumpscope::cli
