#pragma once

#include "tests/bench/support/harness.h"
#include "ui/shell/main_window.h"

#include <QElapsedTimer>

namespace dumpscope::bench {

/// The real window, painted in memory, with a clock on its event loop.
class TimedWindow : public ui::MainWindow {
public:
    TimedWindow();

    /// Milliseconds from the start of `action` until `isDone`, or else until no job is left.
    double timeOf(const Work& action, const std::function<bool()>& isDone = {});
    /// The longest that the event loop was kept waiting in `timeOf` since the last call, in milliseconds.
    double takeLongestStall() { return std::exchange(m_longestStall, 0); }
    /// Of the whole process, since this window was made.
    static double peakMegabytes();

    template <class Widget = QWidget>
    Widget* find(const QString& accessibleName) const {
        const QList<Widget*> all = findChildren<Widget*>();
        return *std::ranges::find(all, accessibleName, &QWidget::accessibleName);
    }

private:
    double m_longestStall = 0;
};

} // namespace dumpscope::bench
