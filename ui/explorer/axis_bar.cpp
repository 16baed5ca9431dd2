#include "ui/explorer/axis_bar.h"

#include "ui/widgets/choices.h"

#include <QSpinBox>

#include <utility>

namespace dumpscope::ui {

void AxisBar::addAxis() {
    auto* role = new QComboBox;
    auto* index = new QSpinBox;
    role->setAccessibleName(tr("Role of axis %1").arg(m_axes.size()));
    role->setToolTip(tr("Axis %1. “Worst of” shows the most alarming element along it.").arg(m_axes.size()));
    role->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    index->setAccessibleName(tr("Index on axis %1").arg(m_axes.size()));
    addWidget(role);
    addWidget(index);
    m_axes.push_back({role, index});
    connect(role, &QComboBox::currentIndexChanged, this, &AxisBar::announce);
    connect(index, &QSpinBox::valueChanged, this, &AxisBar::announce);
}

void AxisBar::setPlane(const Plane& plane) {
    const QSignalBlocker blocker(this);
    const Shape before = std::exchange(m_shape, {});
    while (m_axes.size() < plane.shape().size()) {
        addAxis();
    }
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        const auto [role, index] = m_axes[axis];
        const std::int64_t extent = axis < plane.shape().size() ? plane.shape()[axis] : 0;
        role->setVisible(extent > 1);
        index->setVisible(extent > 1 && plane.roles()[axis] == AxisRole::Slice);
        if (extent > 0 && before != plane.shape()) {
            role->clear();
            addChoices<AxisRole>(role, {{AxisRole::Rows, tr("%1 down").arg(extent)},
                                        {AxisRole::Columns, tr("%1 across").arg(extent)},
                                        {AxisRole::Slice, tr("One of %1").arg(extent)},
                                        {AxisRole::Reduce, tr("Worst of %1").arg(extent)}});
            index->setMaximum(static_cast<int>(std::min<std::int64_t>(extent - 1, std::numeric_limits<int>::max())));
        }
        if (extent > 0) {
            setCurrentChoice(role, plane.roles()[axis]);
            index->setValue(static_cast<int>(plane.slice()[axis]));
        }
    }
    m_shape = plane.shape();
}

void AxisBar::announce() {
    std::vector<AxisRole> roles;
    Shape slice;
    for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
        roles.push_back(currentChoice<AxisRole>(m_axes[axis].role));
        slice.push_back(m_axes[axis].index->value());
    }
    Q_EMIT edited(Plane(m_shape, roles, slice));
}

} // namespace dumpscope::ui
