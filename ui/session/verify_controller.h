#pragma once

#include "core/verify/verified_run.h"
#include "ui/session/diagnosis_controller.h"
#include "ui/session/job_lane.h"
#include "ui/session/session.h"

#include <memory>

namespace dumpscope::ui {

/// Verifies the open dump in the background, once it is diagnosed: the verdict needs all cores, and its finding is the
/// one to select.
class VerifyController : public QObject {
    Q_OBJECT

public:
    VerifyController(Session& session, const DiagnosisController& diagnosis);

    /// Null until there is one. It may be of an earlier catalog of the same dump.
    const std::shared_ptr<const VerifiedRun>& result() const { return m_result; }
    bool foundAnything() const { return m_result && m_result->foundAnything(); }
    bool isRunning() const { return m_isRunning; }
    /// The last verification was cancelled, or it failed.
    bool isStopped() const { return m_isStopped; }

    void start();
    void stop() { m_lane.cancel(); }

Q_SIGNALS:
    void changed();
    void progressed(const dumpscope::Progress& progress);

private:
    void clear();
    void followSession();

    Session& m_session;
    const DiagnosisController& m_diagnosis;
    std::shared_ptr<const VerifiedRun> m_result;
    /// What the latest verification was given.
    std::optional<Catalog> m_requested;
    bool m_isRunning = false;
    bool m_isStopped = false;
    JobLane m_lane{JobLane::Priority::Background};
};

} // namespace dumpscope::ui
