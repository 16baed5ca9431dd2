#pragma once

#include "core/dump/query.h"

#include <QWidget>

namespace dumpscope::ui {

/// The figures of one tensor, in two columns. Each is explained by its tooltip.
class FiguresGrid : public QWidget {
public:
    FiguresGrid();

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
