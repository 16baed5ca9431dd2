#include "ui/explorer/siblings_tab.h"

#include "ui/explorer/map_view.h"
#include "ui/widgets/tensor_text.h"
#include "ui/widgets/text.h"

#include <QGridLayout>

namespace dumpscope::ui {
namespace {

constexpr int kMostMaps = 4;

} // namespace

SiblingsTab::SiblingsTab(Session& session) : m_session(session) {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(0);
    layout->setRowStretch(1, 1);
    for (int i = 0; i < kMostMaps; ++i) {
        auto* caption = new ElidedLabel("dim");
        auto* map = new MapView;
        caption->setContentsMargins(8, 0, 0, 0);
        map->setAccessibleName(tr("Small map %1").arg(i + 1));
        layout->addWidget(caption, 0, i);
        layout->addWidget(map, 1, i);
        m_slots.emplace_back(caption, map);
        connect(map, &MapView::chosen, this, [this, map] {
            const std::shared_ptr<const TensorMap> tensorMap = map->tiles().tensorMap();
            m_session.select(tensorMap->tensor(), true);
        });
    }
}

void SiblingsTab::refresh() {
    std::vector<TensorView> tensors;
    if (const std::optional<TensorView> selected = m_session.selection()) {
        tensors = selected->siblings();
    }
    std::erase_if(tensors, [](const TensorView& tensor) { return !tensor.hasElements(); });
    // The last inputs give way to the first output.
    while (tensors.size() > kMostMaps && tensors[kMostMaps - 1].io() == Direction::Input) {
        tensors.erase(tensors.begin() + kMostMaps - 1);
    }
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        const auto [caption, map] = m_slots[i];
        const bool isUsed = i < tensors.size();
        caption->setVisible(isUsed);
        map->setVisible(isUsed);
        static_cast<QGridLayout*>(layout())->setColumnStretch(static_cast<int>(i), isUsed ? 1 : 0);
        if (!isUsed) {
            map->setTensorMap(nullptr);
            continue;
        }
        caption->setFullText(toQt(portText(tensors[i])) + " · " + formText(tensors[i].form()));
        map->tiles().setScale(usualScale(tensors[i]));
        map->setTensorMap(std::make_shared<const TensorMap>(m_session.catalog(), tensors[i].id()));
    }
}

} // namespace dumpscope::ui
