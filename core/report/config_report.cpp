#include "core/report/config_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/common_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kTerminalRows = 40;

Table findingsTable(const ConfigCheck& check) {
    return {"findings",
            translated("Check"),
            {{"severity", translated("Kind")}, {"key", translated("Where")}, {"message", translated("What")}},
            check.remarks.size(),
            [&check](std::size_t row, std::vector<Cell>& cells) {
                const ConfigRemark& remark = check.remarks[row];
                cells = {kSeverityNames[static_cast<std::size_t>(remark.severity)],
                         textCell(std::string_view(remark.key)), std::string_view(remark.message)};
            }};
}

std::string_view kindName(WriteKind kind) {
    return kWriteKindNames[static_cast<std::size_t>(kind)];
}

Table writesTable(const Forecast& forecast, const Inventory& inventory) {
    const auto fill = [&](std::size_t row, std::vector<Cell>& cells) {
        const ExpectedWrite& write = forecast.writes[row];
        const KnownOperator& op = inventory[write.op];
        cells = {op.name,
                 textCell(op.type),
                 textCell(inventory.modelOf(write.op).name()),
                 kindName(write.kind),
                 textCell(std::string_view(write.files)),
                 countCell(write.volume.files),
                 countCell(write.volume.tensors),
                 write.volume.unsized > 0 ? Cell() : countCell(write.volume.payloadBytes)};
    };
    return {.key = "writes",
            .columns =
                {{"op"}, {"op_type"}, {"model"}, {"kind"}, {"file_pattern"}, {"files"}, {"tensors"}, {"payload_bytes"}},
            .rows = forecast.writes.size(),
            .fill = fill,
            .audience = Audience::Programs};
}

Table tensorsTable(const Forecast& forecast, const Inventory& inventory) {
    std::vector<std::pair<const ExpectedWrite*, const ExpectedTensor*>> all;
    for (const ExpectedWrite& write : forecast.writes) {
        for (const ExpectedTensor& tensor : write.tensors) {
            all.emplace_back(&write, &tensor);
        }
    }
    const std::size_t count = all.size();
    const auto fill = [&inventory, rows = std::move(all)](std::size_t row, std::vector<Cell>& cells) {
        const auto [write, tensor] = rows[row];
        const KnownOperator& op = inventory[write->op];
        const TensorSpec& spec = *tensor->spec;
        const std::string_view type = !spec.typeName.empty()              ? spec.typeName
                                      : spec.type == ElementType::Untyped ? std::string_view()
                                                                          : traits(spec.type).name;
        const std::string note = !tensor->note.empty()               ? tensor->note
                                 : write->kind == WriteKind::View    ? translated("may launch no task")
                                 : write->kind == WriteKind::Watched ? "in " + write->files
                                                                     : "";
        cells = {op.name,
                 textCell(op.type),
                 kindName(write->kind),
                 directionName(tensor->io),
                 countCell(tensor->slot),
                 textCell(type),
                 cellOf(spec.shape),
                 textCell(std::string_view(spec.format)),
                 cellOf(tensor->bytes),
                 textCell(note)};
    };
    return {"tensors",
            translated("Would be dumped in each step"),
            {{"op", translated("Operator")},
             {"op_type"},
             {"kind"},
             {"io", translated("I/O")},
             {"slot", "#", true},
             {"dtype", translated("Type")},
             {"shape", translated("Stored shape")},
             {"layout", translated("Layout")},
             {"bytes", translated("Bytes"), true},
             {"note", translated("Note")}},
            count,
            fill,
            kTerminalRows};
}

Table missingTable(const Absences& absences, const Inventory& inventory) {
    const auto fill = [&](std::size_t row, std::vector<Cell>& cells) {
        const Absence& absence = absences.entries[row];
        const Place place = absence.place.value_or(Place());
        cells = {cellOf(place.step),
                 cellOf(place.rank),
                 std::string_view(absence.name),
                 absence.op ? textCell(inventory[*absence.op].type) : Cell(),
                 textsOf(absence.cause).key,
                 std::string_view(absence.explanation)};
    };
    return {"missing",
            translated("Looked for in the dump"),
            {{"step", translated("Step"), true},
             {"rank", translated("Rank"), true},
             {"op", translated("Operator")},
             {"op_type"},
             {"cause"},
             {"explanation", translated("Answer")}},
            absences.entries.size(),
            fill,
            kTerminalRows};
}

CellRecord recordOf(const Volume& volume) {
    return {{{"files", countCell(volume.files)},
             {"tensors", countCell(volume.tensors)},
             {"unsized_tensors", countCell(volume.unsized)},
             {"payload_bytes", countCell(volume.payloadBytes)},
             {"disk_bytes", countCell(volume.diskBytes)}}};
}

std::string volumeText(const Volume& volume) {
    return translated("{} with {}{} of values, about {} on disk", countText(volume.files, translated("file")),
                      volume.unsized > 0 ? translated("at least ") : "", sizeText(volume.payloadBytes),
                      sizeText(volume.diskBytes));
}

