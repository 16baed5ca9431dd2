#include "ui/config/report_table_model.h"

#include "ui/widgets/text.h"

#include <algorithm>

namespace dumpscope::ui {

ReportTableModel::ReportTableModel(std::string_view table, std::vector<std::string_view> keys,
                                   std::vector<TableColumn> columns, QObject* parent)
    : TableModel(std::move(columns), parent), m_key(table), m_columnKeys(std::move(keys)) {}

void ReportTableModel::setReport(std::shared_ptr<const Report> report) {
    const Table* table = nullptr;
    if (report) {
        const auto found = std::ranges::find(report->tables, m_key, &Table::key);
        table = found == report->tables.end() ? nullptr : &*found;
    }
    update(table != nullptr ? static_cast<int>(table->rows) : 0, [&] {
        m_report = std::move(report);
        m_table = table;
    });
}

QVariant ReportTableModel::cell(int row, int column, int role) const {
    if (role == IsNameRole) {
        return m_columnKeys[column] == "op";
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    std::vector<Cell> cells;
    m_table->fill(row, cells);
    const auto found = std::ranges::find(m_table->columns, m_columnKeys[column], &Column::key);
    return toQt(displayText(cells.at(found - m_table->columns.begin())));
}

} // namespace dumpscope::ui
