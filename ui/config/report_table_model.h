#pragma once

#include "core/report/report.h"
#include "ui/widgets/table.h"

namespace dumpscope::ui {

/// Shows some columns of one table of a report.
class ReportTableModel : public TableModel {
public:
    /// `keys` has the report's key for each column.
    ReportTableModel(std::string_view table, std::vector<std::string_view> keys, std::vector<TableColumn> columns,
                     QObject* parent);

    /// The pointer must also keep alive what the report was made from. Null, or a report without the table, empties it.
    void setReport(std::shared_ptr<const Report> report);

protected:
    QVariant cell(int row, int column, int role) const override;

private:
    std::string_view m_key;
    std::vector<std::string_view> m_columnKeys;
    std::shared_ptr<const Report> m_report;
    const Table* m_table = nullptr;
};

} // namespace dumpscope::ui
