#include "tests/bench/window/timed_window.h"

#include <QApplication>

#include <malloc.h>

#include <fstream>
#include <thread>

namespace dumpscope::bench {
namespace {

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

} // namespace

TimedWindow::TimedWindow() {
    // Forgets what making the data took.
    ::malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    resize(1500, 900);
    show();
    timeOf([] {});
    takeLongestStall();
}

double TimedWindow::timeOf(const Work& action, const std::function<bool()>& isDone) {
    QElapsedTimer whole;
    QElapsedTimer turn;
    whole.start();
    turn.start();
    action();
    int quietTurns = 0;
    while (quietTurns < 2) {
        QApplication::processEvents();
        m_longestStall = std::max(m_longestStall, millisecondsOf(turn));
        if (isDone ? isDone() : isSettled()) {
            ++quietTurns;
        } else {
            quietTurns = 0;
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
        turn.start();
    }
    return millisecondsOf(whole);
}

double TimedWindow::peakMegabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1000;
}

} // namespace dumpscope::bench
