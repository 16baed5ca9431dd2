#include "ui/explorer/distribution_tab.h"

#include "core/explore/magnitudes.h"
#include "core/report/element_text.h"
#include "ui/widgets/histogram_plot.h"
#include "ui/widgets/panel_bar.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QComboBox>
#include <QGridLayout>

#include <cmath>

namespace dumpscope::ui {
namespace {

constexpr std::size_t kBins = 64;

HistogramPlot::Extras specialBars(const Statistics& statistics) {
    HistogramPlot::Extras extras{};
    for (const HistogramPlot::Bar& bar : {HistogramPlot::Bar{"0", statistics.zeros().value_or(0), theme().faint},
                                          {"Sat", statistics.saturated().value_or(0), theme().saturated},
                                          {"-Inf", statistics.negInf().value_or(0), theme().negInf},
                                          {"+Inf", statistics.posInf().value_or(0), theme().posInf},
                                          {"NaN", statistics.nan().value_or(0), theme().nan}}) {
        if (bar.count > 0) {
            extras.bars.push_back(bar);
        }
    }
    return extras;
}

HistogramPlot::Extras limitLines(const TensorView& tensor) {
    HistogramPlot::Extras extras{.arePowersOfTwo = true};
    if (const std::optional<double> bits = headroomBits(tensor)) {
        const ElementTraits& type = traits(tensor.form().originalType());
        extras.lines = {
            {std::log2(type.smallestNormal), QObject::tr("subnormal")},
            {std::log2(type.largest), tensor.statistics().hasPosInf() == true
                                          ? QObject::tr("overflow")
                                          : QObject::tr("overflow: %1 bits of headroom").arg(*bits, 0, 'f', 1)}};
    }
    return extras;
}

} // namespace

DistributionTab::DistributionTab(Session& session)
    : m_session(session), m_linear(new HistogramPlot), m_powers(new HistogramPlot), m_target(new QComboBox),
      m_scale(new QComboBox), m_outcome(new ElidedLabel) {
    m_linear->setAccessibleName(tr("Histogram of values"));
    m_powers->setAccessibleName(tr("Histogram of magnitudes"));
    m_linear->onRangeDragged([this](std::optional<ValueRange> range) { Q_EMIT rangeChosen(range); });
    m_target->setAccessibleName(tr("Type to try"));
    m_scale->setAccessibleName(tr("Loss scale"));
    m_outcome->setAccessibleName(tr("Outcome of the cast"));
    m_outcome->setContentsMargins(6, 0, 0, 0);
    m_outcome->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    for (const ElementType type : castTargets()) {
        m_target->addItem(tr("Cast to %1").arg(toQt(traits(type).name)));
    }
    for (int power = -8; power <= 32; ++power) {
        m_scale->addItem(tr("Loss scale %1").arg(std::exp2(power), 0, 'g', 10), std::exp2(power));
    }
    m_scale->setCurrentIndex(m_scale->findData(1.0));
    auto* bar = new PanelBar;
    for (QWidget* widget : std::initializer_list<QWidget*>{m_target, m_scale, m_outcome}) {
        bar->addWidget(widget);
    }
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_linear, 0, 0);
    layout->addWidget(m_powers, 0, 1);
    layout->addWidget(bar, 1, 0, 1, 2);
    connect(m_target, &QComboBox::currentIndexChanged, this, &DistributionTab::tryCast);
    connect(m_scale, &QComboBox::currentIndexChanged, this, &DistributionTab::tryCast);
}

void DistributionTab::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void DistributionTab::refresh() {
    const std::optional<TensorView> tensor = m_session.selection();
    const bool hasWork = isVisible() && tensor && tensor->hasElements();
    m_histogramLane.drop();
    m_linear->setMessage(hasWork ? tr("Counting…") : tr("There are no values to count."));
    m_powers->setMessage({});
    tryCast();
    if (!hasWork) {
        return;
    }
    using Both = std::pair<Histogram, Histogram>;
    m_histogramLane.run(
        [catalog = m_session.catalog(), tensor = *tensor](const Job& job) -> Result<Both> {
            ASSIGN_OR_RETURN(Histogram linear, histogramOf(tensor, kBins, job));
            ASSIGN_OR_RETURN(Histogram powers, magnitudesOf(tensor.latest(), job));
            return Both(std::move(linear), std::move(powers));
        },
        [this, catalog = m_session.catalog(), tensor = *tensor](const Result<Both>& both) {
            if (!both) {
                m_linear->setMessage(toQt(both.error().text()));
                return;
            }
            const auto& [linear, powers] = *both;
            const TensorView scanned = tensor.latest();
            m_linear->setHistogram(linear, specialBars(scanned.statistics()));
            if (powers.bins.empty()) {
                m_powers->setMessage(tr("Every finite element is zero."));
            } else {
                m_powers->setHistogram(powers, limitLines(scanned));
            }
        });
}

void DistributionTab::tryCast() {
    m_castLane.drop();
    m_outcome->setFullText({});
    if (const std::optional<TensorView> tensor = m_session.selection();
        isVisible() && tensor && tensor->hasElements()) {
        m_castLane.run([catalog = m_session.catalog(), tensor = *tensor,
                        target = castTargets()[m_target->currentIndex()], scale = m_scale->currentData().toDouble()](
                           const Job& job) { return dumpscope::tryCast(tensor, target, scale, job); },
                       [this](const Result<CastOutcome>& outcome) {
                           m_outcome->setFullText(toQt(outcome ? castText(*outcome) : outcome.error().text()));
                       });
    }
}

} // namespace dumpscope::ui
