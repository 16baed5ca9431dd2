#pragma once

#include <QWidget>

class QAction;

namespace dumpscope::ui {

class LinkList;

/// The paths that were opened last, newest first. They are kept in the settings.
QStringList recentPaths();
void addRecentPath(const QString& path);

/// What the window shows while no dump is open.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// Each action gets a button; the first is the main one.
    explicit WelcomePage(const QList<QAction*>& actions);

Q_SIGNALS:
    void recentChosen(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* m_recentHeading;
    LinkList* m_recent;
};

} // namespace dumpscope::ui
