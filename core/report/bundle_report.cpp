#include "core/report/bundle_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/common_parts.h"

#include <fmt/core.h>

namespace dumpscope {

std::string overflowText(const BundleOverflow& overflow) {
    return overflow.tensors == 0
               ? ""
               : translated("The values of {} ({}) did not fit the budget{}.",
                            countText(overflow.tensors, translated("tensor")), sizeText(overflow.bytes),
                            overflow.includesOrigin ? translated(", those of the origin among them") : "");
}

Report bundleReport(const Catalog& catalog, const std::vector<BundleContents>& bundles,
                    const BundleOverflow& overflow) {
    Report report = reportOn(catalog, "bundle");
    report.headline = bundles.size() == 1 ? translated("{} ({}) holds {}", bundles.front().file,
                                                       sizeText(bundles.front().bytes), bundles.front().text())
                                          : countText(bundles.size(), translated("bundle"));
    report.remarks.resize(catalog.size() == 0 ? 0 : report.remarks.size());
    report.remarks.insert(report.remarks.begin(), overflow.tensors > 0 ? 1 : 0, overflowText(overflow));
    report.facts.fields.emplace_back("tensors_over_budget", countCell(overflow.tensors));
    const auto fill = [&bundles](std::size_t row, std::vector<Cell>& cells) {
        const BundleContents& bundle = bundles[row];
        cells = {std::string_view(bundle.file),
                 countCell(bundle.bytes),
                 countCell(bundle.summaryBytes),
                 countCell(bundle.valueBytes),
                 countCell(bundle.tensorsWithValues),
                 countCell(bundle.graphs),
                 countCell(bundle.logs),
                 !bundle.privacy.omitsPaths,
                 bundle.privacy.keepsSource(),
                 bundle.shard ? Cell(fmt::format("{}/{}", bundle.shard->index, bundle.shard->count)) : Cell(),
                 bundle.text()};
    };
    report.tables = {{"bundles",
                      translated("Bundles"),
                      {{"file", translated("File")},
                       {"bytes", translated("Bytes"), true},
                       {"summary_bytes"},
                       {"value_bytes"},
                       {"tensors_with_values"},
                       {"graphs"},
                       {"logs"},
                       {"has_paths"},
                       {"has_source"},
                       {"shard"},
                       {"holds", translated("Holds")}},
                      bundles.size(),
                      fill,
                      SIZE_MAX,
                      bundles.size() == 1 ? Audience::Programs : Audience::All},
                     problemsTable(catalog.problems())};
    report.csvTable = report.tables.front();
    return report;
}

} // namespace dumpscope
