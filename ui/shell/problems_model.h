#pragma once

#include "core/base/error.h"
#include "ui/widgets/table.h"

namespace dumpscope::ui {

/// The files that could not be read, and why.
class ProblemsModel : public TableModel {
public:
    explicit ProblemsModel(QObject* parent);

    /// Shared, as there can be a million.
    using Lists = std::vector<std::shared_ptr<const std::vector<Error>>>;

    void setProblems(Lists lists);

protected:
    QVariant cell(int row, int column, int role) const override;

private:
    Lists m_lists;
};

} // namespace dumpscope::ui
