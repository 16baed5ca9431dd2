#pragma once

#include "ui/session/watch_controller.h"
#include "ui/watch/hits_model.h"

class QComboBox;

namespace dumpscope::ui {

class ElidedLabel;

/// What the watchpoints found, and what they could not check. Every row leads to its tensor.
class HitsPanel : public QWidget {
    Q_OBJECT

public:
    HitsPanel(Session& session, WatchController& watch);

    QAction* exportAction() const { return m_export; }
    const QList<QAction*>& navigationActions() const { return m_navigation; }

Q_SIGNALS:
    void wantsToBeSeen();

private:
    void regroup();
    void showStatus();
    void step(int direction);
    void revealRow(int row);
    void exportReport();

    Session& m_session;
    WatchController& m_watch;
    HitsModel* m_model;
    TableView* m_view;
    QComboBox* m_kind;
    QComboBox* m_grouping;
    ElidedLabel* m_status;
    QAction* m_export = nullptr;
    QList<QAction*> m_navigation;
    std::shared_ptr<const CheckResult> m_shown;
    JobLane m_lane;
};

} // namespace dumpscope::ui
