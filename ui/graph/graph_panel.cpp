#include "ui/graph/graph_panel.h"

#include "core/report/compare_report.h"
#include "ui/graph/graph_canvas.h"
#include "ui/session/compare_controller.h"
#include "ui/session/watch_controller.h"
#include "ui/shell/pictures.h"
#include "ui/tensor_table/tensor_text.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/panel_bar.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>

#include <algorithm>

namespace dumpscope::ui {
namespace {

std::vector<TensorId> hitsIn(const Catalog& catalog, const CheckResult* result) {
    return result != nullptr && result->catalog().isSameAs(catalog) ? result->tensorsHit() : std::vector<TensorId>();
}

} // namespace
std::optional<NodeId> GraphPanel::Scene::nodeOf(const TensorView& tensor) const {
    const bool isHere = flow && tensor.place() == place && tensor.id().index() < catalog.size() &&
                        &catalog[tensor.id()].record() == &tensor.record();
    return isHere && outline ? overlay.nodes[flow->executionOf(tensor.id())] : std::nullopt;
}

GraphPanel::GraphPanel(Session& session, WatchController& watch, CompareController& compare)
    : m_session(session), m_watch(watch), m_compare(compare), m_canvas(new GraphCanvas), m_graphs(new QComboBox),
      m_mode(new QComboBox), m_status(new ElidedLabel("dim")) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(buildBar());
    layout->addWidget(m_canvas, 1);
    setFocusProxy(m_canvas);
    m_canvas->describe = [this](Outline::ItemId id) {
        const Outline::Item& item = (*m_scene.outline)[id];
        const std::optional<TensorId> tensor = m_scene.flow ? m_scene.overlay.items[id.index()].tensor : std::nullopt;
        const std::optional<double> error = m_scene.flow ? m_scene.overlay.items[id.index()].error : std::nullopt;
        return (toQt(item.node ? (*m_scene.network().graph)[*item.node].name : item.path) + "\n" +
                (!m_scene.flow ? QString()
                 : tensor      ? conditionText(m_scene.catalog[*tensor])
                               : tr("not dumped")) +
                (error ? "\n" + tr("error %1").arg(toQt(errorText(*error))) : QString()))
            .trimmed();
    };
    connect(m_canvas, &GraphCanvas::chosen, this, &GraphPanel::choose);
    connect(m_canvas, &GraphCanvas::activated, this, &GraphPanel::activate);
    connect(&session, &Session::dumpChanged, this, [this] {
        m_sceneLane.drop();
        showScene({});
    });
    connect(&session, &Session::contentChanged, this, [this] { loadScene(); });
    connect(&watch, &WatchController::resultChanged, this, [this] { loadScene(); });
    connect(&session, &Session::expectedChanged, this, [this] { loadScene(); });
    connect(&compare, &CompareController::changed, this, [this] { loadScene(); });
    connect(&session, &Session::selectionChanged, this, &GraphPanel::followSelection);
    connect(&session, &Session::filterChanged, this,
            [this] { m_session.filter().words == m_searched ? loadScene() : search(); });
    connect(&session, &Session::hitRevealed, this, [this] {
        if (isVisible()) {
            showNeighbourhood();
        }
    });
}

PanelBar* GraphPanel::buildBar() {
    auto* bar = new PanelBar;
    auto* colouring = new QComboBox;
    m_graphs->setAccessibleName(tr("Which graph"));
    m_graphs->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_graphs->setMaximumWidth(190);
    m_mode->setAccessibleName(tr("Extent"));
    for (const auto& [title, hops] :
         {std::pair(tr("Whole graph"), 0), {tr("Neighbourhood"), 2}, {tr("Wider neighbourhood"), 5}}) {
        m_mode->addItem(title, hops);
    }
    colouring->setAccessibleName(tr("Colouring"));
    colouring->addItems({tr("Colour by kind"), tr("Colour by magnitude"), tr("Colour by error")});
    colouring->setToolTip(tr("Magnitude runs from 2⁻⁸ to 2¹⁶, the limit of float16. Error, against the reference of "
                             "the Compare tab, runs from 0.01% to 100%."));
    m_status->setAccessibleName(tr("Graph status"));
    m_status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_status->setContentsMargins(6, 0, 6, 0);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_graphs, m_mode, colouring, m_status}) {
        bar->addWidget(widget);
    }
    bar->addAction(tr("Fit"), m_canvas, &GraphCanvas::fit);
    QAction* next = bar->addAction(tr("Next match"), QKeySequence("F3"), this, [this] { search(m_centre); });
    next->setVisible(false);
    connect(&m_session, &Session::filterChanged, next,
            [this, next] { next->setVisible(!m_session.filter().words.empty()); });
    bar->addAction(tr("Attach…"), this, [this] {
        askForFile(this, tr("Attach a graph"), tr("Graphs (*.pb *.ir *.txt *.pbtxt *.json *.om);;All files (*)"),
                   [this](const std::string& path) { m_session.attachGraph(path); });
    });
    bar->addAction(tr("Save…"), this, &GraphPanel::exportPicture);
    connect(m_graphs, &QComboBox::activated, this, [this](int index) { loadScene(index); });
    connect(m_mode, &QComboBox::currentIndexChanged, this, [this] { m_centre ? focusOn(*m_centre) : draw(); });
    connect(colouring, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_canvas->restyle([index](DiagramPainter& p) { p.colouring = static_cast<Colouring>(index); });
    });
    return bar;
}

