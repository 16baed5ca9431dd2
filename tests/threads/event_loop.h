#pragma once

#include "ui/session/job_lane.h"

#include <QCoreApplication>

namespace dumpscope::test {

/// Runs the event loop until no job is left.
inline void settle() {
    while (!ui::JobLane::allIdle()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

} // namespace dumpscope::test