/// The answer first.
std::vector<std::string> sentencesOf(const Forecast& forecast, const DumpConfig& config, bool isRefused) {
    if (forecast.writes.empty()) {
        return {translated("It would dump none of the operators at hand")};
    }
    std::vector<std::string> sentences;
    if (config.waitsForFault()) {
        const ExpectedWrite& largest = *std::ranges::max_element(
            forecast.writes, {}, [](const ExpectedWrite& w) { return w.volume.payloadBytes; });
        sentences = {translated("It writes only when an operator {}: at most {} of values for one",
                                config.mode == DumpMode::Overflow ? translated("overflows") : translated("fails"),
                                sizeText(largest.volume.payloadBytes)),
                     translated("If every operator did, a step would take {}.", volumeText(forecast.perStep))};
    } else if (isRefused) {
        sentences = {translated("Once that is mended, each step on each rank: {}", volumeText(forecast.perStep))};
    } else {
        sentences = {translated("Each step on each rank: {}", volumeText(forecast.perStep)),
                     !forecast.perRank          ? translated("Every step is dumped.")
                     : config.steps.size() == 1 ? translated("Only step {}: {} for each rank.", config.steps.text(),
                                                             sizeText(forecast.perRank->diskBytes))
                                                : translated("Steps {}: {} for each rank.", config.steps.text(", "),
                                                             sizeText(forecast.perRank->diskBytes))};
    }
    for (const auto& [kind, words] :
         {std::pair(WriteKind::View, translated("views such as Reshape, which may launch no task")),
          std::pair(WriteKind::GraphInput, translated("the graph's inputs"))}) {
        if (const Volume& part = forecast.byKind[static_cast<std::size_t>(kind)]; part.files > 0) {
            sentences.push_back(translated("That includes {} ({}) for {}.", countText(part.files, translated("file")),
                                           sizeText(part.payloadBytes), words));
        }
    }
    sentences.insert(sentences.end(), forecast.assumptions.begin(), forecast.assumptions.end());
    return sentences;
}

void addForecast(const ConfigReview& review, Report& report) {
    const Forecast& forecast = *review.forecast;
    CellRecord byKind;
    for (std::size_t kind = 0; kind < forecast.byKind.size(); ++kind) {
        byKind.fields.emplace_back(kWriteKindNames[kind], recordOf(forecast.byKind[kind]));
    }
    std::vector<std::pair<std::string_view, Cell>>& facts = report.facts.fields;
    facts.emplace_back("only_on_fault", review.config.waitsForFault());
    facts.emplace_back("per_step", recordOf(forecast.perStep));
    facts.emplace_back("per_step_by_kind", std::move(byKind));
    facts.emplace_back("per_rank", forecast.perRank ? Cell(recordOf(*forecast.perRank)) : Cell());
    facts.emplace_back("assumptions", listOf(forecast.assumptions));
    report.csvTable = tensorsTable(forecast, *review.inventory);
    report.tables.insert(report.tables.begin(), {writesTable(forecast, *review.inventory), *report.csvTable});

    std::vector<std::string> sentences =
        sentencesOf(forecast, review.config, review.check.count(Severity::Refused) > 0);
    // A fault matters more than the statistics, and stays the headline.
    if (review.check.foundFaults()) {
        sentences.front() += translated(".");
    } else {
        sentences.push_back(std::exchange(report.headline, sentences.front()) + translated("."));
        sentences.erase(sentences.begin());
    }
    report.remarks = std::move(sentences);
}

void addAbsences(const ConfigReview& review, Report& report) {
    const Absences& absences = *review.absences;
    report.tables.insert(report.tables.end() - 1, missingTable(absences, *review.inventory));
    report.facts.fields.emplace_back("unforeseen_operators", countCell(absences.unforeseen));
    const auto missing = static_cast<std::size_t>(
        std::ranges::count_if(absences.entries, [](const Absence& a) { return a.cause != Omission::None; }));
    if (missing > 0 && !review.inventory->places().empty()) {
        const std::string lacking = countText(missing, translated("operator"));
        report.remarks.push_back(
            absences.surprises() == 0
                ? translated("The dump lacks {}, none of them unexpectedly.", lacking)
                : translated("The dump lacks {}, {} of them unexpectedly.", lacking, countText(absences.surprises())));
    }
    if (absences.unforeseen > 0) {
        report.remarks.push_back(
            translated("The dump has {} that this leaves out, so it was made with another configuration.",
                       countText(absences.unforeseen, translated("operator"))));
    }
    report.isAlarming |= absences.surprises() > 0;
}

} // namespace

Report configReport(const ConfigReview& review) {
    const DumpConfig& config = review.config;
    Report report{.title = fmt::format("Dumpscope: {}", config.file.empty() ? textsOf(config.kind).title : config.file),
                  .headline = review.check.headline(),
                  .isAlarming = review.check.foundFaults(),
                  .facts = {{{"file", textCell(std::string_view(config.file))},
                             {"kind", textsOf(config.kind).key},
                             {"mode", kDumpModeNames[static_cast<std::size_t>(config.mode)]},
                             {"steps", textCell(config.steps.text())},
                             {"ranks", textCell(config.ranks.text())},
                             {"valid", !review.check.foundFaults()},
                             {"names_checked", review.check.names == 0 || review.check.hadInventory}}},
                  .tables = {findingsTable(review.check)}};
    if (review.forecast) {
        addForecast(review, report);
    }
    if (review.absences) {
        addAbsences(review, report);
    }
    if (!config.file.empty()) {
        report.remarks.push_back(translated("{} was read as {}.", config.file, textsOf(config.kind).title));
    }
    report.tables.push_back(problemsTable(review.inventory->problems()));
    return report;
}

Report draftReport(const ConfigDraft& draft) {
    Report report = configReport(draft.review);
    report.facts.fields.emplace_back("configuration", std::string_view(draft.text));
    report.facts.fields.emplace_back("operators", listOf(draft.operators));
    report.facts.fields.emplace_back("advice", listOf(draft.advice));
    report.remarks.insert(report.remarks.end(), draft.advice.begin(), draft.advice.end());
    return report;
}

} // namespace dumpscope