void GraphPanel::showNeighbourhood() {
    m_mode->setCurrentIndex(std::max(m_mode->currentIndex(), 1));
}

void GraphPanel::showEvent(QShowEvent* /*event*/) {
    loadScene();
}

void GraphPanel::loadScene(std::optional<std::size_t> chosen) {
    if (!isVisible() || (m_session.isLoading() && m_scene.outline) || m_session.state() == Session::State::Reading) {
        return;
    }
    const std::optional<TensorView> selection = m_session.selection();
    const auto work = [catalog = m_session.catalog(), filter = m_session.filter(),
                       selected = selection ? std::optional(selection->id()) : std::nullopt, flows = m_session.flows(),
                       result = m_watch.result(), comparison = m_compare.result(),
                       expected = m_session.expectedTensors(), chosen, oldFlow = m_scene.flow,
                       oldOutline = m_scene.outline,
                       old = m_scene.outline ? m_scene.network() : Network()](const Job& job) -> Result<Scene> {
        Scene scene{catalog,
                    placeToShow(catalog, filter, selected ? std::optional(catalog[*selected].place()) : std::nullopt)};
        ASSIGN_OR_RETURN(scene.flow, scene.place ? flows->get(catalog, *scene.place, job) : nullptr);
        ASSIGN_OR_RETURN(scene.networks, networksOf(catalog, scene.place, *flows, job));
        if (scene.networks.networks.empty()) {
            return scene;
        }
        if (Network& first = scene.networks.networks.front();
            first.isInferred() && old.graph && old.isInferred() && scene.flow == oldFlow) {
            first = old;
        }
        const bool isHere = selected && catalog[*selected].place() == scene.place;
        scene.current = std::min(chosen.value_or(pickNetwork(scene.networks, scene.flow.get(),
                                                             isHere ? selected : std::nullopt, old.graph.get())),
                                 scene.networks.networks.size() - 1);
        scene.outline =
            scene.network().graph == old.graph ? oldOutline : std::make_shared<const Outline>(*scene.network().graph);
        if (scene.flow) {
            const std::vector<TensorId> hits = hitsIn(catalog, result.get());
            const bool hasErrors = comparison && comparison->subject.isSameAs(catalog);
            scene.overlay = overlayOf(catalog, *scene.flow, scene.network(), *scene.outline,
                                      {hits, *expected, hasErrors ? errorsIn(*comparison) : ErrorLookup()});
        }
        return scene;
    };
    m_sceneLane.refresh(work, [this](Result<Scene> scene) {
        scene ? showScene(std::move(*scene)) : m_session.complain(scene.error());
    });
}

void GraphPanel::showScene(Scene scene) {
    const bool isNew = scene.outline != m_scene.outline || !scene.outline;
    m_scene = std::move(scene);
    m_graphs->clear();
    for (const Network& network : m_scene.networks.networks) {
        m_graphs->addItem(network.isInferred()
                              ? tr("Inferred")
                              : toQt(network.graph->name.empty() ? afterLast(network.file, '/') : network.graph->name));
    }
    m_graphs->setCurrentIndex(static_cast<int>(m_scene.current));
    QStringList status{m_scene.place ? toQt(placeText(*m_scene.place)) : QString()};
    for (const Error& problem : m_scene.networks.problems) {
        status << toQt(std::string(afterLast(problem.file, '/')) + ": " + problem.message.text());
    }
    if (m_scene.outline) {
        status << (m_scene.network().isInferred() ? tr("edges inferred from equal values")
                                                  : toQt(afterLast(m_scene.network().file, '/')));
    }
    status.removeAll(QString());
    m_status->setFullText(status.join("; "));
    setStyleProperty(m_status, "role", m_scene.networks.problems.empty() ? "dim" : "error");
    if (isNew) {
        m_drawLane.drop();
        m_searchLane.drop();
        m_centre.reset();
        m_canvas->setMessage(m_scene.outline || m_session.isLoading()
                                 ? tr("Laying out the graph…")
                                 : tr("There is no graph, and no dump to infer one from.") + "\n" + status.join('\n'));
        m_open = m_scene.outline ? scopesToOpenFirst(*m_scene.outline) : OpenScopes();
    }
    m_canvas->restyle([&](DiagramPainter& painter) {
        painter.states = m_scene.overlay.items;
        painter.edgesAreInferred = m_scene.outline && m_scene.network().isInferred();
        painter.selected = isNew ? std::nullopt : painter.selected;
    });
    const std::optional<NodeId> node = m_session.selection() ? m_scene.nodeOf(*m_session.selection()) : std::nullopt;
    if (node && node != m_centre) {
        focusOn(*node);
    } else if (isNew) {
        draw();
        search();
    }
}

