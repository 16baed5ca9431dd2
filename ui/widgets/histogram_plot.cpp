#include "ui/widgets/histogram_plot.h"

#include "ui/widgets/plot_style.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <qcustomplot.h>

#include <algorithm>
#include <utility>

namespace dumpscope::ui {

HistogramPlot::HistogramPlot() : m_plot(new QCustomPlot) {
    setAccessibleName(tr("Histogram"));
    setMinimumHeight(60);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->hide();
    m_plot->axisRect()->setMinimumMargins({0, 6, 8, 0});
    m_plot->yAxis->setScaleType(QCPAxis::stLogarithmic);
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) { showBinAt(*event); });
}

void HistogramPlot::setHistogram(Histogram histogram, Extras extras) {
    setMessage(histogram.bins.empty() ? tr("No element is finite.") : QString());
    m_histogram = std::move(histogram);
    m_extras = std::move(extras);
    m_plot->setVisible(!m_histogram.bins.empty() || !m_extras.bars.empty());
    replot();
}

void HistogramPlot::onRangeDragged(const std::function<void(std::optional<ValueRange>)>& use) {
    m_plot->setSelectionRectMode(QCP::srmCustom);
    m_plot->selectionRect()->setPen(QPen(theme().dim));
    connect(m_plot->selectionRect(), &QCPSelectionRect::accepted, this, [this, use] {
        const QCPRange range = m_plot->selectionRect()->range(m_plot->xAxis);
        const auto binAt = [&](double position) {
            return std::clamp<std::int64_t>(std::llround(position), 0, std::ssize(m_histogram.bins));
        };
        m_dragged = {binAt(range.lower), binAt(range.upper)};
        if (m_dragged.size() > 0) {
            use(ValueRange{m_histogram.edge(m_dragged.begin), m_histogram.edge(m_dragged.end)});
        } else {
            use(std::nullopt);
        }
        replot();
    });
    connect(m_plot, &QCustomPlot::mousePress, this, [this, use] {
        if (m_dragged.size() > 0) {
            m_dragged = {};
            use({});
            replot();
        }
    });
}

void HistogramPlot::setMessage(const QString& message) {
    m_histogram = {};
    m_extras = {};
    m_dragged = {};
    m_message = message;
    m_plot->hide();
    update();
}

void HistogramPlot::paintEvent(QPaintEvent* /*event*/) {
    paintPlaceholder(this, m_message);
}

void HistogramPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        replot();
    }
}

