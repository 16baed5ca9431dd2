#pragma once

#include "ui/session/compare_controller.h"
#include "ui/session/diagnosis_controller.h"
#include "ui/session/host_controller.h"
#include "ui/session/live_controller.h"
#include "ui/session/session.h"
#include "ui/session/verify_controller.h"
#include "ui/session/watch_controller.h"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace dumpscope::ui {

class BottomTabs;
class OverviewPanel;
class SidePanelToggle;
class TensorsPanel;
class TopBar;

/// Puts the panels together. It holds no state of its own beyond their arrangement.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Session& session() { return m_session; }
    DiagnosisController& diagnosis() { return m_diagnosis; }
    CompareController& comparison() { return m_compare; }
    WatchController& watch() { return m_watch; }
    LiveController& live() { return m_live; }

    /// False if there is no view of this name.
    bool showView(const QString& name);
    QStringList viewNames() const;
    /// Once the dump is loaded, selects the first operator that matches: its output, and a bad one for preference.
    void selectWhenLoaded(const std::string& pattern);
    /// Nothing is being loaded or computed.
    bool isSettled() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* buildWorkspace();
    void addView(const QString& name, const QString& title, QWidget* view);
    QList<QAction*> buildFileMenu();
    void buildOtherMenus();
    void addPanelToggles(QMenu& menu);
    void followContent();
    void showDump();
    void selectPending();

    Session m_session;
    HostController m_hosts{m_session};
    DiagnosisController m_diagnosis{m_session};
    VerifyController m_verification{m_session, m_diagnosis};
    WatchController m_watch{m_session};
    CompareController m_compare{m_session};
    LiveController m_live{m_session, m_watch};
    TopBar* m_topBar;
    QStackedWidget* m_pages = nullptr;
    QTabWidget* m_views = nullptr;
    OverviewPanel* m_overview = nullptr;
    TensorsPanel* m_tensors = nullptr;
    BottomTabs* m_bottom = nullptr;
    SidePanelToggle* m_treeToggle = nullptr;
    SidePanelToggle* m_callToggle = nullptr;
    std::vector<QSplitter*> m_splitters;
    std::optional<std::string> m_pendingSelection;
    JobLane m_selectLane;
};

} // namespace dumpscope::ui
