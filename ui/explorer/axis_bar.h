#pragma once

#include "core/tensor/plane.h"
#include "ui/widgets/panel_bar.h"

class QComboBox;
class QSpinBox;

namespace dumpscope::ui {

/// Gives each axis of a plane its role.
class AxisBar : public PanelBar {
    Q_OBJECT

public:
    void setPlane(const Plane& plane);

Q_SIGNALS:
    void edited(const dumpscope::Plane& plane);

private:
    struct Controls {
        QComboBox* role;
        QSpinBox* index;
    };

    void addAxis();
    void announce();

    Shape m_shape;
    std::vector<Controls> m_axes;
};

} // namespace dumpscope::ui
