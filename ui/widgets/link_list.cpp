#include "ui/widgets/link_list.h"

#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

namespace dumpscope::ui {

LinkList::LinkList(const QString& accessibleName, Kind kind) : m_kind(kind) {
    setAccessibleName(accessibleName);
    setItemDelegate(new CellDelegate(this));
    setCursor(Qt::PointingHandCursor);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        // Following a link may replace the list, which must not happen inside one of its own events.
        connect(this, chosen, this, [this](const QListWidgetItem* item) {
            QMetaObject::invokeMethod(this, m_links[row(item)].follow, Qt::QueuedConnection);
        });
    }
}

void LinkList::setLinks(std::vector<Link> links) {
    const int rowHeight = fontMetrics().height() + 7;
    clear();
    m_links = std::move(links);
    for (const Link& link : m_links) {
        auto* item = new QListWidgetItem(link.text, this);
        item->setData(IsNameRole, m_kind == Kind::Names);
        item->setData(IsLinkRole, m_kind == Kind::Names);
        item->setToolTip(plainToolTip(link.text));
        item->setSizeHint({0, rowHeight});
    }
    setFixedHeight(count() * rowHeight);
    setVisible(count() > 0);
}

} // namespace dumpscope::ui
