#include "ui/widgets/histogram_plot.h"

#include "ui/widgets/table.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <qcustomplot.h>

#include <algorithm>

namespace dumpscope::ui {

HistogramPlot::HistogramPlot() : m_plot(new QCustomPlot) {
    setAccessibleName(tr("Histogram"));
    setMinimumHeight(140);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->hide();
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->axisRect()->setMinimumMargins({0, 6, 8, 0});
    m_plot->xAxis->grid()->setVisible(false);
    m_plot->yAxis->setScaleType(QCPAxis::stLogarithmic);
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) { showBinAt(*event); });
}

void HistogramPlot::setHistogram(Histogram histogram) {
    setMessage(histogram.bins.empty() ? tr("No element is finite.") : QString());
    m_histogram = std::move(histogram);
    m_plot->setVisible(!m_histogram.bins.empty());
    replot();
}

void HistogramPlot::setMessage(const QString& message) {
    m_histogram = {};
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

// The axis counts bins, since the library cannot show ranges that are empty or as wide as a double's.
void HistogramPlot::replot() {
    if (m_histogram.bins.empty()) {
        return;
    }
    const auto bins = static_cast<double>(m_histogram.bins.size());
    const auto tallest = static_cast<double>(std::ranges::max(m_histogram.bins));
    m_plot->clearPlottables();
    auto* bars = new QCPBars(m_plot->xAxis, m_plot->yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(theme().accent);
    bars->setWidth(bins < 4 ? 0.3 : 0.86);
    bars->setBaseValue(0.1);
    for (std::size_t bin = 0; bin < m_histogram.bins.size(); ++bin) {
        if (m_histogram.bins[bin] > 0) {
            bars->addData(static_cast<double>(bin) + 0.5, static_cast<double>(m_histogram.bins[bin]));
        }
    }
    const auto values = QSharedPointer<QCPAxisTickerText>::create();
    for (const double value : m_histogram.roundValues(width() / 70)) {
        values->addTick(m_histogram.positionOf(value), numberText(value));
    }
    const auto counts = QSharedPointer<QCPAxisTickerText>::create();
    for (int power = 0; std::pow(10, power) <= 1.5 * tallest; power += tallest > 1e5 ? 2 : 1) {
        counts->addTick(std::pow(10, power),
                        power < 4 ? QString::number(std::pow(10, power)) : QString("1e%1").arg(power));
    }
    m_plot->xAxis->setTicker(values);
    m_plot->yAxis->setTicker(counts);
    m_plot->xAxis->setRange(0, bins);
    m_plot->yAxis->setRange(0.5, 1.5 * tallest);

    m_plot->setBackground(theme().surface);
    m_plot->yAxis->grid()->setPen(QPen(theme().line));
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(axis == m_plot->xAxis ? QPen(theme().edge) : Qt::NoPen);
        axis->setTickPen(axis->basePen());
        axis->setTickLength(0, 3);
        axis->setTickLabelColor(theme().dim);
        axis->setTickLabelFont(font());
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void HistogramPlot::showBinAt(const QMouseEvent& event) {
    const double position = m_plot->xAxis->pixelToCoord(event.position().x());
    if (position >= 0 && position < static_cast<double>(m_histogram.bins.size())) {
        const auto bin = static_cast<std::size_t>(position);
        QToolTip::showText(event.globalPosition().toPoint(),
                           tr("%1 from %2 to %3")
                               .arg(countString(m_histogram.bins[bin]), numberText(m_histogram.edge(bin)),
                                    numberText(m_histogram.edge(bin + 1))),
                           this);
    }
}

} // namespace dumpscope::ui
