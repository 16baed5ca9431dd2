#include "core/report/writers.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <numeric>

namespace dumpscope {
namespace {

constexpr std::size_t kRowsPerTask = 512;

template <class Use>
void forEachRow(const Table& table, std::size_t begin, std::size_t end, Use use) {
    std::vector<Cell> cells;
    for (std::size_t row = begin; row < end; ++row) {
        cells.clear();
        table.fill(row, cells);
        use(row, cells);
    }
}

} // namespace

std::optional<ReportFormat> parseReportFormat(std::string_view name) {
    for (const auto& [spelling, format] : {std::pair("table", ReportFormat::Table),
                                           {"json", ReportFormat::Json},
                                           {"csv", ReportFormat::Csv},
                                           {"html", ReportFormat::Html}}) {
        if (equalsIgnoringCase(name, spelling)) {
            return format;
        }
    }
    return std::nullopt;
}

Result<> writeReport(const Report& report, ReportFormat format, Output output, const Job& job) {
    switch (format) {
    case ReportFormat::Table:
        writeTerminal(report, output, job);
        break;
    case ReportFormat::Json:
        writeJson(report, output, job);
        break;
    case ReportFormat::Csv:
        writeCsv(report, output, job);
        break;
    case ReportFormat::Html:
        writeHtml(report, output, job);
        break;
    }
    if (job.stopped()) {
        return cancelled();
    }
    return output.commit();
}

void writeRows(const Table& table, std::size_t rows, const RowRenderer& render, Output& output, const Job& job) {
    ProgressMeter meter(job, translated("Writing"), rows);
    std::mutex mutex;
    std::size_t written = 0;
    std::map<std::size_t, std::string> waiting;
    parallelForRanges(rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        std::string text;
        if (!job.stopped()) {
            forEachRow(table, begin, end, [&](std::size_t row, std::span<const Cell> cells) {
                render(row, cells, text);
                if (row == begin) {
                    text.reserve(text.size() * (end - begin) * 5 / 4);
                }
            });
        }
        meter.advance(end - begin);
        const std::scoped_lock lock(mutex);
        waiting.emplace(begin, std::move(text));
        for (; waiting.contains(written); written += kRowsPerTask) {
            output.write(waiting.extract(written).mapped());
        }
    });
}

std::size_t displayWidth(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) {
        return text.size();
    }
    // The library knows which characters are wide, but tells it only by how it pads.
    return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::vector<std::size_t> columnOrder(const Table& table) {
    std::vector<std::size_t> order(table.columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::size_t i) { return !table.columns[i].comesLast; });
    return order;
}

std::vector<std::pair<std::size_t, std::size_t>> visibleColumns(const Table& table, std::size_t rows) {
    std::vector<std::size_t> widths(table.columns.size());
    std::mutex mutex;
    parallelForRanges(rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        std::vector<std::size_t> own(widths.size());
        forEachRow(table, begin, end, [&](std::size_t /*row*/, std::span<const Cell> cells) {
            for (std::size_t i = 0; i < own.size(); ++i) {
                if (!table.columns[i].title.empty()) {
                    own[i] = std::max(own[i], displayWidth(printable(displayText(cells[i]))));
                }
            }
        });
        const std::scoped_lock lock(mutex);
        std::ranges::transform(widths, own, widths.begin(), std::ranges::max);
    });
    std::vector<std::pair<std::size_t, std::size_t>> visible;
    for (const std::size_t i : columnOrder(table)) {
        if (widths[i] > 0) {
            visible.emplace_back(i, std::max(widths[i], table.columns[i].title.size()));
        }
    }
    return visible;
}

} // namespace dumpscope
