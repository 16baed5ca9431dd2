#pragma once

#include "core/tensor/histogram.h"

#include <QWidget>

class QCustomPlot;

namespace dumpscope::ui {

/// Bars of counts over values, on a logarithmic scale so that a lone outlier shows.
class HistogramPlot : public QWidget {
public:
    HistogramPlot();

    void setHistogram(Histogram histogram);
    /// Shows these words in place of bars.
    void setMessage(const QString& message);
    const Histogram& histogram() const { return m_histogram; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void replot();
    void showBinAt(const QMouseEvent& event);

    QCustomPlot* m_plot;
    Histogram m_histogram;
    QString m_message;
};

} // namespace dumpscope::ui
