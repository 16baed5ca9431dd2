#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "core/base/system/host.h"

#include <exception>

namespace dumpscope::cli {
namespace {

ExitCode run(int argc, const char* const* argv) {
    const std::variant<Arguments, ExitCode> parsed = parseArguments(argc, argv);
    if (const auto* code = std::get_if<ExitCode>(&parsed)) {
        return *code;
    }
    const auto& arguments = std::get<Arguments>(parsed);
    setLanguage(arguments.language);
    const Job job{os::stopOnInterrupt(), showProgress};
    const std::optional<ThreadLimit> limit(arguments.threads);
    const Result<ExitCode> outcome = arguments.command(arguments, job);
    if (!outcome) {
        say(outcome.error().cancelled ? translated("Interrupted.") : "dumpscope-cli: " + outcome.error().text());
    }
    return outcome.value_or(ExitCode::CouldNotRun);
}

} // namespace
} // namespace dumpscope::cli

int main(int argc, char** argv) {
    using namespace dumpscope::cli;
    try {
        return static_cast<int>(run(argc, argv));
    } catch (const std::exception& error) {
        say(std::string("dumpscope-cli: ") + error.what());
        return static_cast<int>(ExitCode::CouldNotRun);
    }
}
