#pragma once

#include "ui/session/session.h"

#include <QWidget>

namespace dumpscope::ui {

class ElidedLabel;
class MapView;

/// Small maps of the selected operator's inputs and outputs. A click selects one.
class SiblingsTab : public QWidget {
public:
    explicit SiblingsTab(Session& session);

    void refresh();

private:
    Session& m_session;
    std::vector<std::pair<ElidedLabel*, MapView*>> m_slots;
};

} // namespace dumpscope::ui
