#include "ui/session/watch_controller.h"

#include "core/base/output.h"
#include "core/watch/check.h"
#include "core/watch/watch_file.h"
#include "ui/widgets/strings.h"

#include <QDateTime>
#include <QFileInfo>
#include <QStandardPaths>

#include <utility>

namespace dumpscope::ui {

/// Undoing and redoing are the same exchange.
class WatchController::Change : public QUndoCommand {
public:
    Change(WatchController& controller, const QString& description, WatchSet set)
        : QUndoCommand(description), m_controller(controller), m_other(std::move(set)) {}

    void undo() override { redo(); }
    void redo() override {
        m_controller.apply(std::exchange(m_other, m_controller.set()));
        m_controller.save();
    }

private:
    WatchController& m_controller;
    WatchSet m_other;
};

WatchController::WatchController(Session& session)
    : m_session(session), m_savedPath(toPath(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                                             "/dumpscope/watchpoints.toml")) {
    session.track(m_lane);
    connect(&session, &Session::dumpChanged, this, [this] {
        m_lane.drop();
        show(nullptr);
    });
    connect(&session, &Session::contentChanged, this, [this] { recheck(Trigger::NewContent); });
    connect(&m_lane, &JobLane::becameIdle, this, &WatchController::resultChanged);
}

void WatchController::change(const QString& description, WatchSet set) {
    if (set != m_set) {
        m_undo.push(new Change(*this, description, std::move(set)));
    }
}

void WatchController::apply(WatchSet set) {
    m_set = std::move(set);
    Q_EMIT setChanged();
    recheck(Trigger::Edit);
}

void WatchController::save() {
    const Result<> saved = createFolders(toPath(QFileInfo(toQt(m_savedPath)).path())).and_then([this] {
        return writeFile(m_savedPath, watchFileText(m_set));
    });
    if (saved) {
        m_savedStamp = stampOf(m_savedPath).value_or(FileStamp());
    } else {
        m_session.showError(saved.error());
    }
}

void WatchController::loadSaved() {
    const Result<FileStamp> stamp = stampOf(m_savedPath);
    if (!stamp || (m_savedStamp && m_savedStamp->hasSizeAndTimeOf(*stamp))) {
        return;
    }
    m_savedStamp = *stamp;
    if (Result<WatchSet> saved = loadWatchFile(m_savedPath)) {
        m_undo.clear();
        apply(std::move(*saved));
    } else {
        // The next edit would overwrite it.
        const QString kept = toQt(m_savedPath) + QDateTime::currentDateTime().toString(".yyyyMMdd-hhmmss");
        QFile::copy(toQt(m_savedPath), kept);
        m_session.showError(
            {.file = m_savedPath, .message = Message("{}; a copy is kept as {}", saved.error().message, toPath(kept))});
    }
}

void WatchController::add(Watchpoint watchpoint) {
    WatchSet set = m_set;
    set.watchpoints.push_back(std::move(watchpoint));
    change(tr("add watchpoint"), std::move(set));
    Q_EMIT watchpointsAdded();
}

void WatchController::load(const std::string& path) {
    m_editLane.run([path](const Job&) { return loadWatchFile(path); },
                   [this](Result<WatchSet> set) {
                       if (set) {
                           change(tr("load watchpoints"), std::move(*set));
                       } else {
                           m_session.showError(set.error());
                       }
                   });
}

void WatchController::addRecommended() {
    using Watchpoints = std::vector<Watchpoint>;
    m_editLane.run(
        [catalog = m_session.catalog()](const Job&) { return Result<Watchpoints>(recommendedWatchpoints(catalog)); },
        [this](const Result<Watchpoints>& recommended) {
            WatchSet set = m_set;
            set.addMissing(recommended.value_or(Watchpoints()));
            change(tr("add recommended watchpoints"), std::move(set));
            Q_EMIT watchpointsAdded();
        });
}

void WatchController::recheck(Trigger trigger) {
    if (m_set.watchpoints.empty() || m_session.state() == Session::State::Closed) {
        m_lane.drop();
        show(nullptr);
        return;
    }
    // While the scan runs it supplies the summaries, and nothing is read a second time beside it.
    const bool readsValues = trigger != Trigger::Cancel && m_session.state() == Session::State::Ready;
    const auto work = [this, readsValues, catalog = m_session.catalog(), set = m_set, traces = m_session.traces(),
                       last = m_result ? m_result->evaluator
                                       : nullptr](const Job& job, PartialResults& partial) -> Result<CheckResult> {
        CheckOptions options{.readsValues = readsValues};
        options.onPartial = [&](CheckResult soFar) {
            partial.post([this, result = std::make_shared<const CheckResult>(std::move(soFar))] { show(result); });
        };
        ASSIGN_OR_RETURN(options.trace, sharedTrace(traces, catalog, job));
        return check(Evaluator::after(last, catalog), set, options, job);
    };
    const auto done = [this, trigger](Result<CheckResult> result) {
        if (result) {
            show(std::make_shared<const CheckResult>(std::move(*result)));
        } else if (result.error().cancelled && trigger != Trigger::Cancel) {
            recheck(Trigger::Cancel);
        } else {
            m_session.showError(result.error());
        }
    };
    if (trigger == Trigger::Edit) {
        m_lane.run(work, done);
    } else {
        m_lane.refresh(work, done);
    }
}

void WatchController::show(std::shared_ptr<const CheckResult> result) {
    m_result = std::move(result);
    Q_EMIT resultChanged();
}

} // namespace dumpscope::ui
