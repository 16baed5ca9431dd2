#pragma once

#include "core/diagnose/bad_count.h"
#include "core/diagnose/fault_timeline.h"
#include "core/diagnose/profile.h"
#include "ui/session/session.h"

namespace dumpscope::ui {

/// Keeps the diagnosis of the open dump up to date, and selects its first finding if nothing has been selected.
class DiagnosisController : public QObject {
    Q_OBJECT

public:
    explicit DiagnosisController(Session& session);

    /// Never null. While the dump is being loaded, it is of an earlier snapshot.
    const std::shared_ptr<const Diagnosis>& result() const { return m_outcome.diagnosis; }
    /// Whether the result is of all that the session holds.
    bool isFinal() const;
    /// Of the step that the filter asks for.
    const Profile& profile() const { return m_outcome.profile; }
    const FaultTimeline& timeline() const { return m_outcome.timeline; }
    BadTensorCount badTensors() const { return m_outcome.badTensors; }
    /// The tensors of the session's catalog whose bad values are harmless, sorted. Never null.
    std::shared_ptr<const std::vector<TensorId>> expectedTensors() const;

Q_SIGNALS:
    void changed();
    void expectedChanged();

private:
    struct Outcome {
        std::shared_ptr<const Diagnosis> diagnosis;
        Profile profile;
        std::shared_ptr<const std::vector<TensorId>> expected;
        FaultTimeline timeline;
        BadTensorCount badTensors;
    };

    void clear();
    void diagnoseAgain();
    void followFilter();
    void publish(Result<Outcome> outcome);

    Session& m_session;
    Outcome m_outcome;
    /// Of the last diagnosis that was asked for.
    bool m_isOfPart = false;
    JobLane m_lane{JobLane::Priority::Background};
};

} // namespace dumpscope::ui
