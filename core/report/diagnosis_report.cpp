#include "core/report/diagnosis_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/chain_text.h"
#include "core/report/common_parts.h"
#include "core/report/fault_report.h"
#include "core/report/gap_text.h"
#include "core/report/illustrate.h"
#include "core/tensor/plane.h"

#include <fmt/format.h>

namespace dumpscope {
namespace {

constexpr std::size_t kRowsInTerminal = 10;

Cell chainCell(const Catalog& catalog, const Finding& finding) {
    CellList links;
    for (const ChainLink& link : finding.chain) {
        const TensorView tensor = catalog[link.tensor];
        const bool grew = link.event == ChainLink::Event::Grew;
        links.items.emplace_back(CellRecord{{{"event", eventName(link.event)},
                                             {"step", cellOf(tensor.place().step)},
                                             {"rank", cellOf(tensor.place().rank)},
                                             {"op", std::string_view(tensor.op())},
                                             {"module", textCell(std::string_view(tensor.module()))},
                                             {"io", directionName(tensor.io())},
                                             {"slot", countCell(tensor.slot())},
                                             {"factor", grew ? Cell(Number(link.factor)) : Cell()},
                                             {"text", linkText(catalog, link)}}});
    }
    return links;
}

Table findingsTable(const Diagnosis& diagnosis) {
    const auto fill = [&diagnosis](std::size_t row, std::vector<Cell>& cells) {
        const Finding& finding = diagnosis.findings[row];
        appendRef(diagnosis.catalog, diagnosis.catalog[finding.tensor], cells);
        cells.insert(cells.end(),
                     {mechanismName(finding.mechanism), confidenceName(finding.confidence),
                      explanationOf(diagnosis.catalog, finding), cellOf(finding.index), cellOf(finding.value),
                      textCell(std::string_view(finding.position.sourceLine)), remedyOf(diagnosis.catalog, finding),
                      textCell(nextStepOf(diagnosis.catalog, finding)), finding.isRoutine,
                      countCell(finding.spread.operators), countCell(finding.spread.otherRanks),
                      diagnosis.catalog[finding.tensor].path(), textCell(std::string_view(finding.position.layer)),
                      textCell(std::string_view(finding.position.userLine)), chainCell(diagnosis.catalog, finding)});
    };
    return {"findings",
            translated("Findings"),
            refColumns(diagnosis.catalog, {{"kind", translated("Kind")},
                                           {"confidence", translated("Confidence")},
                                           {"explanation", translated("What happened")},
                                           {"index"},
                                           {"value"},
                                           {"source"},
                                           {"remedy"},
                                           {"next_step"},
                                           {"routine"},
                                           {"operators_reached"},
                                           {"other_ranks_reached"},
                                           {"file"},
                                           {.key = "layer", .comesLast = true},
                                           {.key = "user_source", .comesLast = true},
                                           {.key = "chain", .comesLast = true}}),
            diagnosis.findings.size(),
            fill,
            kRowsInTerminal};
}

Table setAsideTable(const Diagnosis& diagnosis) {
    const auto fill = [&diagnosis](std::size_t row, std::vector<Cell>& cells) {
        const SetAside& entry = diagnosis.setAside[row];
        appendRef(diagnosis.catalog, diagnosis.catalog[entry.tensor], cells);
        cells.insert(cells.end(), {countCell(entry.tensors), benignReasonText(entry.benignReason)});
    };
    return {"set_aside",
            translated("Set aside"),
            refColumns(diagnosis.catalog, {{"tensors", translated("Tensors"), true}, {"reason", translated("Reason")}}),
            diagnosis.setAside.size(),
            fill,
            kRowsInTerminal};
}

} // namespace

Account accountOf(const Catalog& catalog, const Finding& finding) {
    return {{explanationOf(catalog, finding)}, detailsOf(catalog, finding)};
}

Account accountOf(const Incident& incident) {
    return {.sentences = linesOf(incident)};
}

Account accountOf(const Diagnosis& diagnosis) {
    if (!diagnosis.foundAnything()) {
        return diagnosis.completeness.checked > 0 ? Account{.sentences = {scopeOfCleanVerdict()}} : Account();
    }
    if (diagnosis.findings.empty()) {
        return accountOf(diagnosis.incidents.front());
    }
    if (diagnosis.isOrderUnknown()) {
        return {.sentences = {translated("The findings are candidates, in no certain order.")}};
    }
    return accountOf(diagnosis.catalog, diagnosis.findings.front());
}

Illustrations illustrate(const Diagnosis& diagnosis, const Job& job) {
    if (diagnosis.findings.empty() || diagnosis.isOrderUnknown()) {
        return {};
    }
    return illustrate(diagnosis.catalog, diagnosis.findings.front(), job);
}

Report diagnosisReport(const Diagnosis& diagnosis, ReportFormat format, const Job& job) {
    Report report = reportOn(diagnosis.catalog, diagnosis.coverage, translated("diagnosis"));
    report.headline = headlineOf(diagnosis);
    report.isAlarming = diagnosis.foundAnything();
    if (diagnosis.catalog.size() == 0 && diagnosis.foundAnything()) {
        report.remarks.clear();
    }
    report.account = accountOf(diagnosis);
    addCompleteness(report, diagnosis.completeness);
    report.tables = {findingsTable(diagnosis), incidentsTable(diagnosis.catalog, diagnosis.incidents),
                     setAsideTable(diagnosis), problemsTable(diagnosis.problems)};
    // The verdict gives a lone finding in full.
    if (diagnosis.findings.size() + diagnosis.incidents.size() == 1 && !diagnosis.isOrderUnknown() &&
        format != ReportFormat::Csv) {
        report.tables[0].audience = Audience::Programs;
        report.tables[1].audience = Audience::Programs;
    }
    if (diagnosis.findings.empty() && !diagnosis.incidents.empty()) {
        report.csvTable = report.tables[1];
    }
    if (format == ReportFormat::Html) {
        report.illustrations = illustrate(diagnosis, job);
        if (diagnosis.findings.empty() && !diagnosis.incidents.empty()) {
            addListing(report, translated("Log lines"), diagnosis.incidents.front().logged.lines);
        }
    }
    return report;
}

} // namespace dumpscope
