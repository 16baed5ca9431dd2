#pragma once

#include "core/base/error.h"
#include "ui/widgets/table.h"

namespace dumpscope::ui {

/// The files that could not be read, and why.
class ProblemsModel : public TableModel {
public:
    explicit ProblemsModel(QObject* parent);

    void setProblems(std::vector<Error> problems);

protected:
    QVariant cell(int row, int column, int role) const override;

private:
    std::vector<Error> m_problems;
};

} // namespace dumpscope::ui
