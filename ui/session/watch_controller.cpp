#include "ui/session/watch_controller.h"

#include "core/base/output.h"
#include "core/watch/check.h"
#include "core/watch/watch_file.h"
#include "ui/watch/watchpoint_editor.h"
#include "ui/widgets/text.h"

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
    connect(&session, &Session::contentChanged, this, [this] { recheck(true); });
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
    recheck(false);
}

void WatchController::save() {
    const Result<> saved = createFolders(toPath(QFileInfo(toQt(m_savedPath)).path())).and_then([this] {
        return writeFile(m_savedPath, watchFileText(m_set));
    });
    if (saved) {
        m_savedStamp = stampOf(m_savedPath).value_or(FileStamp());
    } else {
        m_session.complain(saved.error());
    }
}

void WatchController::loadSaved() {
    const Result<FileStamp> stamp = stampOf(m_savedPath);
    if (!stamp || std::exchange(m_savedStamp, *stamp) == *stamp) {
        return;
    }
    if (Result<WatchSet> saved = loadWatchFile(m_savedPath)) {
        m_undo.clear();
        apply(std::move(*saved));
    } else {
        // The next edit would overwrite it.
        const QString kept = toQt(m_savedPath) + QDateTime::currentDateTime().toString(".yyyyMMdd-hhmmss");
        QFile::copy(toQt(m_savedPath), kept);
        m_session.complain({m_savedPath, saved.error().message.text() + "; a copy is kept as " + toPath(kept)});
    }
}

void WatchController::add(QWidget* parent, Selector selector) {
    auto* editor = new WatchpointEditor(parent, m_session.catalog(), m_set, {.selector = std::move(selector)});
    connect(editor, &QDialog::accepted, this, [this, editor] {
        WatchSet set = m_set;
        set.watchpoints.push_back(editor->watchpoint());
        change(tr("add watchpoint"), std::move(set));
        Q_EMIT watchpointsAdded();
    });
    editor->open();
}

void WatchController::addFor(QWidget* parent, const TensorView& tensor) {
    add(parent,
        {.nodes = {tensor.op()}, .io = tensor.io() <= Direction::Output ? std::optional(tensor.io()) : std::nullopt});
}

void WatchController::edit(QWidget* parent, std::size_t index) {
    WatchSet others = m_set;
    others.watchpoints.erase(others.watchpoints.begin() + static_cast<std::ptrdiff_t>(index));
    auto* editor = new WatchpointEditor(parent, m_session.catalog(), others, m_set.watchpoints[index]);
    connect(editor, &QDialog::accepted, this, [this, editor, others, index]() mutable {
        others.watchpoints.insert(others.watchpoints.begin() + static_cast<std::ptrdiff_t>(index),
                                  editor->watchpoint());
        change(tr("edit watchpoint"), others);
    });
    editor->open();
}

void WatchController::addRecommended() {
    using Watchpoints = std::vector<Watchpoint>;
    m_recommendLane.run(
        [catalog = m_session.catalog()](const Job&) { return Result<Watchpoints>(recommendedWatchpoints(catalog)); },
        [this](const Result<Watchpoints>& recommended) {
            WatchSet set = m_set;
            set.addMissing(recommended.value_or(Watchpoints()));
            change(tr("add recommended watchpoints"), std::move(set));
            Q_EMIT watchpointsAdded();
        });
}

void WatchController::recheck(bool isRefresh, bool mayRead) {
    if (m_set.watchpoints.empty() || m_session.state() == Session::State::Closed) {
        m_lane.drop();
        show(nullptr);
        return;
    }
    // While the scan runs it supplies the summaries, and nothing is read a second time beside it.
    const auto work = [this, catalog = m_session.catalog(), set = m_set,
                       readsValues = mayRead && m_session.state() == Session::State::Ready,
                       last = m_result ? m_result->evaluator : nullptr](const Job& job, Courier& courier) {
        const auto evaluator = Evaluator::after(last, catalog);
        const auto showPartial = [&](CheckResult partial) {
            courier.post([this, result = std::make_shared<const CheckResult>(std::move(partial))] { show(result); });
        };
        return check(evaluator, set, {.readsValues = readsValues, .onPartial = showPartial}, job);
    };
    const auto done = [this, mayRead](Result<CheckResult> result) {
        // After Cancel, what was not reached is listed as unchecked.
        if (!result && result.error().cancelled && mayRead) {
            recheck(true, false);
            return;
        }
        result ? show(std::make_shared<const CheckResult>(std::move(*result))) : m_session.complain(result.error());
    };
    isRefresh ? m_lane.refresh(work, done) : m_lane.run(work, done);
}

void WatchController::show(std::shared_ptr<const CheckResult> result) {
    m_result = std::move(result);
    Q_EMIT resultChanged();
}

} // namespace dumpscope::ui
