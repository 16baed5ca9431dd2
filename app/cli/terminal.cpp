#include "app/cli/terminal.h"

#include "core/base/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

namespace dumpscope::cli {
namespace {

std::mutex progressMutex;
bool progressIsShown = false;

void put(const std::string& text) {
    // There is nowhere left to report a failure to.
    (void)std::fputs(text.c_str(), stderr);
}

} // namespace

void say(std::string_view text) {
    clearProgress();
    put(printable(text) + "\n");
}

void showProgress(const Progress& progress) {
    static const bool kIsTerminal = ::isatty(STDERR_FILENO) != 0;
    if (kIsTerminal) {
        const std::scoped_lock lock(progressMutex);
        progressIsShown = true;
        put(progress.total == 0 ? fmt::format("\r{}...\x1b[K", progress.stage)
                                : fmt::format("\r{}: {:.0f}%\x1b[K", progress.stage, 100 * progress.share()));
    }
}

void clearProgress() {
    const std::scoped_lock lock(progressMutex);
    put(progressIsShown ? "\r\x1b[K" : "");
    progressIsShown = false;
}

std::stop_token stopOnInterrupt() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    // A signal handler may not request a stop, so a thread waits for the signals instead.
    std::thread([signals, stop = source] {
        int signal = 0;
        sigwait(&signals, &signal);
        stop.request_stop();
        sigwait(&signals, &signal);
        ::_exit(128 + signal);
    }).detach();
    return source.get_token();
}

} // namespace dumpscope::cli
