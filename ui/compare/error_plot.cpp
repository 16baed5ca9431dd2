#include "ui/compare/error_plot.h"

#include "core/report/compare_text.h"
#include "ui/widgets/plot_style.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QToolTip>

#include <qcustomplot.h>

namespace dumpscope::ui {
namespace {

/// Powers of ten. Equal tensors lie on the lower edge, and anything worse than the upper one on that.
constexpr double kLowest = -8;
constexpr double kHighest = 1;

double heightOf(double error) {
    return std::clamp(std::log10(error), kLowest, kHighest);
}

} // namespace

ErrorPlot::ErrorPlot() : m_plot(new QCustomPlot) {
    m_plot->setAccessibleName(tr("Error along execution order"));
    m_plot->axisRect()->setMinimumMargins({0, 4, 10, 0});
    setMinimumHeight(60);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    connect(m_plot, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        if (const std::optional<PairId> pair = pairNear(event->position())) {
            Q_EMIT chosen(*pair);
        }
    });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        if (const std::optional<PairId> id = pairNear(event->position())) {
            const ComparedPair& pair = (*m_comparison)[*id];
            QToolTip::showText(
                event->globalPosition().toPoint(),
                plainToolTip(toQt(m_comparison->subject[pair.subject].op() + "\n" + errorText(pair.metrics.error))),
                this);
        }
    });
}

void ErrorPlot::setProfile(std::shared_ptr<const Comparison> comparison, std::vector<PairId> profile) {
    m_comparison = std::move(comparison);
    m_profile = std::move(profile);
    m_current.reset();
    replot();
}

void ErrorPlot::setCurrent(std::optional<PairId> pair) {
    m_current = pair;
    replot();
}

void ErrorPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        replot();
    }
}

std::optional<PairId> ErrorPlot::pairNear(QPointF point) const {
    std::optional<PairId> nearest;
    double least = HUGE_VAL;
    for (std::size_t at = 0; at < m_profile.size(); ++at) {
        const QPointF spot(m_plot->xAxis->coordToPixel(static_cast<double>(at)),
                           m_plot->yAxis->coordToPixel(heightOf((*m_comparison)[m_profile[at]].metrics.error)));
        if (const double distance = QLineF(spot, point).length(); distance < least) {
            least = distance;
            nearest = m_profile[at];
        }
    }
    return nearest;
}

void ErrorPlot::replot() {
    m_plot->clearPlottables();
    m_plot->clearItems();
    QCPGraph* limit = m_plot->addGraph();
    limit->setPen(QPen(theme().faint, 0));
    limit->setLineStyle(QCPGraph::lsStepCenter);
    const auto addDots = [&](const QColor& color) {
        QCPGraph* graph = m_plot->addGraph();
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDisc, color, m_profile.size() > 200 ? 3.0 : 5.0});
        return graph;
    };
    QCPGraph* close = addDots(theme().accent);
    QCPGraph* differing = addDots(theme().error);
    const auto labels = QSharedPointer<QCPAxisTickerText>::create();
    const Place* previous = nullptr;
    double lowest = -3;
    for (std::size_t at = 0, nextLabel = 0; at < m_profile.size(); ++at) {
        const ComparedPair& pair = (*m_comparison)[m_profile[at]];
        const auto x = static_cast<double>(at);
        limit->addData(x, pair.allowed > 0 ? heightOf(pair.allowed) : NAN);
        QCPGraph* dots = pair.agreement == Agreement::Differs ? differing : close;
        dots->addData(x, heightOf(pair.metrics.error));
        lowest = std::min(lowest, heightOf(pair.metrics.error));
        const Place& place = m_comparison->subject[pair.subject].place();
        const bool startsPlace = previous == nullptr || place != *previous;
        if (startsPlace && at >= nextLabel) {
            labels->addTick(x, previous == nullptr ? QString() : toQt(placeText(place)));
            nextLabel = at + m_profile.size() / 7;
        }
        previous = &place;
    }
    if (m_current && !m_profile.empty()) {
        const auto x = static_cast<double>(std::ranges::lower_bound(m_profile, *m_current) - m_profile.begin());
        auto* line = new QCPItemStraightLine(m_plot);
        line->point1->setCoords(x, 0);
        line->point2->setCoords(x, 1);
        line->setPen(QPen(theme().dim, 0, Qt::DashLine));
    }
    const auto errors = QSharedPointer<QCPAxisTickerText>::create();
    errors->addTicks({0, -2, -4, -6, kLowest}, {"100%", "1%", "0.01%", "1e-6", "0"});
    m_plot->xAxis->setTicker(labels);
    m_plot->xAxis->setTickLabels(labels->ticks().size() > 1);
    m_plot->yAxis->setTicker(errors);
    m_plot->xAxis->setRange(-1, std::max(static_cast<double>(m_profile.size()), 1.0));
    m_plot->yAxis->setRange(lowest - 0.4, kHighest + 0.4);
    restyleAndReplot(*m_plot);
}

} // namespace dumpscope::ui
