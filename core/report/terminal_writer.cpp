#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/writers.h"

#include <fmt/core.h>

namespace dumpscope {
namespace {

/// One long cell should not push the rest of every row aside.
constexpr std::size_t kWidestPadding = 120;

void writeTerminalTable(const Table& table, Output& output, const Job& job) {
    const std::size_t rows = std::min(table.rows, table.terminalRows);
    const auto columns = visibleColumns(table, rows);
    const auto render = [&](std::size_t /*row*/, std::span<const Cell> cells, std::string& text) {
        for (const auto& [index, width] : columns) {
            const std::string shown = printable(displayText(cells[index]));
            const std::size_t room = std::min(width, kWidestPadding);
            const std::string padding(room - std::min(room, displayWidth(shown)), ' ');
            text += table.columns[index].isNumber ? padding + shown : shown + padding;
            text += "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    };
    std::vector<Cell> titles;
    titles.reserve(table.columns.size());
    for (const Column& column : table.columns) {
        titles.emplace_back(column.title);
    }
    std::string head = table.title + "\n";
    render(0, titles, head);
    output.write(head);
    writeRows(table, rows, render, output, job);
    if (rows < table.rows) {
        output.write(translated("... and {} more; the other formats list them all", countText(table.rows - rows)) +
                     "\n");
    }
    output.write("\n");
}

} // namespace

void writeTerminal(const Report& report, Output& output, const Job& job) {
    for (const Table& table : report.tables) {
        if (table.rows > 0 && table.audience != Audience::Programs) {
            writeTerminalTable(table, output, job);
        }
    }
    // The answer comes last, where it stays on the screen.
    output.write(printable(report.headline) + "\n");
    for (const std::string& remark : report.remarks) {
        output.write("  " + printable(remark) + "\n");
    }
}

} // namespace dumpscope
