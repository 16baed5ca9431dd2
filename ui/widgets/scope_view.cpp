#include "ui/widgets/scope_view.h"

#include "ui/widgets/table.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QHeaderView>

#include <algorithm>
#include <set>

namespace dumpscope::ui {

bool ScopeModel::setTree(ScopeTree tree) {
    const bool sameScopes =
        std::ranges::equal(tree.nodes, m_tree.nodes, {}, &ScopeTree::Node::pattern, &ScopeTree::Node::pattern);
    if (sameScopes) {
        m_tree = std::move(tree);
        Q_EMIT dataChanged(indexOf(0), indexOf(0, 1));
    } else {
        beginResetModel();
        m_tree = std::move(tree);
        endResetModel();
    }
    return sameScopes;
}

QModelIndex ScopeModel::indexOf(std::uint32_t node, int column) const {
    return createIndex(static_cast<int>(m_tree.nodes[node].row), column, node);
}

QModelIndex ScopeModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    return indexOf(parent.isValid() ? nodeAt(parent).children[row] : 0, column);
}

QModelIndex ScopeModel::parent(const QModelIndex& child) const {
    return child.internalId() == 0 ? QModelIndex() : indexOf(nodeAt(child).parent);
}

int ScopeModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return 1;
    }
    return parent.column() == 0 ? static_cast<int>(nodeAt(parent).children.size()) : 0;
}

QVariant ScopeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ScopeTree::Node& node = nodeAt(index);
    const bool isCount = index.column() == 1;
    switch (role) {
    case Qt::DisplayRole:
        if (isCount) {
            return node.bad > 0 ? countString(node.bad) : QString();
        }
        return index.internalId() == 0 ? tr("All scopes") : toQt(node.name);
    case Qt::ToolTipRole: {
        const std::string counts = translatedPlural("{} tensor of {} is known to hold NaN, Inf or saturated values.",
                                                    "{} tensors of {} are known to hold NaN, Inf or saturated values.",
                                                    node.bad, countText(node.tensors));
        return plainToolTip(toQt(node.pattern + "\n" + counts).trimmed());
    }
    case Qt::ForegroundRole:
        return isCount ? theme().colorOf(node.worst) : QVariant();
    case Qt::TextAlignmentRole:
        return static_cast<int>(isCount ? Qt::AlignRight : Qt::AlignLeft);
    case Qt::SizeHintRole:
        return QSize(0, QFontMetrics(QFont()).height() + 7);
    default:
        return {};
    }
}

ScopeView::ScopeView() : m_model(new ScopeModel(this)) {
    setAccessibleName(tr("Scopes"));
    setModel(m_model);
    setItemDelegate(new CellDelegate(this));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setRootIsDecorated(false);
    setIndentation(12);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(0);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

void ScopeView::setTree(ScopeTree tree) {
    const std::string current = currentPattern();
    const bool isFirst = m_model->tree().nodes.size() == 1;
    std::set<std::string> open{""};
    for (std::uint32_t node = 0; node < m_model->tree().nodes.size(); ++node) {
        if (!m_model->tree().nodes[node].children.empty() && isExpanded(m_model->indexOf(node))) {
            open.insert(m_model->tree().nodes[node].pattern);
        }
    }
    const std::uint64_t bad = tree.nodes.front().bad;
    header()->resizeSection(1, bad == 0 ? 0 : fontMetrics().horizontalAdvance(countString(bad) + "0") + 12);
    if (m_model->setTree(std::move(tree))) {
        viewport()->update();
        return;
    }
    const std::vector<ScopeTree::Node>& nodes = m_model->tree().nodes;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        const bool isNearTop = nodes[nodes[node].parent].parent == 0 && nodes[nodes[node].parent].children.size() <= 3;
        if (open.contains(nodes[node].pattern) || (isFirst && isNearTop && nodes[node].children.size() <= 12)) {
            expand(m_model->indexOf(node));
        }
    }
    showPattern(current);
}

std::string ScopeView::currentPattern() const {
    return currentIndex().isValid() ? m_model->nodeAt(currentIndex()).pattern : std::string();
}

void ScopeView::showPattern(const std::string& pattern) {
    const std::vector<ScopeTree::Node>& nodes = m_model->tree().nodes;
    if (const auto found = std::ranges::find(nodes, pattern, &ScopeTree::Node::pattern); found != nodes.end()) {
        setCurrentIndex(m_model->indexOf(static_cast<std::uint32_t>(found - nodes.begin())));
    }
}

} // namespace dumpscope::ui