void HistogramPlot::addBars(const QColor& color, double width, const QVector<double>& positions,
                            const QVector<double>& counts) {
    auto* bars = new QCPBars(m_plot->xAxis, m_plot->yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(color);
    bars->setWidth(width);
    bars->setBaseValue(0.1);
    bars->setData(positions, counts, true);
}

void HistogramPlot::addBins(bool chosen) {
    QVector<double> positions;
    QVector<double> heights;
    for (std::int64_t bin = 0; bin < std::ssize(m_histogram.bins); ++bin) {
        const bool isChosen = m_dragged.size() == 0 || (bin >= m_dragged.begin && bin < m_dragged.end);
        if (m_histogram.bins[bin] > 0 && isChosen == chosen) {
            positions << static_cast<double>(bin) + 0.5;
            heights << static_cast<double>(m_histogram.bins[bin]);
        }
    }
    addBars(chosen ? theme().accent : theme().edge, m_histogram.bins.size() < 4 ? 0.3 : 0.86, positions, heights);
}

void HistogramPlot::addLines() {
    for (const auto& [value, text] : m_extras.lines) {
        const double position = m_histogram.positionOf(value);
        auto* line = new QCPItemStraightLine(m_plot);
        line->point1->setCoords(position, 1);
        line->point2->setCoords(position, 2);
        line->setPen(QPen(theme().error, 1, Qt::DashLine));
        const bool isUpper = &text == &m_extras.lines.back().second;
        auto* label = new QCPItemText(m_plot);
        label->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        label->position->setCoords(
            isUpper ? std::min(position, static_cast<double>(m_histogram.bins.size())) : position, 0);
        label->setPositionAlignment(Qt::AlignTop | (isUpper ? Qt::AlignRight : Qt::AlignLeft));
        label->setPadding({4, 0, 4, 0});
        label->setText(text);
        label->setFont(font());
        label->setColor(theme().dim);
    }
}

void HistogramPlot::addOverlaid() {
    if (m_extras.overlaid.empty()) {
        return;
    }
    QCPGraph* graph = m_plot->addGraph();
    graph->setPen(QPen(theme().text, 1.2));
    graph->setLineStyle(QCPGraph::lsStepLeft);
    for (std::size_t bin = 0; bin <= m_extras.overlaid.size(); ++bin) {
        const std::uint64_t count = m_extras.overlaid[std::min(bin, m_extras.overlaid.size() - 1)];
        graph->addData(static_cast<double>(bin), std::max(static_cast<double>(count), 0.1));
    }
}

QString HistogramPlot::labelOf(double value) const {
    return (m_extras.arePowersOfTwo ? "2^" : "") + numberText(value);
}

// The axis counts bins, since the library cannot show ranges that are empty or as wide as a double's.
void HistogramPlot::replot() {
    const auto bins = static_cast<double>(m_histogram.bins.size());
    m_plot->clearPlottables();
    m_plot->clearItems();
    double tallest = 1;
    for (const std::uint64_t count : m_histogram.bins) {
        tallest = std::max(tallest, static_cast<double>(count));
    }
    addBins(true);
    addBins(false);

    const auto values = QSharedPointer<QCPAxisTickerText>::create();
    if (!m_histogram.bins.empty()) {
        const int roomForLabel = m_extras.bars.empty() ? 70 : 100;
        for (const double value : m_histogram.roundValues(width() / roomForLabel)) {
            values->addTick(m_histogram.positionOf(value), labelOf(value));
        }
    }
    const double room = std::max(bins, 1.0) / 9;
    double end = bins + (m_extras.bars.empty() ? 0 : room / 2);
    for (const Bar& bar : m_extras.bars) {
        addBars(bar.color, room / 3, {end + room / 2}, {static_cast<double>(bar.count)});
        values->addTick(end + room / 2, bar.name);
        tallest = std::max(tallest, static_cast<double>(bar.count));
        end += room;
    }
    addLines();
    addOverlaid();
    for (const std::uint64_t count : m_extras.overlaid) {
        tallest = std::max(tallest, static_cast<double>(count));
    }
    const auto counts = QSharedPointer<QCPAxisTickerText>::create();
    const int powerStep = tallest > 1e5 ? 2 : 1;
    for (int power = 0; std::pow(10, power) <= 1.5 * tallest; power += powerStep) {
        counts->addTick(std::pow(10, power),
                        power < 4 ? QString::number(std::pow(10, power)) : QString("1e%1").arg(power));
    }
    m_plot->xAxis->setTicker(values);
    m_plot->yAxis->setTicker(counts);
    m_plot->xAxis->setRange(0, std::max(end, 0.1));
    m_plot->yAxis->setRange(0.5, (m_extras.lines.empty() ? 1.5 : 2 * std::pow(tallest, 0.15)) * tallest);
    restyleAndReplot(*m_plot);
}

void HistogramPlot::showBinAt(const QMouseEvent& event) {
    const double position = m_plot->xAxis->pixelToCoord(event.position().x());
    if (position >= 0 && position < static_cast<double>(m_histogram.bins.size())) {
        const auto bin = static_cast<std::size_t>(position);
        const std::string text = translatedPlural("{} element from {} to {}", "{} elements from {} to {}",
                                                  m_histogram.bins[bin], labelOf(m_histogram.edge(bin)).toStdString(),
                                                  labelOf(m_histogram.edge(bin + 1)).toStdString());
        QToolTip::showText(event.globalPosition().toPoint(), toQt(text), this);
    }
}

} // namespace dumpscope::ui
