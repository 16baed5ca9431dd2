#include "ui/explorer/explorer_panel.h"

#include "core/base/language.h"
#include "core/base/output.h"
#include "core/explore/axis_names.h"
#include "core/report/element_text.h"
#include "core/source/export.h"
#include "ui/explorer/axis_bar.h"
#include "ui/explorer/distribution_tab.h"
#include "ui/explorer/map_view.h"
#include "ui/explorer/siblings_tab.h"
#include "ui/explorer/slices_tab.h"
#include "ui/explorer/trend_plot.h"
#include "ui/explorer/value_grid.h"
#include "ui/export/pictures.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/panel_bar.h"
#include "ui/widgets/tensor_text.h"
#include "ui/widgets/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTabBar>
#include <QTabWidget>

namespace dumpscope::ui {
namespace {

/// Below this, the map needs the room of the tabs.
constexpr int kLeastHeightWithTabs = 520;
constexpr int kHeightWithoutMap = 110;

/// Each part with its share of spare room.
QWidget* box(QBoxLayout::Direction direction, std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* widget = new QWidget;
    auto* layout = new QBoxLayout(direction, widget);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const auto& [part, stretch] : parts) {
        layout->addWidget(part, stretch);
    }
    return widget;
}

} // namespace

ExplorerPanel::ExplorerPanel(Session& session)
    : m_session(session), m_splitter(new QSplitter(Qt::Vertical)), m_map(new MapView), m_grid(new ValueGrid),
      m_axes(new AxisBar), m_mode(new QComboBox), m_scale(new QComboBox), m_target(new QComboBox),
      m_pattern(plainLabel()), m_element(new ElidedLabel("dim")), m_distribution(new DistributionTab(session)),
      m_slices(new SlicesTab(session)), m_siblings(new SiblingsTab(session)),
      m_trends{new TrendPlot(session, TrendAxis::Steps), new TrendPlot(session, TrendAxis::Ranks)} {
    m_pattern->setAccessibleName(tr("Pattern"));
    m_element->setAccessibleName(tr("Element"));
    m_pattern->setWordWrap(true);
    m_pattern->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_pattern->setContentsMargins(10, 3, 8, 3);
    m_element->setContentsMargins(10, 2, 8, 2);
    m_splitter->setHandleWidth(1);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(box(QBoxLayout::TopToBottom, {{buildMapBar(), 0}, {m_axes, 0}, {m_map, 1}, {m_element, 0}}));
    m_tabs = buildTabs();
    m_splitter->addWidget(m_tabs);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setSizes({400, 200});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_splitter);
    setFocusProxy(m_map);

    connect(m_map, &MapView::hovered, this, [this](const CellRange& cells) { inspect(cells, false); });
    connect(m_map, &MapView::chosen, this, [this](const CellRange& cells) { inspect(cells, true); });
    connect(m_grid, &ValueGrid::chosen, this, [this](const CellRange& cells) { inspect(cells, true); });
    connect(m_grid, &ValueGrid::copyRequested, this, &ExplorerPanel::copy);
    connect(m_axes, &AxisBar::edited, this, [this](const Plane& plane) {
        TensorMap tensorMap = *m_tensorMap;
        tensorMap.plane = plane;
        show(std::move(tensorMap));
    });
    connect(m_distribution, &DistributionTab::rangeChosen, this, [this](std::optional<ValueRange> range) {
        if (m_tensorMap) {
            TensorMap tensorMap = *m_tensorMap;
            tensorMap.highlight = range;
            show(std::move(tensorMap));
        }
    });
    for (const auto signal : {&Session::selectionChanged, &Session::dumpChanged, &Session::contentChanged}) {
        connect(&session, signal, this, &ExplorerPanel::followSelection);
    }
    connect(m_slices, &SlicesTab::positionChosen, this, &ExplorerPanel::moveToPosition);
    connect(&session, &Session::elementRevealed, this, &ExplorerPanel::moveToPosition);
    session.track(m_searchLane);
}

