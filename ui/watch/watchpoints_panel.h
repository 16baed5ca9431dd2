#pragma once

#include "ui/session/watch_controller.h"
#include "ui/widgets/table.h"

namespace dumpscope::ui {

class PanelBar;

/// The list of watchpoints, with what each has found.
class WatchpointsPanel : public QWidget {
public:
    WatchpointsPanel(Session& session, WatchController& watch);

    const QList<QAction*>& menuActions() const { return m_menuActions; }

private:
    void addEditActions(PanelBar* bar);
    void addFileActions(PanelBar* bar);

    Session& m_session;
    WatchController& m_watch;
    TableView* m_view;
    QList<QAction*> m_menuActions;
};

} // namespace dumpscope::ui
