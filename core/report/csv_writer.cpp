#include "core/base/text.h"
#include "core/report/writers.h"

#include <fmt/format.h>

namespace dumpscope {
namespace {

/// A spreadsheet runs a cell that begins like a formula, also after white space; an apostrophe makes it text.
bool looksLikeFormula(std::string_view text) {
    return trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
}

void appendField(const Cell& cell, std::string& text) {
    if (const auto* number = std::get_if<Number>(&cell)) {
        appendExact(*number, text);
        return;
    }
    const auto* const* shape = std::get_if<const Shape*>(&cell);
    const std::string field =
        shape != nullptr ? fmt::format("[{}]", fmt::join(**shape, ",")) : printable(displayText(cell));
    // Semicolons are quoted too, since they separate cells where the comma is the decimal sign.
    const bool quoted = field.find_first_of(",;\"") != std::string::npos;
    if (quoted) {
        text += '"';
    }
    if (looksLikeFormula(field)) {
        text += '\'';
    }
    for (std::size_t i = 0; i < field.size(); ++i) {
        text += field[i];
        if (field[i] == '"') {
            text += '"';
        } else if (field[i] == ';' && looksLikeFormula(std::string_view(field).substr(i + 1))) {
            text += '\'';
        }
    }
    if (quoted) {
        text += '"';
    }
}

} // namespace

void writeCsv(const Report& report, Output& output, const Job& job) {
    const Table& table = report.csvTable ? *report.csvTable : report.tables.front();
    const std::vector<std::size_t> order = columnOrder(table);
    std::string header;
    for (const std::size_t i : order) {
        header.append(table.columns[i].key).append(",");
    }
    header.back() = '\n';
    output.write(header);
    const auto render = [&order](std::size_t /*row*/, std::span<const Cell> cells, std::string& text) {
        for (const std::size_t i : order) {
            appendField(cells[i], text);
            text += ',';
        }
        text.back() = '\n';
    };
    writeRows(table, table.rows, render, output, job);
}

} // namespace dumpscope
