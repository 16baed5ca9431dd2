#include "ui/session/verify_controller.h"

namespace dumpscope::ui {

VerifyController::VerifyController(Session& session, const DiagnosisController& diagnosis)
    : m_session(session), m_diagnosis(diagnosis) {
    connect(&session, &Session::dumpChanged, this, &VerifyController::clear);
    connect(&session, &Session::stateChanged, this, &VerifyController::followSession);
    connect(&diagnosis, &DiagnosisController::changed, this, &VerifyController::followSession);
    connect(&session, &Session::cancelRequested, this, &VerifyController::stop);
    connect(&m_lane, &JobLane::progressed, this, &VerifyController::progressed);
    connect(&m_lane, &JobLane::becameIdle, this, [this] {
        // A job that was dropped, as all are when a host is lost, delivers no outcome.
        if (m_isRunning) {
            m_isRunning = false;
            m_isStopped = true;
            Q_EMIT changed();
        }
    });
}

void VerifyController::clear() {
    m_lane.drop();
    m_result.reset();
    m_requested.reset();
    m_isRunning = false;
    m_isStopped = false;
    Q_EMIT changed();
}

void VerifyController::followSession() {
    const bool isNew = !m_requested || !m_requested->isSameAs(m_session.catalog());
    const bool isDiagnosed = m_session.state() == Session::State::Ready && m_diagnosis.isFinal();
    if (isDiagnosed && isNew && !m_isStopped && !m_isRunning) {
        start();
    }
}

void VerifyController::start() {
    m_requested = m_session.catalog();
    m_isRunning = true;
    m_isStopped = false;
    m_lane.run([catalog = m_session.catalog()](const Job& job) { return verifyRun(catalog, {}, job); },
               [this](Result<VerifiedRun> run) {
                   m_isRunning = false;
                   m_isStopped = !run;
                   if (run) {
                       m_result = std::make_shared<const VerifiedRun>(std::move(*run));
                   } else if (!run.error().cancelled) {
                       m_session.showError(run.error());
                   }
                   Q_EMIT changed();
                   if (foundAnything() && !m_session.selection() && !m_session.canGo(-1)) {
                       m_session.select(m_result->catalog[m_result->verification.findings.front().tensor]);
                   }
                   // A dump that is followed may have grown meanwhile.
                   followSession();
               });
    Q_EMIT changed();
}

} // namespace dumpscope::ui
