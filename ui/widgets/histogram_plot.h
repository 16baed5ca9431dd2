#pragma once

#include "core/tensor/histogram.h"
#include "core/tensor/kernels/kernels.h"

#include <QWidget>

class QCustomPlot;

namespace dumpscope::ui {

/// Bars of counts over values, on a logarithmic scale so that a lone outlier shows.
class HistogramPlot : public QWidget {
public:
    struct Bar {
        QString name;
        std::uint64_t count;
        QColor color;
    };

    struct Extras {
        /// They stand apart, on the right.
        std::vector<Bar> bars;
        std::vector<std::pair<double, QString>> lines;
        bool arePowersOfTwo;
        /// The counts of another tensor in the same bins, drawn as a line.
        std::vector<std::uint64_t> overlaid;
    };

    HistogramPlot();

    void setHistogram(Histogram histogram, Extras extras = {});
    /// Lets the user drag over bins. A plain click gives no range.
    void onRangeDragged(const std::function<void(std::optional<ValueRange>)>& use);
    /// Shows these words in place of bars.
    void setMessage(const QString& message);
    const Histogram& histogram() const { return m_histogram; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void replot();
    void addBars(const QColor& color, double width, const QVector<double>& positions, const QVector<double>& counts);
    /// Those inside the dragged range, or the others.
    void addBins(bool chosen);
    void addLines();
    void addOverlaid();
    QString labelOf(double value) const;
    void showBinAt(const QMouseEvent& event);

    QCustomPlot* m_plot;
    Histogram m_histogram;
    Extras m_extras{};
    /// In bins.
    Range m_dragged;
    QString m_message;
};

} // namespace dumpscope::ui
