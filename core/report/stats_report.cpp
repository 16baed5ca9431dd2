#include "core/report/stats_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/catalog/query.h"
#include "core/report/common_parts.h"
#include "core/report/element_text.h"
#include "core/report/gap_text.h"
#include "core/source/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dumpscope {
namespace {

/// Where the statistics come from, or why there are none.
std::string_view sourceOf(const TensorView& tensor) {
    if (tensor.statistics().computed() != nullptr) {
        return "computed";
    }
    switch (tensor.content()) {
    case Content::Statistics:
        return "recorded";
    case Content::NotDumped:
        return "not_dumped";
    case Content::Unreadable:
        return "unreadable";
    case Content::Values:
    case Content::SummaryOnly:
        break;
    }
    return "none";
}

Cell noteOn(const TensorView& tensor) {
    const Message caveat = tensor.form().caveat();
    if (tensor.content() == Content::Statistics && caveat.empty()) {
        return std::string_view(translated("recorded"));
    }
    const bool isLost = tensor.content() == Content::NotDumped || tensor.content() == Content::Unreadable;
    const bool saysWhy = isLost || (tensor.content() == Content::Values && caveat.empty());
    const Message note = saysWhy ? tensor.reasonForNoValues() : caveat;
    return note.empty() ? Cell() : Cell(note.text());
}

/// One character for each bin, as tall as the logarithm of its count.
std::string barsOf(const Histogram& histogram) {
    constexpr auto kBars = std::to_array<std::string_view>({"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
    std::string text;
    for (const std::uint64_t count : histogram.bins) {
        const double height = std::log1p(count) / std::log1p(std::ranges::max(histogram.bins));
        text += count == 0 ? "·" : kBars.at(std::lround(height * (kBars.size() - 1)));
    }
    return text;
}

struct HealthCounts {
    std::size_t nonFinite = 0;
    std::size_t unknown = 0;
};

HealthCounts countHealth(const Catalog& catalog, std::span<const TensorId> tensors) {
    constexpr std::size_t kTensorsPerTask = 4096;
    std::atomic<std::size_t> nonFinite = 0;
    std::atomic<std::size_t> unknown = 0;
    parallelForRanges(tensors.size(), kTensorsPerTask, [&](std::size_t begin, std::size_t end) {
        HealthCounts part;
        for (const TensorId id : tensors.subspan(begin, end - begin)) {
            const TensorView tensor = catalog[id];
            const Health health = healthOf(tensor);
            if (isBad(health) && health != Health::Saturated) {
                ++part.nonFinite;
            } else if (health == Health::Unknown && tensor.form().count() != 0) {
                ++part.unknown;
            }
        }
        nonFinite += part.nonFinite;
        unknown += part.unknown;
    });
    return {nonFinite, unknown};
}

} // namespace

std::vector<Column> statisticsColumns() {
    return {{.key = "dtype", .title = translated("Type"), .dispensability = 1},
            {.key = "shape", .title = translated("Shape"), .dispensability = 2},
            {.key = "layout", .title = translated("Layout"), .dispensability = 6},
            {"device_shape"},
            {"count"},
            {.key = "nan", .title = "NaN", .isNumber = true, .countsBadValues = true},
            {.key = "pos_inf", .title = "+Inf", .isNumber = true, .countsBadValues = true},
            {.key = "neg_inf", .title = "-Inf", .isNumber = true, .countsBadValues = true},
            {.key = "zeros", .title = translated("Zeros"), .isNumber = true, .dispensability = 5},
            {"negative"},
            {"subnormal"},
            {"saturated"},
            {"min", translated("Min"), true},
            {"max", translated("Max"), true},
            {.key = "mean", .title = translated("Mean"), .isNumber = true, .dispensability = 3},
            {.key = "std", .title = translated("Std"), .isNumber = true, .dispensability = 4},
            {"abs_mean"},
            {"norm"},
            {"figures"},
            {"note", translated("Note")},
            {"original"},
            {"stream"},
            {"task"},
            {"file"}};
}

void appendStatistics(const TensorView& tensor, std::vector<Cell>& cells) {
    const TensorForm& form = tensor.form();
    const Statistics& statistics = tensor.statistics();
    const bool typeIsKnown = form.type() != ElementType::Untyped || !form.spec().typeName.empty();
    const bool isLost = tensor.content() == Content::Unreadable || tensor.content() == Content::NotDumped;
    appendCell(typeIsKnown ? form.typeName() : "", cells);
    appendCell(form.shape(), cells);
    appendCell(isLost ? "" : form.formatName(), cells);
    appendCell(form.deviceShape(), cells);
    appendCell(isLost ? std::nullopt : form.count(), cells);
    for (const auto count : {&Statistics::nan, &Statistics::posInf, &Statistics::negInf, &Statistics::zeros,
                             &Statistics::negative, &Statistics::subnormal, &Statistics::saturated}) {
        appendCell((statistics.*count)(), cells);
    }
    appendCell(statistics.min(), cells);
    appendCell(statistics.max(), cells);
    for (const auto average : {&Statistics::mean, &Statistics::deviation, &Statistics::absMean, &Statistics::norm}) {
        appendCell((statistics.*average)(), cells);
    }
    cells.emplace_back(sourceOf(tensor));
    cells.push_back(noteOn(tensor));
    appendCell(tensor.original(), cells);
    appendCell(tensor.execution().stream, cells);
    appendCell(tensor.execution().task, cells);
    cells.emplace_back(tensor.path());
}

Report statsReport(const Catalog& catalog, std::span<const TensorId> tensors) {
    Report report = reportOn(catalog, translated("tensors"));
    const auto [nonFinite, unknown] = countHealth(catalog, tensors);
    report.isAlarming = nonFinite > 0;
    if (tensors.empty()) {
        report.headline = translated("Nothing was checked");
    } else if (unknown == 0) {
        report.headline = translatedPlural("{} tensor, {} with NaN or Inf", "{} tensors, {} with NaN or Inf",
                                           tensors.size(), countText(nonFinite));
    } else {
        report.headline =
            translatedPlural("{} tensor, {} with NaN or Inf, {} unknown", "{} tensors, {} with NaN or Inf, {} unknown",
                             tensors.size(), countText(nonFinite), countText(unknown));
    }
    std::vector<Column> columns = refColumns(catalog, {});
    std::ranges::copy(statisticsColumns(), std::back_inserter(columns));
    report.tables = {{"tensors", translated("Tensors"), columns, tensors.size(),
                      [&catalog, tensors](std::size_t row, std::vector<Cell>& cells) {
                          appendRef(catalog, catalog[tensors[row]], cells);
                          appendStatistics(catalog[tensors[row]], cells);
                      }},
                     problemsTable(catalog.problems())};
    return report;
}

Result<> addDetail(Report& report, const Catalog& catalog, std::span<const TensorId> tensors, const Job& job) {
    constexpr std::size_t kBins = 24;
    struct Detail {
        std::string pattern;
        Histogram histogram;
    };
    auto details = std::make_shared<std::vector<Detail>>(tensors.size());
    parallelFor(tensors.size(), [&](std::size_t i) {
        if (const TensorView tensor = catalog[tensors[i]]; tensor.hasElements()) {
            const Result<std::vector<std::string>> lines = describeBadValues(tensor, job);
            (*details)[i] = {lines ? fmt::to_string(fmt::join(*lines, "; ")) : lines.error().message.text(),
                             histogramOf(tensor, kBins, job).value_or(Histogram())};
        }
    });
    Table& table = report.tables.front();
    table.columns.insert(table.columns.end(),
                         {{"histogram", translated("Histogram")}, {"bins"}, {"pattern", translated("Pattern")}});
    table.fill = [details, fillStatistics = table.fill](std::size_t row, std::vector<Cell>& cells) {
        const auto& [pattern, histogram] = (*details)[row];
        CellList bins;
        std::ranges::transform(histogram.bins, std::back_inserter(bins.items), countCell);
        fillStatistics(row, cells);
        cells.push_back(textCell(barsOf(histogram)));
        cells.emplace_back(std::move(bins));
        cells.push_back(textCell(std::string_view(pattern)));
    };
    if (job.stopped()) {
        return cancelled();
    }
    return {};
}

Report exportReport(const Catalog& catalog, std::span<const ExportedTensor> exported, Completeness completeness) {
    Report report = reportOn(catalog, translated("export"));
    const auto written =
        static_cast<std::size_t>(std::ranges::count_if(exported, [](const auto& e) { return e.path.has_value(); }));
    report.headline = translatedPlural("{} tensor exported", "{} tensors exported", written);
    completeness.add(GapKind::NotExported, exported.size() - written);
    addCompleteness(report, completeness);

    const auto fill = [&catalog, exported](std::size_t row, std::vector<Cell>& cells) {
        const auto& [id, path] = exported[row];
        appendRef(catalog, catalog[id], cells);
        cells.push_back(path ? Cell(std::string_view(*path)) : Cell());
        cells.push_back(textCell(path ? catalog[id].form().caveat().text() : path.error().message.text()));
    };
    report.tables = {{"tensors", translated("Tensors"),
                      refColumns(catalog, {{"file", translated("File")}, {"note", translated("Note")}}),
                      exported.size(), fill, 50},
                     problemsTable(catalog.problems())};
    return report;
}

} // namespace dumpscope
