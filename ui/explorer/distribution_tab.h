#pragma once

#include "core/tensor/kernels/kernels.h"
#include "ui/session/session.h"

#include <QWidget>

class QComboBox;

namespace dumpscope::ui {

class ElidedLabel;
class HistogramPlot;

/// The selected tensor's histograms, and what a narrower type would do to it.
class DistributionTab : public QWidget {
    Q_OBJECT

public:
    explicit DistributionTab(Session& session);

    void refresh();

Q_SIGNALS:
    /// Nothing if the range was dropped.
    void rangeChosen(std::optional<dumpscope::ValueRange> range);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void tryCast();

    Session& m_session;
    HistogramPlot* m_linear;
    HistogramPlot* m_powers;
    QComboBox* m_target;
    QComboBox* m_scale;
    ElidedLabel* m_outcome;
    JobLane m_histogramLane;
    JobLane m_castLane;
};

} // namespace dumpscope::ui
