#include "ui/watch/hits_panel.h"

#include "core/base/language.h"
#include "core/report/check_report.h"
#include "core/report/gap_text.h"
#include "ui/export/reports.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/layer_name.h"
#include "ui/widgets/panel_bar.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QScrollBar>

namespace dumpscope::ui {

HitsPanel::HitsPanel(Session& session, WatchController& watch)
    : m_session(session), m_watch(watch), m_model(new HitsModel(this)),
      m_view(new TableView(m_model, HitsModel::Evidence, tr("Hits"))), m_kind(new QComboBox), m_grouping(new QComboBox),
      m_status(new ElidedLabel("dim")) {
    m_view->setItemDelegateForColumn(HitsModel::Layer, new LayerDelegate(this));
    m_kind->setAccessibleName(tr("Hits or unchecked"));
    using Kind = GroupedOutcomes::Kind;
    addChoices<Kind>(m_kind,
                     {{Kind::Hits, tr("Hits")}, {Kind::Unchecked, tr("Unchecked")}, {Kind::Expected, tr("Expected")}});
    m_grouping->setAccessibleName(tr("Grouping"));
    addChoices<HitGrouping>(m_grouping, {{HitGrouping::None, tr("In execution order")},
                                         {HitGrouping::Watchpoint, tr("By watchpoint")},
                                         {HitGrouping::Scope, tr("By scope")},
                                         {HitGrouping::Step, tr("By step")},
                                         {HitGrouping::Rank, tr("By rank")}});
    m_status->setAccessibleName(tr("Outcome of the check"));
    m_status->setContentsMargins(8, 0, 8, 0);

    auto* bar = new PanelBar;
    m_export = bar->addAction(icon("box-arrow-up"), tr("&Export report…"), QKeySequence("Ctrl+E"), this,
                              &HitsPanel::exportReport);
    const auto addStep = [this](int direction, const QString& text, const QKeySequence& keys) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, [this, direction] { step(direction); });
        m_navigation << action;
    };
    addStep(1, tr("&Next hit"), QKeySequence("F8"));
    addStep(-1, tr("&Previous hit"), QKeySequence("Shift+F8"));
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
        if (m_model->outcomeAt(index.row()) == nullptr) {
            m_model->toggleGroupAt(index.row());
        } else {
            revealRow(index.row());
        }
        m_view->verticalScrollBar()->setValue(position);
    });
    connect(&session, &Session::coverageChanged, this, [this] {
        m_view->setColumnShown(HitsModel::Run, m_session.coverage().runs.size() > 1);
        m_view->setColumnShown(HitsModel::Step, m_session.coverage().steps.size() > 1);
        m_view->setColumnShown(HitsModel::Rank, m_session.coverage().ranks.size() > 1);
    });
    m_view->setColumnShown(HitsModel::Layer, false);
    showStatus();
}

void HitsPanel::regroup() {
    m_shown = m_watch.result();
    if (!m_shown) {
        m_lane.drop();
        m_model->setOutcomes({});
        m_view->setColumnShown(HitsModel::Layer, false);
        return;
    }
    m_lane.refresh(
        [grouped = GroupedOutcomes{m_shown, currentChoice<GroupedOutcomes::Kind>(m_kind)},
         grouping = currentChoice<HitGrouping>(m_grouping), known = m_model->layers()](const Job&) {
            return Result<GroupedOutcomes>({grouped.result, grouped.kind,
                                            groupOutcomes(*grouped.result, grouped.outcomes(), grouping),
                                            preparedLayers(grouped.result->catalog(), known)});
        },
        [this](Result<GroupedOutcomes> grouped) {
            m_model->setOutcomes(std::move(grouped).value_or(GroupedOutcomes()));
            m_view->setColumnShown(HitsModel::Layer, m_model->layers() && m_model->layers()->knowsAny());
            showStatus();
        });
}

void HitsPanel::showStatus() {
    const CheckResult* result = m_watch.result().get();
    QString status;
    if (result != nullptr && m_watch.isChecking()) {
        status = toQt(translatedPlural("Checking: {} hit so far", "Checking: {} hits so far", result->hits.size()));
    } else if (result != nullptr) {
        status = toQt(withGaps(headlineOf(*result), result->completeness));
    }
    m_status->setFullText(status);
    const bool isFinished = result != nullptr && !m_watch.isChecking();
    if (m_watch.set().watchpoints.empty()) {
        m_view->setPlaceholder(tr("Nothing has been checked: there are no watchpoints yet."));
    } else if (isFinished && currentChoice<GroupedOutcomes::Kind>(m_kind) == GroupedOutcomes::Kind::Unchecked) {
        m_view->setPlaceholder(tr("Nothing that the watchpoints select was left unchecked."));
    } else {
        m_view->setPlaceholder(status);
    }
    m_export->setEnabled(isFinished);
}

void HitsPanel::step(int direction) {
    Q_EMIT wantsToBeSeen();
    const int rows = m_model->wholeRowCount();
    // Without a selection, the first step leads to the first or the last row.
    int row = direction > 0 ? -1 : 0;
    if (m_view->selectionModel()->hasSelection()) {
        row = m_view->currentIndex().row();
    }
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
    askToSaveReport(this, m_session, "report.html", [result = m_watch.result()](ReportFormat format, const Job& job) {
        return checkReport(*result, allProblems(*result), format, job);
    });
}

} // namespace dumpscope::ui