QWidget* ExplorerPanel::buildMapBar() {
    m_mode->setAccessibleName(tr("What the map shows"));
    m_mode->addItems({tr("Logical order"), tr("Storage order"), tr("Change in this step")});
    m_scale->setAccessibleName(tr("Colour scale"));
    addChoices<ColorScale>(m_scale, {{ColorScale::Linear, tr("Linear")},
                                     {ColorScale::Logarithmic, tr("Log", "scale")},
                                     {ColorScale::Diverging, tr("Diverging")}});
    auto* bar = new PanelBar;
    bar->addWidget(m_mode);
    bar->addWidget(m_scale);
    bar->addAction(tr("Fit"), m_map, &MapView::fit);
    bar->addAction(tr("Cells"), m_map, &MapView::zoomToCells)->setToolTip(tr("Zoom in until the numbers show"));
    bar->addAction(tr("Save…"), this, [this] { askToSaveWidget(m_map, m_session, "map"); });
    connect(m_mode, &QComboBox::currentIndexChanged, this, &ExplorerPanel::showMode);
    connect(m_scale, &QComboBox::currentIndexChanged, this,
            [this] { m_map->tiles().setScale(currentChoice<ColorScale>(m_scale)); });
    return box(QBoxLayout::LeftToRight, {{m_pattern, 1}, {bar, 0}});
}

PanelBar* ExplorerPanel::buildSearchBar() {
    auto* index = new QLineEdit;
    index->setAccessibleName(tr("Go to index"));
    index->setPlaceholderText(tr("Go to index"));
    index->setMaximumWidth(150);
    connect(index, &QLineEdit::returnPressed, this, [this, index] {
        const Shape shape = m_tensorMap ? m_tensorMap->tensor().form().layout().shape() : Shape{0};
        const std::optional<Shape> parsed = parseIndex(index->text().toStdString(), shape);
        if (parsed) {
            moveToPosition(positionOf(shape, *parsed));
        } else {
            m_element->setFullText(tr("That is not an index into %1.").arg(shapeString(shape)));
        }
    });
    m_target->setAccessibleName(tr("What to find"));
    addChoices<SearchTarget>(m_target, {{SearchTarget::NaN, "NaN"},
                                        {SearchTarget::Inf, "Inf"},
                                        {SearchTarget::PosInf, "+Inf"},
                                        {SearchTarget::NegInf, "-Inf"},
                                        {SearchTarget::Saturated, tr("Saturated")},
                                        {SearchTarget::Minimum, tr("Minimum")},
                                        {SearchTarget::Maximum, tr("Maximum")}});
    auto* bar = new PanelBar;
    bar->addWidget(index);
    bar->addWidget(m_target);
    bar->addAction(tr("Previous"), QKeySequence("Shift+F3"), this, [this] { seek(SearchDirection::Backward); });
    bar->addAction(tr("Next"), QKeySequence("F3"), this, [this] { seek(SearchDirection::Forward); });
    m_hex = bar->addAction(tr("Hex"), m_grid, &ValueGrid::setHex);
    m_hex->setCheckable(true);
    bar->addAction(tr("Copy"), this, &ExplorerPanel::copy);
    bar->addAction(tr("Save slice…"), this, &ExplorerPanel::saveSlice);
    return bar;
}

