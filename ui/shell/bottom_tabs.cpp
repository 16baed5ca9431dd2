#include "ui/shell/bottom_tabs.h"

#include "ui/session/compare_controller.h"
#include "ui/session/watch_controller.h"
#include "ui/shell/problems_model.h"
#include "ui/watch/hits_panel.h"
#include "ui/watch/watchpoints_panel.h"
#include "ui/widgets/text.h"

#include <QSplitter>

namespace dumpscope::ui {
namespace {

constexpr int kUnfoldedHeight = 190;

QString withCount(const QString& title, std::size_t count) {
    return count == 0 ? title : QString("%1  %2").arg(title, countString(count));
}

} // namespace

BottomTabs::BottomTabs(Session& session, WatchController& watch, CompareController& compare)
    : m_session(session), m_watch(watch), m_compare(compare), m_watchpoints(new WatchpointsPanel(session, watch)),
      m_hits(new HitsPanel(session, watch)), m_problems(new ProblemsModel(this)) {
    auto* problemsView = new TableView(m_problems, 1, tr("Problems"));
    problemsView->setPlaceholder(tr("No file has failed to be read."));
    addTab(m_watchpoints, {});
    addTab(m_hits, {});
    addTab(problemsView, {});
    connect(this, &QTabWidget::tabBarClicked, this, [this](int index) { unfold(widget(index)); });
    connect(&session, &Session::coverageChanged, this, &BottomTabs::refresh);
    connect(&watch, &WatchController::resultChanged, this, &BottomTabs::refresh);
    connect(&watch, &WatchController::setChanged, this, &BottomTabs::refresh);
    connect(&compare, &CompareController::changed, this, &BottomTabs::refresh);
    connect(&watch, &WatchController::watchpointsAdded, this, [this] { unfold(m_hits); });
    connect(m_hits, &HitsPanel::wantsToBeSeen, this, [this] { unfold(m_hits); });
}

bool BottomTabs::isFolded() const {
    return qobject_cast<QSplitter*>(parentWidget())->sizes().back() < 2 * kFoldedHeight;
}

void BottomTabs::unfold(QWidget* page) {
    setCurrentWidget(page);
    auto* splitter = qobject_cast<QSplitter*>(parentWidget());
    if (const QList<int> sizes = splitter->sizes(); isFolded()) {
        splitter->setSizes({std::max(sizes.front() + sizes.back() - kUnfoldedHeight, 1), kUnfoldedHeight});
    }
}

void BottomTabs::refresh() {
    ProblemsModel::Lists lists{m_session.problems()};
    if (const auto& result = m_watch.result()) {
        lists.emplace_back(result, &result->problems);
    }
    if (const auto& result = m_compare.result()) {
        lists.emplace_back(result, &result->otherProblems);
    }
    const bool hadNone = m_problems->wholeRowCount() == 0;
    m_problems->setProblems(std::move(lists));
    setTabText(0, withCount(tr("Watchpoints"), m_watch.set().watchpoints.size()));
    const std::size_t hits = m_watch.result() ? m_watch.result()->hits.size() : 0;
    if (hits > 0 && !m_hasHits && isFolded()) {
        unfold(m_hits);
    }
    m_hasHits = hits > 0;
    setTabText(1, withCount(tr("Hits"), hits));
    setTabText(2, withCount(tr("Problems"), m_problems->wholeRowCount()));
    if (hadNone && m_problems->wholeRowCount() > 0 && m_watch.set().watchpoints.empty()) {
        unfold(widget(2));
    }
}

} // namespace dumpscope::ui
