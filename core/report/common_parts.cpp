#include "core/report/common_parts.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/coverage_text.h"
#include "core/report/sentences.h"

#include <fmt/format.h>

namespace dumpscope {
namespace {

constexpr std::size_t kReasonsInTerminal = 8;

CellRecord coverageRecord(const Coverage& coverage) {
    return {{{"runs", listOf(coverage.runs)},
             {"ranks", textCell(coverage.ranks.text())},
             {"steps", textCell(coverage.steps.text())},
             {"gaps", listOf(gapsOf(coverage))},
             {"executions", countCell(coverage.executions)},
             {"exceptions", countCell(coverage.exceptions)},
             {"overflow_records", countCell(coverage.overflowRecords)},
             {"tensors", countCell(coverage.tensors)},
             {"scanned", countCell(coverage.scanned)},
             {"not_scanned", countCell(coverage.unscanned)},
             {"statistics_only", countCell(coverage.statisticsOnly)},
             {"summary_only", countCell(coverage.summaryOnly)},
             {"not_dumped", countCell(coverage.notDumped)},
             {"unreadable", countCell(coverage.unreadable)},
             {"untyped", countCell(coverage.untyped)},
             {"empty", countCell(coverage.empty)},
             {"guessed_type", countCell(coverage.guessedType)},
             {"may_include_padding", countCell(coverage.mayIncludePadding)}}};
}

} // namespace

std::vector<Column> refColumns(const Catalog& catalog, std::initializer_list<Column> others) {
    std::vector<Column> columns{{.key = "step", .title = translated("Step"), .isNumber = true, .namesCall = true},
                                {.key = "rank", .title = translated("Rank"), .isNumber = true, .namesCall = true},
                                {"graph"},
                                {.key = "op", .title = translated("Operator"), .namesCall = true},
                                {"op_type"},
                                {"occurrence"},
                                {"io", translated("I/O")},
                                {"slot", "#", true},
                                {"argument"},
                                {.key = "module", .title = translated("Module"), .comesLast = true, .namesCall = true}};
    if (catalog.hasSeveralRuns()) {
        columns.insert(columns.begin(), {.key = "run", .title = translated("Run"), .namesCall = true});
    }
    columns.insert(columns.end(), others);
    return columns;
}

void appendRef(const Catalog& catalog, const TensorView& tensor, std::vector<Cell>& cells) {
    if (catalog.hasSeveralRuns()) {
        cells.emplace_back(std::string_view(tensor.place().run));
    }
    appendCell(tensor.place().step, cells);
    appendCell(tensor.place().rank, cells);
    appendCell(tensor.execution().graph, cells);
    cells.emplace_back(std::string_view(tensor.op()));
    appendCell(tensor.opType(), cells);
    cells.emplace_back(std::uint64_t{tensor.execution().occurrence});
    cells.emplace_back(directionName(tensor.io()));
    cells.emplace_back(std::uint64_t{tensor.slot()});
    appendCell(tensor.argument(), cells);
    appendCell(tensor.module(), cells);
}

CellList listOf(const std::vector<std::string>& texts) {
    return {{texts.begin(), texts.end()}};
}

Report reportOn(const Catalog& catalog, std::string_view title) {
    return reportOn(catalog, coverageOf(catalog), title);
}

Report reportOn(const Catalog& catalog, const Coverage& coverage, std::string_view title) {
    Report report{.title = fmt::format("Dumpscope: {}", title), .facts = {{{"coverage", coverageRecord(coverage)}}}};
    if (catalog.size() == 0) {
        report.remarks.push_back(emptyReason(catalog).text());
        return report;
    }
    const std::vector<std::string>& paths = catalog.notes().paths;
    if (paths.size() == 1) {
        report.remarks.push_back(translated("Dump: {} ({})", paths.front(), extentOf(coverage)));
    } else {
        report.remarks.push_back(translatedPlural("Dump: {1} and {0} other path ({2})",
                                                  "Dump: {1} and {0} other paths ({2})", paths.size() - 1,
                                                  paths.front(), extentOf(coverage)));
    }
    if (const std::vector<std::string> limitations = limitationsOf(coverage); !limitations.empty()) {
        report.remarks.push_back(translated("Limits: {}", fmt::join(limitations, "; ")));
    }
    return report;
}

Table problemsTable(std::vector<Error> problems) {
    const std::size_t count = problems.size();
    return {"problems",
            translated("Problems"),
            {{"file", translated("File")}, {"message", translated("Cause")}},
            count,
            [all = std::move(problems)](std::size_t row, std::vector<Cell>& cells) {
                cells.emplace_back(std::string_view(all[row].file));
                cells.emplace_back(all[row].message.text());
            },
            50};
}

CellRecord refRecord(const Catalog& catalog, TensorId id) {
    std::vector<Cell> cells;
    appendRef(catalog, catalog[id], cells);
    CellRecord record;
    for (const Column& column : refColumns(catalog, {})) {
        record.fields.emplace_back(column.key, std::move(cells[record.fields.size()]));
    }
    return record;
}

void addListing(Report& report, std::string title, std::vector<std::string> lines) {
    if (!lines.empty()) {
        report.listings.push_back({std::move(title), std::move(lines)});
    }
}

Table tableOf(std::string_view key, std::string title, std::vector<Column> columns,
              std::vector<std::vector<Cell>> rows) {
    const std::size_t count = rows.size();
    return {key, std::move(title), std::move(columns), count,
            [all = std::move(rows)](std::size_t row, std::vector<Cell>& cells) { cells = all[row]; }};
}

void ReasonTally::add(const std::string& reason, const TensorView& tensor) {
    Entry& entry = m_entries[reason];
    if (entry.count++ == 0) {
        entry.first = listText({tensor.op(), portText(tensor), placeText(tensor.place())});
    }
}

Table ReasonTally::table(std::string title) const {
    std::vector<std::pair<std::string, Entry>> sorted(m_entries.begin(), m_entries.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& item) { return item.second.count; });
    std::vector<std::vector<Cell>> rows;
    rows.reserve(sorted.size());
    for (const auto& [reason, entry] : sorted) {
        rows.push_back({countCell(entry.count), reason, entry.first});
    }
    Table summary = tableOf("unchecked_reasons", std::move(title),
                            {{"tensors", translated("Tensors"), true},
                             {"reason", translated("Reason")},
                             {"first", translated("The first of them")}},
                            std::move(rows));
    summary.terminalRows = kReasonsInTerminal;
    summary.audience = Audience::People;
    return summary;
}

} // namespace dumpscope
