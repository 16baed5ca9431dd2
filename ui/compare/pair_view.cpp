#include "ui/compare/pair_view.h"

#include "core/explore/axis_names.h"
#include "core/report/compare_text.h"
#include "ui/explorer/map_view.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/histogram_plot.h"
#include "ui/widgets/table.h"
#include "ui/widgets/tensor_text.h"
#include "ui/widgets/text.h"

#include <QGridLayout>

namespace dumpscope::ui {

namespace {

/// Below this, the histograms leave their room to the maps.
constexpr int kLeastWidthWithHistograms = 1100;

QString statisticsLine(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    QStringList parts{formText(tensor.form()), conditionText(tensor)};
    if (statistics.mean()) {
        parts << QObject::tr("mean %1").arg(numberText(statistics.mean()));
    }
    if (statistics.norm()) {
        parts << QObject::tr("norm %1").arg(numberText(statistics.norm()));
    }
    return parts.join(" · ");
}

} // namespace

PairView::PairView()
    : m_content(new QWidget), m_choice(new QComboBox), m_histogram(new HistogramPlot),
      m_element(new ElidedLabel("dim")) {
    auto* grid = new QGridLayout(m_content);
    grid->setContentsMargins(0, 4, 0, 2);
    grid->setSpacing(0);
    grid->setRowStretch(1, 1);
    const QStringList names{tr("Map of the run"), tr("Map of the reference"), tr("Map of the difference")};
    for (int i = 0; i < 4; ++i) {
        m_captions.at(i) = new ElidedLabel("dim");
        m_captions.at(i)->setContentsMargins(8, 0, 0, 0);
        grid->addWidget(m_captions.at(i), 0, i);
    }
    for (int i = 0; i < 3; ++i) {
        auto* map = new MapView;
        m_maps.at(i) = map;
        map->setAccessibleName(names[i]);
        grid->addWidget(map, 1, i);
        connect(map, &MapView::hovered, this, &PairView::describe);
        for (int other = 0; other < i; ++other) {
            map->follow(*m_maps.at(other));
            m_maps.at(other)->follow(*map);
        }
    }
    m_maps.back()->tiles().setScale(ColorScale::Diverging);
    m_captions[2]->setFullText(tr("Difference"));
    m_captions[3]->setFullText(tr("Run (bars), reference (line)"));
    m_element->setAccessibleName(tr("Differing element"));
    m_element->setContentsMargins(8, 0, 0, 0);
    grid->addWidget(m_histogram, 1, 3);
    m_choice->setAccessibleName(tr("What is shown of the pair"));
    addChoices<Shown>(m_choice, {{Shown::AllMaps, tr("All maps")},
                                 {Shown::Difference, tr("Difference only")},
                                 {Shown::Histograms, tr("Histograms")}});
    connect(m_choice, &QComboBox::currentIndexChanged, this, &PairView::arrange);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(0, 2, 6, 0);
    footer->addWidget(m_element, 1);
    footer->addWidget(m_choice);
    grid->addLayout(footer, 2, 0, 1, 4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_content);
    setMinimumHeight(110);
}

void PairView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void PairView::arrange() {
    const auto shown = currentChoice<Shown>(m_choice);
    const bool showsAll = shown == Shown::AllMaps;
    const bool showsHistograms = shown == Shown::Histograms || (showsAll && width() >= kLeastWidthWithHistograms);
    const std::array isShown{showsAll, showsAll, shown != Shown::Histograms, showsHistograms};
    const std::array<QWidget*, 4> pictures{m_maps[0], m_maps[1], m_maps[2], m_histogram};
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        m_captions.at(i)->setVisible(isShown.at(i));
        pictures.at(i)->setVisible(isShown.at(i));
        static_cast<QGridLayout*>(m_content->layout())->setColumnStretch(static_cast<int>(i), isShown.at(i) ? 1 : 0);
    }
}

void PairView::showPair(const std::shared_ptr<const Comparison>& comparison, std::optional<PairId> id) {
    if (id && m_shown == std::pair(comparison, id)) {
        return;
    }
    m_shown = {id ? comparison : nullptr, id};
    m_lane.drop();
    m_hoverLane.drop();
    m_namesLane.drop();
    if (!id) {
        showMessage(tr("Choose a pair to see both tensors and their difference."));
        return;
    }
    const ComparedPair& pair = (*comparison)[*id];
    const TensorView ours = comparison->subject[pair.subject];
    const TensorView theirs = comparison->reference[pair.reference];
    if (!hasPictures(*comparison, *id)) {
        showMessage(tr("Run: %1").arg(statisticsLine(ours)) + "\n" + tr("Reference: %1").arg(statisticsLine(theirs)));
        return;
    }
    m_captions[0]->setFullText(tr("Run") + " · " + formText(ours.form()));
    m_captions[1]->setFullText(tr("Reference") + " · " + formText(theirs.form()));
    m_element->setFullText({});
    m_histogram->setMessage({});
    for (MapView* map : m_maps) {
        map->setTensorMap(nullptr);
        map->setAxisNames({});
    }
    m_lane.run([comparison, id](const Job& job) { return picturesOf(*comparison, *id, job); },
               [this, worst = pair.metrics.values->worst](Result<PairPictures> pictures) {
                   if (pictures) {
                       showPictures(std::move(*pictures), worst);
                   } else {
                       showMessage(toQt(pictures.error().text()));
                   }
               });
}

void PairView::showMessage(const QString& message) {
    m_message = message;
    m_content->hide();
    update();
}

void PairView::showPictures(PairPictures pictures, std::optional<std::int64_t> worst) {
    const Plane& plane = pictures.tensorMaps.front()->plane;
    const auto cell = worst ? std::optional(plane.cellOf(indexAt(plane.shape(), *worst))) : std::nullopt;
    m_message.clear();
    m_content->show();
    for (std::size_t i = 0; i < m_maps.size(); ++i) {
        m_maps.at(i)->setTensorMap(pictures.tensorMaps.at(i));
        m_maps.at(i)->setCurrentCell(cell);
    }
    m_maps[0]->tiles().setScale(usualScale(pictures.tensorMaps[0]->tensor()));
    m_maps[1]->tiles().setScale(usualScale(pictures.tensorMaps[0]->tensor()));
    m_histogram->setHistogram(std::move(pictures.histogram), {.overlaid = std::move(pictures.referenceBins)});
    const TensorMap& ours = *pictures.tensorMaps.front();
    if (ours.tensor().form().shape() == plane.shape()) {
        m_namesLane.run(
            [catalog = ours.catalog, id = ours.id](const Job&) { return Result<AxisNames>(axisNamesOf(catalog, id)); },
            [this](const Result<AxisNames>& names) {
                for (MapView* map : m_maps) {
                    map->setAxisNames(names.value_or(AxisNames()));
                }
            });
    }
    if (cell) {
        describe(singleCell(*cell));
    }
}

void PairView::describe(const CellRange& cells) {
    m_hoverLane.run([tensorMap = m_maps.back()->tiles().tensorMap(),
                     cells](const Job& job) { return describeWorst(*tensorMap, cells, job); },
                    [this](const Result<std::string>& text) { m_element->setFullText(toQt(text.value_or(""))); });
}

void PairView::paintEvent(QPaintEvent* /*event*/) {
    paintPlaceholder(this, m_message);
}

} // namespace dumpscope::ui
