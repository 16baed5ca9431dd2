#pragma once

#include "core/compare/comparison.h"

#include <QWidget>

class QCustomPlot;

namespace dumpscope::ui {

/// The error of outputs along execution order, under the line of what is tolerated.
class ErrorPlot : public QWidget {
    Q_OBJECT

public:
    ErrorPlot();

    void setProfile(std::shared_ptr<const Comparison> comparison, std::vector<PairId> profile);
    void setCurrent(std::optional<PairId> pair);

Q_SIGNALS:
    void chosen(dumpscope::PairId pair);

protected:
    void changeEvent(QEvent* event) override;

private:
    void replot();
    std::optional<PairId> pairNear(QPointF point) const;

    QCustomPlot* m_plot;
    std::shared_ptr<const Comparison> m_comparison;
    std::vector<PairId> m_profile;
    std::optional<PairId> m_current;
};

} // namespace dumpscope::ui
