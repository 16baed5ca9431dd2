#pragma once

#include "core/base/job.h"
#include "core/base/output.h"
#include "core/report/report.h"

namespace dumpscope {

enum class ReportFormat : std::uint8_t { Table, Json, Csv, Html };

std::optional<ReportFormat> parseReportFormat(std::string_view name);

/// Writes the whole report and commits the output.
Result<> writeReport(const Report& report, ReportFormat format, Output output, const Job& job = {});

// For the writers of the formats:

using RowRenderer = std::function<void(std::size_t row, std::span<const Cell> cells, std::string& text)>;

/// Renders the first `rows` rows on the pool and writes them in order, holding only a few thousand at a time.
void writeRows(const Table& table, std::size_t rows, const RowRenderer& render, Output& output, const Job& job);

/// The positions of the columns, in the order in which they are written.
std::vector<std::size_t> columnOrder(const Table& table);

/// The positions and widths of the columns that people see: those with a title and with anything in them.
std::vector<std::pair<std::size_t, std::size_t>> visibleColumns(const Table& table, std::size_t rows);

/// How many places text takes in a terminal.
std::size_t displayWidth(std::string_view text);

void writeJson(const Report& report, Output& output, const Job& job);
void writeCsv(const Report& report, Output& output, const Job& job);
void writeTerminal(const Report& report, Output& output, const Job& job);
void writeHtml(const Report& report, Output& output, const Job& job);

} // namespace dumpscope
