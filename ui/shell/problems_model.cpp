#include "ui/shell/problems_model.h"

#include "ui/widgets/text.h"

namespace dumpscope::ui {

ProblemsModel::ProblemsModel(QObject* parent) : TableModel({{tr("File"), 56}, {tr("Cause"), 40}}, parent) {}

void ProblemsModel::setProblems(Lists lists) {
    std::size_t rows = 0;
    for (const auto& list : lists) {
        rows += list->size();
    }
    update(static_cast<int>(rows), [&] { m_lists = std::move(lists); });
}

QVariant ProblemsModel::cell(int row, int column, int role) const {
    if (role == Qt::DisplayRole) {
        auto list = m_lists.begin();
        for (; row >= std::ssize(**list); ++list) {
            row -= static_cast<int>((*list)->size());
        }
        return toQt(column == 0 ? (**list)[row].file : (**list)[row].message.text());
    }
    if (role == IsNameRole) {
        return column == 0;
    }
    return {};
}

} // namespace dumpscope::ui
