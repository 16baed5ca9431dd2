#include "core/report/check_report.h"

#include "core/base/language.h"
#include "core/report/common_parts.h"
#include "core/report/diagnosis_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kMostCharts = 6;
constexpr std::size_t kUncheckedInTerminal = 20;
constexpr std::size_t kExpectedInTerminal = 5;

Table rulesTable(const CheckResult& result) {
    const auto fill = [&result](std::size_t row, std::vector<Cell>& cells) {
        const Watchpoint& watchpoint = result.set.watchpoints[row];
        const CheckResult::Tally& tally = result.tallies[row];
        cells = {std::string_view(watchpoint.name),
                 watchpoint.condition->name,
                 watchpoint.enabled,
                 ruleText(watchpoint),
                 watchpoint.enabled ? selectorText(watchpoint.selector) : translated("disabled"),
                 countCell(tally.selected),
                 countCell(tally.hits),
                 countCell(tally.unchecked)};
    };
    return {"watchpoints",
            translated("Watchpoints"),
            {{"name", translated("Name")},
             {"condition"},
             {"enabled"},
             {"rule", translated("Rule")},
             {"selection", translated("Applies to")},
             {"tensors", translated("Tensors"), true},
             {"hits", translated("Hits"), true},
             {"unchecked", translated("Unchecked"), true}},
            result.set.watchpoints.size(),
            fill};
}

Table hitsTable(const CheckResult& result) {
    const auto fill = [&result](std::size_t row, std::vector<Cell>& cells) {
        const Outcome& hit = result.hits[row];
        CellRecord values;
        for (const Measurement& measurement : result.measurementsOf(hit)) {
            values.fields.emplace_back(measurement.parameter->name, cellOf(measurement.value));
        }
        appendRef(result.catalog(), result.tensorOf(hit), cells);
        cells.emplace_back(std::string_view(result.watchpointOf(hit).name));
        cells.push_back(textCell(result.roleOf(hit)));
        cells.emplace_back(std::move(values));
        cells.emplace_back(result.evidenceOf(hit));
        cells.push_back(cellOf(result.previousOf(hit).value_or(Previous()).step));
        cells.push_back(textCell(result.noteOn(hit)));
        cells.emplace_back(result.tensorOf(hit).path());
    };
    return {"hits", translated("Hits"),
            refColumns(result.catalog(), {{"watchpoint", translated("Watchpoint")},
                                          {"role", translated("Role")},
                                          {"values"},
                                          {"evidence", translated("Measured")},
                                          {"previous_step"},
                                          {"note", translated("Note")},
                                          {"file"}}),
            result.hits.size(), fill};
}

Table uncheckedTable(const CheckResult& result) {
    const auto fill = [&result](std::size_t row, std::vector<Cell>& cells) {
        const Outcome& outcome = result.unchecked[row];
        appendRef(result.catalog(), result.tensorOf(outcome), cells);
        cells.emplace_back(std::string_view(result.watchpointOf(outcome).name));
        cells.emplace_back(result.reasonOf(outcome));
    };
    return {"unchecked",
            translated("Unchecked"),
            refColumns(result.catalog(), {{"watchpoint", translated("Watchpoint")}, {"reason", translated("Reason")}}),
            result.unchecked.size(),
            fill,
            kUncheckedInTerminal};
}

Table expectedTable(const CheckResult& result) {
    const auto fill = [&result](std::size_t row, std::vector<Cell>& cells) {
        const Outcome& hit = result.expected[row];
        appendRef(result.catalog(), result.tensorOf(hit), cells);
        cells.emplace_back(std::string_view(result.watchpointOf(hit).name));
        cells.emplace_back(reasonOf(result.trace->benignReasonOf(hit.tensor)));
    };
    return {"expected",
            translated("Expected"),
            refColumns(result.catalog(), {{"watchpoint", translated("Watchpoint")}, {"reason", translated("Reason")}}),
            result.expected.size(),
            fill,
            kExpectedInTerminal};
}

