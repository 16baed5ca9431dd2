#include "ui/watch/hits_panel.h"

#include "core/base/language.h"
#include "core/report/check_report.h"
#include "ui/shell/reports.h"
#include "ui/widgets/panel_bar.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>

namespace dumpscope::ui {

HitsPanel::HitsPanel(Session& session, WatchController& watch)
    : m_session(session), m_watch(watch), m_model(new HitsModel(this)),
      m_view(new TableView(m_model, HitsModel::Evidence, tr("Hits"))), m_kind(new QComboBox), m_grouping(new QComboBox),
      m_status(new ElidedLabel("dim")) {
    m_kind->setAccessibleName(tr("Hits or unchecked"));
    m_kind->addItems({tr("Hits"), tr("Unchecked"), tr("Expected")});
    m_grouping->setAccessibleName(tr("Grouping"));
    m_grouping->addItems({tr("In execution order"), tr("By watchpoint"), tr("By scope"), tr("By step"), tr("By rank")});
    m_status->setAccessibleName(tr("Outcome of the check"));
    m_status->setContentsMargins(8, 0, 8, 0);

    auto* bar = new PanelBar;
    m_export = bar->addAction(icon("box-arrow-up"), tr("&Export report…"), QKeySequence("Ctrl+E"), this,
                              &HitsPanel::exportReport);
    for (const int direction : {1, -1}) {
        auto* action = new QAction(direction > 0 ? tr("&Next hit") : tr("&Previous hit"), this);
        action->setShortcut(QKeySequence(direction > 0 ? "F8" : "Shift+F8"));
        connect(action, &QAction::triggered, this, [this, direction] { step(direction); });
        m_navigation << action;
    }
    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 0, 0, 0);
    top->setSpacing(5);
    top->addWidget(m_kind);
    top->addWidget(m_grouping);
    top->addWidget(m_status, 1);
    top->addWidget(bar);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_view);

    connect(m_kind, &QComboBox::currentIndexChanged, this, &HitsPanel::regroup);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, &HitsPanel::regroup);
    connect(&session, &Session::stateChanged, this, &HitsPanel::showStatus);
    connect(&watch, &WatchController::setChanged, this, &HitsPanel::showStatus);
    connect(&watch, &WatchController::resultChanged, this, [this] {
        showStatus();
        if (m_shown != m_watch.result()) {
            regroup();
        }
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { revealRow(current.row()); });
    connect(m_view, &QTableView::clicked, this, [this](const QModelIndex& index) {
        const int position = m_view->verticalScrollBar()->value();
        m_model->outcomeAt(index.row()) == nullptr ? m_model->toggleGroupAt(index.row()) : revealRow(index.row());
        m_view->verticalScrollBar()->setValue(position);
    });
    connect(&session, &Session::coverageChanged, this, [this] {
        m_view->setColumnShown(HitsModel::Step, m_session.coverage().steps.size() > 1);
        m_view->setColumnShown(HitsModel::Rank, m_session.coverage().ranks.size() > 1);
    });
    showStatus();
}

void HitsPanel::regroup() {
    m_shown = m_watch.result();
    if (!m_shown) {
        m_lane.drop();
        m_model->setOutcomes({});
        return;
    }
    m_lane.refresh(
        [grouped = GroupedOutcomes{m_shown, static_cast<GroupedOutcomes::Kind>(m_kind->currentIndex())},
         grouping = static_cast<HitGrouping>(m_grouping->currentIndex())](const Job&) {
            return Result<GroupedOutcomes>(
                {grouped.result, grouped.kind, groupOutcomes(*grouped.result, grouped.outcomes(), grouping)});
        },
        [this](Result<GroupedOutcomes> grouped) {
            m_model->setOutcomes(std::move(grouped).value_or(GroupedOutcomes()));
            showStatus();
        });
}

void HitsPanel::showStatus() {
    const CheckResult* result = m_watch.result().get();
    QString status = result == nullptr ? QString()
                     : m_watch.isChecking()
                         ? tr("Checking: %1 so far").arg(toQt(countText(result->hits.size(), translated("hit"))))
                         : toQt(result->headline());
    for (std::size_t i = 0; result != nullptr && !m_watch.isChecking() && i < result->remarks.size(); ++i) {
        status += (i == 0 ? tr(". ") : " ") + toQt(result->remarks[i]);
    }
    m_status->setFullText(status);
    m_view->setPlaceholder(
        m_watch.set().watchpoints.empty() ? tr("Nothing has been checked: there are no watchpoints yet.")
        : m_kind->currentIndex() != 1     ? status
                                          : tr("Nothing that the watchpoints select was left unchecked."));
    m_export->setEnabled(result != nullptr && !m_watch.isChecking());
}

void HitsPanel::step(int direction) {
    Q_EMIT wantsToBeSeen();
    const int rows = m_model->wholeRowCount();
    int row = m_view->selectionModel()->hasSelection() ? m_view->currentIndex().row() : direction > 0 ? -1 : 0;
    for (int tried = 0; tried < rows; ++tried) {
        row = (row + direction + rows) % rows;
        if (m_model->outcomeAt(row) != nullptr) {
            m_view->showRow(row);
            revealRow(row);
            return;
        }
    }
}

void HitsPanel::revealRow(int row) {
    if (const Outcome* outcome = row < 0 ? nullptr : m_model->outcomeAt(row)) {
        m_session.reveal(m_model->result().tensorOf(*outcome));
        Q_EMIT m_session.hitRevealed();
    }
}

void HitsPanel::exportReport() {
    askToSaveReport(this, m_session, "report.html", {m_watch.result()->catalog()},
                    [result = m_watch.result()](ReportFormat format, const Job& job) {
                        return checkReport(*result, allProblems(*result), format, job);
                    });
}

} // namespace dumpscope::ui
