#include "ui/session/diagnosis_controller.h"

#include <utility>

namespace dumpscope::ui {

DiagnosisController::DiagnosisController(Session& session) : m_session(session) {
    connect(&session, &Session::dumpChanged, this, &DiagnosisController::clear);
    connect(&session, &Session::contentChanged, this, &DiagnosisController::diagnoseAgain);
    connect(&session, &Session::stateChanged, this, &DiagnosisController::changed);
    connect(&session, &Session::filterChanged, this, &DiagnosisController::followFilter);
    clear();
}

std::shared_ptr<const std::vector<TensorId>> DiagnosisController::expectedTensors() const {
    if (!hasGrownFrom(m_session.catalog(), m_outcome.diagnosis->catalog)) {
        return std::make_shared<const std::vector<TensorId>>();
    }
    return m_outcome.expected;
}

bool DiagnosisController::isFinal() const {
    return !m_session.isLoading() && m_outcome.diagnosis->catalog.isSameAs(m_session.catalog());
}

void DiagnosisController::clear() {
    m_lane.drop();
    m_outcome = {.diagnosis = std::make_shared<const Diagnosis>(),
                 .expected = std::make_shared<const std::vector<TensorId>>()};
    Q_EMIT changed();
}

void DiagnosisController::diagnoseAgain() {
    if (m_session.state() == Session::State::Closed) {
        return;
    }
    // A diagnosis of a part of the dump is not worth waiting for once all of it is there.
    if (std::exchange(m_isOfPart, m_session.isLoading()) && !m_session.isLoading()) {
        m_lane.drop();
    }
    const auto work = [catalog = m_session.catalog(), filter = m_session.filter(),
                       traces = m_session.traces()](const Job& job) -> Result<Outcome> {
        ASSIGN_OR_RETURN(const auto trace, sharedTrace(traces, catalog, job));
        ASSIGN_OR_RETURN(Diagnosis diagnosis, diagnose(catalog, job, trace));
        Outcome outcome{.profile = profileOf(diagnosis, filter),
                        .expected = std::make_shared<const std::vector<TensorId>>(diagnosis.expectedTensors()),
                        .timeline = timelineOf(diagnosis.incidents),
                        .badTensors = countBadTensors(diagnosis)};
        outcome.diagnosis = std::make_shared<const Diagnosis>(std::move(diagnosis));
        return outcome;
    };
    m_lane.refresh(work, [this](Result<Outcome> outcome) { publish(std::move(outcome)); });
}

void DiagnosisController::followFilter() {
    // A new profile alone would take the place of a diagnosis that is waiting.
    if (m_lane.isBusy()) {
        diagnoseAgain();
        return;
    }
    const auto work = [known = m_outcome, filter = m_session.filter()](const Job&) -> Result<Outcome> {
        Outcome outcome = known;
        outcome.profile = profileOf(*known.diagnosis, filter);
        return outcome;
    };
    if (m_session.state() != Session::State::Closed) {
        m_lane.refresh(work, [this](Result<Outcome> outcome) { publish(std::move(outcome)); });
    }
}

void DiagnosisController::publish(Result<Outcome> outcome) {
    if (!outcome) {
        m_session.showError(outcome.error());
        return;
    }
    const std::shared_ptr<const std::vector<TensorId>> expectedBefore = expectedTensors();
    m_outcome = std::move(*outcome);
    if (*expectedTensors() != *expectedBefore) {
        Q_EMIT expectedChanged();
    }
    Q_EMIT changed();

    const Diagnosis& diagnosis = *m_outcome.diagnosis;
    if (!isFinal() || m_session.selection() || m_session.canGo(-1)) {
        return;
    }
    if (!diagnosis.findings.empty()) {
        m_session.select(diagnosis.catalog[diagnosis.findings.front().tensor]);
    } else if (!diagnosis.incidents.empty() && diagnosis.incidents.front().tensor) {
        m_session.select(diagnosis.catalog[*diagnosis.incidents.front().tensor]);
    }
}

} // namespace dumpscope::ui