/// Where the check has left tensors unread, a verdict would be a guess.
void leadWithVerdict(Report& report, const Catalog& catalog, const Job& job) {
    const Result<Diagnosis> diagnosis = coverageOf(catalog).unscanned == 0 ? diagnose(catalog, job) : cancelled();
    if (diagnosis && diagnosis->foundAnything()) {
        std::vector<std::string> lines = verdictLines(*diagnosis);
        lines.push_back(translated("Watchpoints: ") + std::exchange(report.headline, diagnosis->headline()));
        report.remarks.insert(report.remarks.begin(), lines.begin(), lines.end());
        report.isAlarming = true;
    }
}

/// Hits, unchecked tensors and problems under one header, so that a CSV file cannot look cleaner than the check was.
Table combinedTable(const Table& hits, const Table& unchecked, const Table& problems) {
    Table all{.columns = hits.columns, .rows = hits.rows + unchecked.rows + problems.rows};
    all.columns.insert(all.columns.begin(), {"status"});
    all.fill = [=](std::size_t row, std::vector<Cell>& cells) {
        if (row < hits.rows) {
            cells.emplace_back(std::string_view("hit"));
            hits.fill(row, cells);
            return;
        }
        const bool isProblem = row >= hits.rows + unchecked.rows;
        cells.emplace_back(std::string_view(isProblem ? "problem" : "unchecked"));
        (isProblem ? problems : unchecked).fill(row - hits.rows - (isProblem ? unchecked.rows : 0), cells);
        Cell note = std::exchange(cells.back(), {});
        Cell file = isProblem ? std::exchange(cells[1], {}) : Cell();
        cells.resize(hits.columns.size() - 1);
        cells.push_back(std::move(note));
        cells.push_back(std::move(file));
    };
    return all;
}

/// The first hit of each watchpoint, and then the earliest of the rest.
std::vector<Chart> leadingCharts(const CheckResult& result, const Job& job) {
    std::vector<Chart> charts;
    std::set<TensorId> shown;
    std::set<std::uint16_t> represented;
    for (const auto& [onlyOrigins, onePerWatchpoint] : {std::pair(true, false), {false, true}, {false, false}}) {
        for (const Outcome& hit : result.hits) {
            if (shown.size() < kMostCharts && result.tensorOf(hit).hasElements() &&
                (!onlyOrigins || result.roleOf(hit) == roleName(Role::Created)) &&
                (represented.insert(hit.watchpoint).second || !onePerWatchpoint) && shown.insert(hit.tensor).second) {
                if (auto chart = chartOf(result.tensorOf(hit),
                                         result.watchpointOf(hit).name + ": " + result.evidenceOf(hit), job)) {
                    charts.push_back(std::move(*chart));
                }
            }
        }
    }
    return charts;
}

} // namespace

std::vector<Error> allProblems(const CheckResult& result, const std::string& watchFile) {
    std::vector<Error> problems = result.catalog().problems();
    for (const Error& problem : result.problems) {
        problems.push_back({problem.file.empty() ? watchFile : problem.file, problem.message.text()});
    }
    return problems;
}

Report checkReport(const CheckResult& result, std::vector<Error> problems, ReportFormat format, const Job& job) {
    Report report = reportOn(result.catalog(), translated("watchpoint report"));
    report.headline = result.headline();
    report.remarks.insert(report.remarks.end(), result.remarks.begin(), result.remarks.end());
    report.facts.fields.emplace_back("absent_places", listOf(result.remarks));
    report.isAlarming = !result.hits.empty();
    const Table hits = hitsTable(result);
    const Table unchecked = uncheckedTable(result);
    const Table failures = problemsTable(std::move(problems));
    report.tables = {rulesTable(result), hits, unchecked, expectedTable(result), failures};
    if (format == ReportFormat::Table) {
        std::ranges::rotate(report.tables, report.tables.begin() + 1);
    } else if (format == ReportFormat::Csv) {
        report.csvTable = combinedTable(hits, unchecked, failures);
    } else if (format == ReportFormat::Html) {
        report.charts = leadingCharts(result, job);
        leadWithVerdict(report, result.catalog(), job);
    }
    return report;
}

std::string hitLine(const CheckResult& result, const Outcome& hit) {
    const TensorView tensor = result.tensorOf(hit);
    const std::string place = placeText(tensor.place());
    return fmt::format("{}: {}{} {}: {}", result.watchpointOf(hit).name, place.empty() ? "" : place + ", ", tensor.op(),
                       portText(tensor), result.evidenceOf(hit));
}

} // namespace dumpscope
