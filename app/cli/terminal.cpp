#include "app/cli/terminal.h"

#include "core/base/system/host.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cstdio>
#include <mutex>

namespace dumpscope::cli {
namespace {

const bool kIsTerminal = os::prepareTerminal();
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
    if (kIsTerminal) {
        const std::scoped_lock lock(progressMutex);
        progressIsShown = true;
        put(progress.total == 0 ? fmt::format("\r{}...\x1b[K", progress.stage)
                                : fmt::format("\r{}: {:.0f}%\x1b[K", progress.stage, 100 * progress.share()));
    }
}

void clearProgress() {
    const std::scoped_lock lock(progressMutex);
    if (progressIsShown) {
        put("\r\x1b[K");
    }
    progressIsShown = false;
}

} // namespace dumpscope::cli