QTabWidget* ExplorerPanel::buildTabs() {
    auto* tabs = new QTabWidget;
    tabs->addTab(box(QBoxLayout::TopToBottom, {{buildSearchBar(), 0}, {m_grid, 1}}), tr("Values"));
    tabs->addTab(m_slices, tr("By axis"));
    tabs->addTab(m_distribution, tr("Histogram"));
    tabs->addTab(box(QBoxLayout::LeftToRight, {{m_trends[0], 1}, {m_trends[1], 1}}), tr("Over time"));
    tabs->addTab(m_siblings, tr("Side by side"));
    auto* corner = new PanelBar;
    QAction* save = corner->addAction(tr("Save picture…"), this,
                                      [this, tabs] { askToSaveWidget(tabs->currentWidget(), m_session, "plot"); });
    save->setEnabled(false);
    m_fold = corner->addAction(QString(), this, [this] {
        m_wantsTabsFolded = !m_fold->data().toBool();
        arrange();
    });
    tabs->setCornerWidget(corner);
    connect(tabs, &QTabWidget::tabBarClicked, this, [this] {
        if (m_fold->data().toBool()) {
            m_wantsTabsFolded = false;
            arrange();
        }
    });
    connect(tabs, &QTabWidget::currentChanged, save, [save](int index) { save->setEnabled(index > 0); });
    return tabs;
}

void ExplorerPanel::showEvent(QShowEvent* /*event*/) {
    followSelection();
}

void ExplorerPanel::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void ExplorerPanel::arrange() {
    const bool isFolded = m_hasMap && m_wantsTabsFolded.value_or(height() < kLeastHeightWithTabs);
    const bool wasFolded = m_fold->data().toBool();
    m_fold->setData(isFolded);
    m_fold->setText(isFolded ? tr("Show") : tr("Hide"));
    m_fold->setEnabled(m_hasMap);
    const int titles = m_tabs->tabBar()->sizeHint().height();
    m_tabs->setMinimumHeight(isFolded ? titles : 3 * titles);
    m_tabs->setMaximumHeight(isFolded ? titles : QWIDGETSIZE_MAX);
    QWidget* upper = m_splitter->widget(0);
    const bool hadMap = upper->maximumHeight() > kHeightWithoutMap;
    upper->setMaximumHeight(m_hasMap ? QWIDGETSIZE_MAX : kHeightWithoutMap);
    m_element->setVisible(m_hasMap);
    if (isFolded != wasFolded || m_hasMap != hadMap) {
        const int lower = isFolded ? titles : height() / 3;
        m_splitter->setSizes({height() - lower, lower});
    }
}

void ExplorerPanel::nameAxes() {
    const std::optional<TensorView> tensor = m_session.selection();
    if (!tensor || !tensor->hasElements()) {
        return;
    }
    m_namesLane.refresh([catalog = m_session.catalog(), id = tensor->id()](
                            const Job&) { return Result<AxisNames>(axisNamesOf(catalog.latest(), id)); },
                        [this](const Result<AxisNames>& names) {
                            if (names && *names != m_names) {
                                m_names = *names;
                                m_slices->setAxisNames(m_names);
                                showAxisNames();
                                describe();
                            }
                        });
}

void ExplorerPanel::showAxisNames() {
    const AxisNames names = m_tensorMap && !m_tensorMap->storedForm ? m_names : AxisNames();
    m_axes->setPlane(m_tensorMap ? m_tensorMap->plane : Plane(), names);
    m_map->setAxisNames(names);
    m_grid->setAxisNames(names);
}

void ExplorerPanel::followSelection() {
    const std::optional<TensorView> tensor = isVisible() ? m_session.selection() : std::nullopt;
    if (tensor && tensor->address() == m_selected) {
        // The scan may have joined more calls.
        nameAxes();
        return;
    }
    m_catalog = m_session.catalog();
    m_selected = tensor ? std::optional(tensor->address()) : std::nullopt;
    m_position.reset();
    m_namesLane.drop();
    m_names.assign(tensor ? tensor->form().layout().shape().size() : 0, AxisName::Unknown);
    m_hasMap = !tensor || tensor->hasElements() || !tensor->statistics().known();
    arrange();
    m_slices->setAxisNames(m_names);
    m_distribution->refresh();
    m_siblings->refresh();
    for (TrendPlot* trend : m_trends) {
        trend->refresh();
    }
    if (!m_hasMap) {
        m_tabs->setCurrentWidget(m_trends[0]->parentWidget());
    }
    if (tensor) {
        nameAxes();
        const QSignalBlocker blocker(m_mode);
        const bool hasDeviceLayout = tensor->form().deviceShape().has_value();
        static_cast<QStandardItemModel*>(m_mode->model())->item(Stored)->setEnabled(hasDeviceLayout);
        if (m_mode->currentIndex() == Stored && !hasDeviceLayout) {
            m_mode->setCurrentIndex(Logical);
        }
        setCurrentChoice(m_scale, usualScale(*tensor));
        const Health health = healthOf(*tensor);
        setCurrentChoice(m_target, isBad(health) ? searchTargetFor(health) : SearchTarget::Maximum);
    }
    showMode();
    describe();
}

