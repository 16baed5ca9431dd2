#include "ui/operator/port_list.h"

#include "core/base/language.h"
#include "ui/widgets/table.h"
#include "ui/widgets/tensor_text.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QPainter>
#include <QScopedValueRollback>

namespace dumpscope::ui {
namespace {

constexpr int kMostVisible = 6;

enum ItemRole : std::uint16_t { FormRole = HeadingRole + 1, ConditionRole };

/// Empty for plain data.
QString portRoleText(PortRole role) {
    switch (role) {
    case PortRole::Data:
        return {};
    case PortRole::Index:
        return QObject::tr("index");
    case PortRole::Mask:
        return QObject::tr("mask");
    case PortRole::Weight:
        return QObject::tr("weight");
    case PortRole::Gradient:
        return QObject::tr("gradient");
    case PortRole::WrittenOnly:
        return QObject::tr("written only");
    case PortRole::Unwritten:
        return QObject::tr("not written");
    case PortRole::MaybeUnwritten:
        return QObject::tr("may be unwritten");
    }
    return {};
}

QString secondLineOf(const TensorView& tensor) {
    const QString role = portRoleText(tensor.role());
    return role.isEmpty() ? formText(tensor.form()) : role + " · " + formText(tensor.form());
}

int rowHeight(const QFontMetrics& metrics) {
    return 2 * metrics.height() + 11;
}

class PortDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, rowHeight(option.fontMetrics)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QFontMetrics& metrics = option.fontMetrics;
        const auto mark = index.data(MarkRole).value<QColor>();
        const QRect upper(option.rect.x() + 8, option.rect.y() + 5, option.rect.width() - 16, metrics.height());
        const QString condition =
            metrics.elidedText(index.data(ConditionRole).toString(), Qt::ElideRight, upper.width() - 70);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(option.state.testFlag(QStyle::State_Selected) ? theme().selection : Qt::transparent);
        painter->drawRoundedRect(option.rect, 5, 5);
        painter->setPen(theme().text);
        painter->drawText(upper, Qt::TextSingleLine,
                          metrics.elidedText(index.data().toString(), Qt::ElideRight,
                                             upper.width() - metrics.horizontalAdvance(condition) - 8));
        painter->setPen(mark.alpha() > 0 ? mark : theme().dim);
        painter->drawText(upper, Qt::AlignRight, condition);
        painter->setPen(theme().dim);
        painter->drawText(upper.translated(0, metrics.height() + 1), Qt::TextSingleLine,
                          metrics.elidedText(index.data(FormRole).toString(), Qt::ElideRight, upper.width()));
        painter->restore();
    }
};

} // namespace

class PortList::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void show(const Catalog& catalog, const std::optional<TensorView>& current) {
        const bool isSameExecution =
            current && !tensors.empty() && &tensors.front().execution() == &current->execution();
        if (isSameExecution) {
            m_catalog = catalog;
            tensors = current->siblings();
            Q_EMIT dataChanged(index(0), index(rowCount({}) - 1));
            return;
        }
        beginResetModel();
        m_catalog = catalog;
        tensors = current ? current->siblings() : std::vector<TensorView>();
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(tensors.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const TensorView& tensor = tensors.at(index.row());
        switch (role) {
        case Qt::DisplayRole:
            return toQt(portText(tensor) + "  " + tensor.argument()).trimmed();
        case FormRole:
            return secondLineOf(tensor);
        case ConditionRole:
            return conditionText(tensor);
        case Qt::ToolTipRole:
            return plainToolTip(data(index, Qt::DisplayRole).toString() + "\n" + secondLineOf(tensor));
        case MarkRole:
            return theme().colorOf(healthOf(tensor));
        default:
            return {};
        }
    }

    std::vector<TensorView> tensors;

private:
    Catalog m_catalog;
};

PortList::PortList() : m_model(new Model(this)) {
    setAccessibleName(tr("Inputs and outputs"));
    setModel(m_model);
    setItemDelegate(new PortDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
        if (current.isValid() && !m_isFollowing) {
            const TensorView tensor = m_model->tensors[current.row()];
            Q_EMIT chosen(tensor);
        }
    });
}

void PortList::showTensor(const Catalog& catalog, const std::optional<TensorView>& current) {
    const QScopedValueRollback following(m_isFollowing, true);
    m_model->show(catalog, current);
    setFixedHeight(std::min(m_model->rowCount({}), kMostVisible) * rowHeight(fontMetrics()));
    if (current) {
        setCurrentIndex(m_model->index(static_cast<int>(&current->record() - &m_model->tensors.front().record())));
    }
}

} // namespace dumpscope::ui
