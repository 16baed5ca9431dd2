#pragma once

#include "core/catalog/coverage.h"
#include "core/catalog/query.h"
#include "core/flow/operator_context.h"
#include "core/source/bundle/run_reader.h"
#include "core/watch/follow.h"
#include "ui/session/job_lane.h"

#include <QTimer>

namespace dumpscope::ui {

/// The open dump and the one selection. Panels know only this, and never each other.
class Session : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { Closed, Reading, Scanning, Ready, Stopped };

    Session();

    void open(std::vector<std::string> paths);
    void openDemo();
    /// Reads what has changed, and resumes a stopped scan.
    void reload();
    void close();
    void reinterpret(Reinterpretation reinterpretation);
    void attachGraph(const std::string& path);
    void setFollowing(bool following);

    State state() const { return m_state; }
    bool isLoading() const { return m_state == State::Reading || m_state == State::Scanning; }
    /// The catalog is from the index, and the files have not been checked against it.
    bool isProvisional() const { return m_isProvisional; }
    bool isFollowing() const { return m_following; }
    const std::vector<std::string>& paths() const { return m_paths; }
    const Catalog& catalog() const { return m_catalog; }
    const std::shared_ptr<FlowCache>& flows() const { return m_flows; }
    /// The tensors of the catalog whose bad values the diagnosis has set aside, sorted. Never null.
    std::shared_ptr<const std::vector<TensorId>> expectedTensors() const { return m_expected; }
    void setExpectedTensors(const Catalog& of, std::vector<TensorId> tensors);
    const Coverage& coverage() const { return m_coverage; }
    /// Never null.
    const std::shared_ptr<const std::vector<Error>>& problems() const { return m_problems; }

    std::optional<TensorView> selection() const;
    /// The tensor may be from an earlier catalog of the same dump. Stepping through rows is not worth remembering.
    void select(const TensorView& tensor, bool remembered = false);
    /// Selects it, and changes the filter if that hides it.
    void reveal(const TensorView& tensor);
    /// Selects a node of the graph of which the dump has nothing.
    void inspect(const OperatorContext& node);
    bool canGo(int direction) const;
    void go(int direction);

    /// The step, rank, scope and words that all views are limited to.
    const TensorFilter& filter() const { return m_filter; }
    void setFilter(TensorFilter filter);

    /// Shows the lane's progress in the window, and lets Cancel stop it.
    void track(JobLane& lane);
    void cancel();
    /// Runs an export or the like. Its text or its error is shown as a notice.
    void runTask(std::function<Result<std::string>(const Job&)> task);

    void notify(const QString& text) { Q_EMIT noticed(text, false); }
    void complain(const Error& error);

Q_SIGNALS:
    /// Another dump, or none.
    void dumpChanged();
    void stateChanged();
    /// The catalog has grown or was replaced, or more of its statistics are known. Comes a few times a second at most.
    void contentChanged();
    void coverageChanged();
    void expectedChanged();
    void selectionChanged();
    void nodeInspected(const dumpscope::OperatorContext& node);
    /// The selection was made by a jump from a hit or a finding.
    void hitRevealed();
    /// Asks the window for a view, by its name on the command line.
    void viewRequested(const QString& name);
    /// A row-major position in the selected tensor.
    void elementRevealed(std::int64_t position);
    void filterChanged();
    /// An empty stage means that nothing is running.
    void progressed(const dumpscope::Progress& progress);
    void noticed(const QString& text, bool isError);
    void cancelRequested();

private:
    /// Says so if another is running.
    bool refusesTask();
    void load(bool isPoll);
    void adopt(Catalog catalog);
    void finishLoading(const Result<Catalog>& outcome, bool isPoll);
    void setState(State state);
    void announceContent();
    std::optional<TensorId> idOf(const TensorView& tensor) const;

    State m_state = State::Closed;
    std::vector<std::string> m_paths;
    ReadOptions m_options;
    std::shared_ptr<RunReader> m_reader;
    Catalog m_catalog;
    std::shared_ptr<FlowCache> m_flows;
    std::shared_ptr<const std::vector<TensorId>> m_expected = std::make_shared<std::vector<TensorId>>();
    Coverage m_coverage;
    std::shared_ptr<const std::vector<Error>> m_problems = std::make_shared<std::vector<Error>>();
    TensorFilter m_filter;
    /// The selection is the entry at the position.
    std::vector<TensorId> m_history;
    std::size_t m_position = 0;

    bool m_isProvisional = false;
    bool m_following = false;
    std::uint64_t m_dumpState = 0;
    std::shared_ptr<ProblemQuarantine> m_quarantine;
    QTimer m_poll;
    QTimer m_tick;

    JobLane m_coverageLane;
    JobLane m_taskLane{JobLane::Priority::Background};
    JobLane m_loadLane{JobLane::Priority::Background};
};

} // namespace dumpscope::ui
