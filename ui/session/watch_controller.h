#pragma once

#include "core/watch/check_result.h"
#include "ui/session/session.h"

#include <QUndoStack>

namespace dumpscope::ui {

/// Owns the watchpoints, keeps them across restarts, and checks them again whenever they or the dump change.
class WatchController : public QObject {
    Q_OBJECT

public:
    explicit WatchController(Session& session);

    const WatchSet& set() const { return m_set; }
    /// Null until there is one. While `isChecking`, it is partial or from before the last edit.
    const std::shared_ptr<const CheckResult>& result() const { return m_result; }
    bool isChecking() const { return m_session.isLoading() || m_lane.isBusy(); }
    QUndoStack& undoStack() { return m_undo; }

    /// One step that can be undone.
    void change(const QString& description, WatchSet set);

    void add(Watchpoint watchpoint);
    void addRecommended();
    /// Replaces the watchpoints by those of a file.
    void load(const std::string& path);

    /// Takes up what the last run of the program, or another window, has saved.
    void loadSaved();

Q_SIGNALS:
    void setChanged();
    void resultChanged();
    void watchpointsAdded();

private:
    class Change;

    void apply(WatchSet set);
    void save();
    enum class Trigger : std::uint8_t {
        /// The running check is of no use any more.
        Edit,
        /// The running check may finish first.
        NewContent,
        /// No more values are read, and what was not reached is listed as unchecked.
        Cancel,
    };
    void recheck(Trigger trigger);
    void show(std::shared_ptr<const CheckResult> result);

    Session& m_session;
    WatchSet m_set;
    QUndoStack m_undo;
    std::string m_savedPath;
    std::optional<FileStamp> m_savedStamp;
    std::shared_ptr<const CheckResult> m_result;
    JobLane m_editLane;
    JobLane m_lane{JobLane::Priority::Background};
};

} // namespace dumpscope::ui