void GraphPanel::followSelection() {
    if (const std::optional<TensorView> selection = m_session.selection(); selection && isVisible() && !m_isChoosing) {
        const std::optional<NodeId> node = m_scene.nodeOf(*selection);
        node ? focusOn(*node) : loadScene();
    }
}

void GraphPanel::focusOn(NodeId node) {
    m_centre = node;
    const std::optional<Outline::ItemId> item = m_scene.outline->itemOf(node);
    for (Outline::ItemId above = item.value_or(Outline::ItemId()); above != Outline::ItemId();
         above = (*m_scene.outline)[above].parent) {
        m_open.insert((*m_scene.outline)[above].parent);
    }
    m_canvas->restyle([&](DiagramPainter& painter) { painter.selected = item; });
    draw(m_mode->currentIndex() == 0 ? item : std::nullopt);
}

void GraphPanel::draw(std::optional<Outline::ItemId> anchor) {
    if (!m_scene.outline) {
        return;
    }
    m_drawLane.run(
        [graph = m_scene.network().graph, outline = m_scene.outline, open = m_open, centre = m_centre,
         hops = m_mode->currentData().toInt()](const Job& job) {
            return centre && hops > 0 ? drawNeighbourhood(*graph, *outline, *centre, hops, job.stop)
                                      : drawScopes(*graph, *outline, open, job.stop);
        },
        [this, anchor](Result<Diagram> diagram) {
            diagram ? m_canvas->setDiagram(std::move(*diagram), anchor)
                    : m_canvas->setMessage(toQt(diagram.error().text()));
            if (const std::optional<Outline::ItemId> selected = m_canvas->painter().selected;
                selected && (*m_scene.outline)[*selected].node) {
                m_canvas->bringIntoView(*selected);
            }
        });
}

void GraphPanel::choose(Outline::ItemId item) {
    const QScopedValueRollback choosing(m_isChoosing, true);
    m_canvas->restyle([item](DiagramPainter& painter) { painter.selected = item; });
    const std::optional<NodeId> node = (*m_scene.outline)[item].node;
    const std::optional<TensorId> tensor = m_scene.flow ? m_scene.overlay.items[item.index()].tensor : std::nullopt;
    m_centre = node ? node : m_centre;
    if (node && tensor) {
        m_session.select(m_scene.catalog[*tensor], true);
    } else if (node) {
        m_session.inspect(contextOfNode({m_scene.network().graph.get(), *node}, true));
    }
}

void GraphPanel::activate(Outline::ItemId item) {
    choose(item);
    if (const std::optional<NodeId> node = (*m_scene.outline)[item].node) {
        showNeighbourhood();
        focusOn(*node);
    } else {
        if (m_open.erase(item) == 0) {
            m_open.insert(item);
        }
        draw(item);
    }
}

void GraphPanel::search(std::optional<NodeId> after) {
    m_searched = m_session.filter().words;
    if (isVisible() && m_scene.outline) {
        m_searchLane.run(
            [graph = m_scene.network().graph, outline = m_scene.outline, words = m_searched, after](const Job&) {
                return Result<std::optional<NodeId>>(searchNodes(*graph, *outline, words, after));
            },
            [this](const Result<std::optional<NodeId>>& found) {
                if (found && *found) {
                    choose(*m_scene.outline->itemOf(**found));
                    focusOn(**found);
                }
            });
    }
}

void GraphPanel::exportPicture() {
    const DiagramPainter picture = m_canvas->painter();
    askToSavePicture(this, m_session, "graph", picture.bounds(), true,
                     [picture](QPainter& painter) { picture.paint(painter, picture.bounds(), 1); });
}

} // namespace dumpscope::ui
