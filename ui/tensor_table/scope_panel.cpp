#include "ui/tensor_table/scope_panel.h"

#include "ui/session/diagnosis_controller.h"
#include "ui/watch/watchpoint_editor.h"
#include "ui/widgets/scope_view.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QScopedValueRollback>

namespace dumpscope::ui {

ScopePanel::ScopePanel(Session& session, DiagnosisController& diagnosis, WatchController& watch)
    : m_session(session), m_diagnosis(diagnosis), m_view(new ScopeView) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_view);
    const auto chosenNodes = [this] {
        const std::string pattern = m_view->currentPattern();
        return pattern.empty() ? std::vector<std::string>() : std::vector{pattern};
    };
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_view->addAction(icon("bullseye"), tr("Watch this scope…"), this,
                      [=, this, &watch] { askToAddWatchpoint(this, m_session, watch, {.nodes = chosenNodes()}); });

    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [=, this] {
        if (!m_isFollowing) {
            TensorFilter filter = m_session.filter();
            filter.nodes = chosenNodes();
            m_session.setFilter(filter);
        }
    });
    connect(&session, &Session::dumpChanged, this, [this] {
        const QScopedValueRollback following(m_isFollowing, true);
        m_lane.drop();
        m_view->setTree({});
    });
    connect(&session, &Session::contentChanged, this, &ScopePanel::rebuild);
    connect(&diagnosis, &DiagnosisController::expectedChanged, this, &ScopePanel::rebuild);
    connect(&session, &Session::filterChanged, this, [this] {
        showFilter();
        if (m_places != TensorFilter{m_session.filter().steps, m_session.filter().ranks}) {
            rebuild();
        }
    });
}

void ScopePanel::rebuild() {
    m_places = {m_session.filter().steps, m_session.filter().ranks};
    m_lane.refresh(
        [catalog = m_session.catalog(), places = m_places, expected = m_diagnosis.expectedTensors()](const Job&) {
            return Result<ScopeTree>(buildScopeTree(catalog, selectTensors(catalog, places), *expected));
        },
        [this](Result<ScopeTree> tree) {
            const QScopedValueRollback following(m_isFollowing, true);
            m_view->setTree(std::move(tree).value_or(ScopeTree()));
            showFilter();
        });
}

void ScopePanel::showFilter() {
    const QScopedValueRollback following(m_isFollowing, true);
    const std::vector<std::string>& nodes = m_session.filter().nodes;
    if (const std::string pattern = nodes.empty() ? "" : nodes.front();
        pattern != m_view->currentPattern() || !m_view->currentIndex().isValid()) {
        m_view->showPattern(pattern);
    }
}

} // namespace dumpscope::ui
