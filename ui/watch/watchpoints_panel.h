#pragma once

#include "ui/watch/watch_controller.h"
#include "ui/widgets/table.h"

class QToolBar;

namespace dumpscope::ui {

/// The list of watchpoints, with what each has found.
class WatchpointsPanel : public QWidget {
public:
    WatchpointsPanel(Session& session, WatchController& watch);

    const QList<QAction*>& menuActions() const { return m_menuActions; }

private:
    void addEditActions(QToolBar* bar);
    void addFileActions(QToolBar* bar);

    Session& m_session;
    WatchController& m_watch;
    TableView* m_view;
    QList<QAction*> m_menuActions;
};

} // namespace dumpscope::ui
