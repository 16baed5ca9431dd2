#include "ui/shell/problems_model.h"

#include "ui/widgets/text.h"

namespace dumpscope::ui {

ProblemsModel::ProblemsModel(QObject* parent) : TableModel({{tr("File"), 56}, {tr("Cause"), 40}}, parent) {}

void ProblemsModel::setProblems(std::vector<Error> problems) {
    update(static_cast<int>(problems.size()), [&] { m_problems = std::move(problems); });
}

QVariant ProblemsModel::cell(int row, int column, int role) const {
    if (role == Qt::DisplayRole) {
        return toQt(column == 0 ? m_problems[row].file : m_problems[row].message);
    }
    return role == IsNameRole ? column == 0 : QVariant();
}

} // namespace dumpscope::ui
