#pragma once

#include "ui/session/session.h"

#include <QWidget>

namespace dumpscope::ui {

class DiagnosisController;
class ScopeView;
class WatchController;

/// The scopes of the chosen step and rank. Choosing one narrows the other views to it.
class ScopePanel : public QWidget {
public:
    ScopePanel(Session& session, DiagnosisController& diagnosis, WatchController& watch);

private:
    void rebuild();
    void showFilter();

    Session& m_session;
    DiagnosisController& m_diagnosis;
    ScopeView* m_view;
    TensorFilter m_places;
    bool m_isFollowing = false;
    JobLane m_lane;
};

} // namespace dumpscope::ui