void ExplorerPanel::showMode() {
    m_modeLane.drop();
    const std::optional<TensorView> tensor = m_selected ? m_session.selection() : std::nullopt;
    if (!tensor || !tensor->hasElements()) {
        showNothing(tensor ? tr("There is no map: %1.").arg(toQt(tensor->reasonForNoValues().text()))
                           : tr("Select a tensor to see its map."));
        return;
    }
    TensorMap tensorMap(m_session.catalog(), tensor->id());
    if (m_mode->currentIndex() == Stored) {
        tensorMap = tensorMap.inStorageOrder();
    }
    if (m_tensorMap && m_tensorMap->plane.shape() == tensorMap.plane.shape()) {
        tensorMap.plane = m_tensorMap->plane;
    }
    if (m_mode->currentIndex() != Difference) {
        show(std::move(tensorMap));
        return;
    }
    showNothing({});
    m_modeLane.run([tensorMap](const Job&) { return comparableBefore(tensorMap.catalog, tensorMap.id); },
                   [this, tensorMap](const Result<TensorId>& before) {
                       setCurrentChoice(m_scale, ColorScale::Diverging);
                       if (!before) {
                           showNothing(sentence(before.error().message.text()));
                           return;
                       }
                       TensorMap difference = tensorMap;
                       difference.subtracted = std::make_shared<const TensorMap>(tensorMap.catalog, *before);
                       show(std::move(difference));
                   });
}

void ExplorerPanel::show(TensorMap tensorMap) {
    m_hoverLane.drop();
    m_searchLane.drop();
    m_element->setFullText(tr("Point at the map to read an element. The wheel zooms."));
    m_tensorMap = std::make_shared<const TensorMap>(std::move(tensorMap));
    showAxisNames();
    m_map->setTensorMap(m_tensorMap);
    m_grid->setTensorMap(m_tensorMap);
}

void ExplorerPanel::showNothing(const QString& reason) {
    m_hoverLane.drop();
    m_searchLane.drop();
    m_element->setFullText({});
    m_tensorMap.reset();
    showAxisNames();
    m_map->setTensorMap({}, reason);
    m_grid->setTensorMap({});
}

void ExplorerPanel::describe() {
    m_patternLane.drop();
    const std::optional<TensorView> tensor = m_selected ? m_session.selection() : std::nullopt;
    m_pattern->setText(tensor ? conditionText(*tensor) : QString());
    if (tensor && tensor->hasElements()) {
        m_patternLane.run([catalog = m_catalog, tensor = *tensor,
                           names = m_names](const Job& job) { return describeBadValues(tensor, job, names); },
                          [this, tensor = *tensor](const Result<std::vector<std::string>>& lines) {
                              m_pattern->setText(lines && !lines->empty() ? joinedText(*lines, "; ")
                                                                          : conditionText(tensor.latest()));
                              m_map->update();
                          });
    }
}

void ExplorerPanel::inspect(const CellRange& cells, bool movesThere) {
    JobLane& lane = movesThere ? m_searchLane : m_hoverLane;
    lane.run([tensorMap = m_tensorMap, cells](const Job& job) { return worstElementIn(*tensorMap, cells, job); },
             [this, movesThere](const Result<std::optional<ElementDetails>>& found) {
                 if (!found) {
                     m_element->setFullText(toQt(found.error().text()));
                     return;
                 }
                 const std::optional<ElementDetails>& element = *found;
                 if (element && movesThere) {
                     moveTo(element->index);
                 }
                 const Shape& shape = m_tensorMap->tensor().form().layout().shape();
                 m_element->setFullText(element ? toQt(elementText(*element, shape, m_names)) : QString());
             });
}

