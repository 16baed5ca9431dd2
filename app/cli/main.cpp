#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "core/base/system/heap.h"
#include "core/base/system/host.h"
#include "core/source/remote/hosts.h"

#include <exception>

namespace dumpscope::cli {
namespace {

ExitCode run(int argc, const char* const* argv) {
    const std::variant<Arguments, ExitCode> parsed = parseArguments(argc, argv);
    if (const auto* code = std::get_if<ExitCode>(&parsed)) {
        return *code;
    }
    const auto& arguments = std::get<Arguments>(parsed);
    growHeapInLargeSteps();
    setLanguage(arguments.language);
    remote::connectionSettings().threads = arguments.threads;

    std::stop_source stop;
    const std::stop_callback onInterrupt(os::stopOnInterrupt(), [&] { stop.request_stop(); });
    std::optional<Error> lostHost;
    const remote::ConnectionListener listener([&](const remote::ConnectionEvent& event) {
        if (event.kind == remote::ConnectionEvent::Kind::GivenUp) {
            lostHost = event.cause;
            stop.request_stop();
        } else if (event.kind == remote::ConnectionEvent::Kind::Restored && !stop.stop_requested()) {
            say(translated("The connection to {} was lost, and is back.", event.cause.file));
        }
    });

    const std::optional<ThreadLimit> limit(arguments.threads);
    Result<ExitCode> outcome = arguments.command(arguments, {stop.get_token(), showProgress});
    if (lostHost) {
        outcome = tl::make_unexpected(*lostHost);
    }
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
