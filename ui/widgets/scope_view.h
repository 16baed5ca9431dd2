#pragma once

#include "core/catalog/scope_tree.h"

#include <QTreeView>

namespace dumpscope::ui {

class ScopeModel : public QAbstractItemModel {
public:
    using QAbstractItemModel::QAbstractItemModel;

    /// True if only the counts differ from before, so that nothing was reset.
    bool setTree(ScopeTree tree);
    const ScopeTree& tree() const { return m_tree; }
    QModelIndex indexOf(std::uint32_t node, int column = 0) const;
    const ScopeTree::Node& nodeAt(const QModelIndex& index) const { return m_tree.nodes[index.internalId()]; }

    QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& /*parent*/) const override { return 2; }
    QVariant data(const QModelIndex& index, int role) const override;

private:
    ScopeTree m_tree;
};

/// Scopes with their counts of bad tensors, below one row for the whole dump.
class ScopeView : public QTreeView {
public:
    ScopeView();

    /// Keeps what was open and current, by name.
    void setTree(ScopeTree tree);
    /// Empty for the whole dump.
    std::string currentPattern() const;
    void showPattern(const std::string& pattern);

private:
    ScopeModel* m_model;
};

} // namespace dumpscope::ui