void ExplorerPanel::moveTo(const Shape& index) {
    if (TensorMap tensorMap = *m_tensorMap; tensorMap.plane.through(index) != tensorMap.plane) {
        tensorMap.plane = tensorMap.plane.through(index);
        show(std::move(tensorMap));
    }
    if (const std::optional<Shape> logical = m_tensorMap->logicalIndex(index)) {
        m_position = positionOf(m_tensorMap->tensor().form().layout().shape(), *logical);
    }
    m_map->setCurrentCell(m_tensorMap->plane.cellOf(index));
    m_grid->setCurrentCell(m_tensorMap->plane.cellOf(index));
}

void ExplorerPanel::moveToPosition(std::int64_t position) {
    if (m_tensorMap) {
        const Shape index = m_tensorMap->planeIndex(indexAt(m_tensorMap->tensor().form().layout().shape(), position));
        moveTo(index);
        inspect(singleCell(m_tensorMap->plane.cellOf(index)), false);
    }
}

void ExplorerPanel::seek(SearchDirection direction) {
    if (m_tensorMap) {
        m_searchLane.run(
            [tensorMap = m_tensorMap, target = currentChoice<SearchTarget>(m_target), from = m_position,
             direction](const Job& job) { return findElement(tensorMap->tensor(), target, from, direction, job); },
            [this](const Result<std::optional<std::int64_t>>& found) {
                if (!found) {
                    m_element->setFullText(toQt(found.error().text()));
                } else if (*found) {
                    moveToPosition(**found);
                } else {
                    m_element->setFullText(tr("The tensor has no such element."));
                }
            });
    }
}

void ExplorerPanel::copy() {
    if (m_tensorMap) {
        m_copyLane.run([tensorMap = m_tensorMap, cells = m_grid->selection(), inHex = m_hex->isChecked()](
                           const Job& job) { return cellsAsText(*tensorMap, cells, '\t', inHex, job); },
                       [this](const Result<std::string>& text) {
                           if (text) {
                               QApplication::clipboard()->setText(toQt(*text));
                           } else {
                               m_session.showError(text.error());
                           }
                       });
    }
}

void ExplorerPanel::saveSlice() {
    if (!m_tensorMap) {
        return;
    }
    // NumPy gets the tensor's own elements, which a view of storage or of a change does not show.
    const bool offersNpy = !m_tensorMap->storedForm && !m_tensorMap->subtracted;
    QList<FileType> types{{tr("Spreadsheet"), "csv"}};
    if (offersNpy) {
        types.prepend({tr("NumPy array"), "npy"});
    }
    askWhereToSave(this, tr("Save the slice"), "slice." + types.front().suffix, types,
                   [this, tensorMap = m_tensorMap, offersNpy](const std::string& path) {
                       m_session.write(path, [tensorMap, path, offersNpy](const Job& job) -> Result<std::string> {
                           if (!offersNpy && lowerCase(path).ends_with(".npy")) {
                               return fail(path, Message("this view can be saved only as CSV"));
                           }
                           if (offersNpy && !lowerCase(path).ends_with(".csv")) {
                               RETURN_IF_ERROR(exportTensor(tensorMap->tensor(), path, job, tensorMap->plane.region()));
                           } else {
                               ASSIGN_OR_RETURN(const std::string text, cellsAsText(*tensorMap,
                                                                                    {{0, tensorMap->plane.rows()},
                                                                                     {0, tensorMap->plane.columns()}},
                                                                                    ',', false, job));
                               RETURN_IF_ERROR(writeFile(path, text));
                           }
                           return translated("Wrote {}", path);
                       });
                   });
}

} // namespace dumpscope::ui
