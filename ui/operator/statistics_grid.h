#pragma once

#include "core/catalog/query.h"

#include <QWidget>

namespace dumpscope::ui {

/// The statistics of one tensor, in two columns. Each is explained by its tooltip.
class StatisticsGrid : public QWidget {
public:
    StatisticsGrid();

    void showTensor(const TensorView& tensor);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Entry {
        QString name;
        QString value;
        QString explanation;
        Health health = Health::Unknown;
    };

    QRect cellOf(std::size_t entry) const;

    std::vector<Entry> m_entries;
};

} // namespace dumpscope::ui
