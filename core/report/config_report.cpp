#include "core/report/config_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/common_parts.h"
#include "core/report/config_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kTerminalRows = 40;

std::vector<std::string> sentencesOf(const std::vector<Message>& messages) {
    std::vector<std::string> texts(messages.size());
    std::ranges::transform(messages, texts.begin(), &Message::text);
    return texts;
}

Table configFindingsTable(const ConfigCheck& check) {
    return {"findings",
            translated("Check"),
            {{"severity", translated("Kind")}, {"key", translated("Where")}, {"message", translated("What")}},
            check.remarks.size(),
            [&check](std::size_t row, std::vector<Cell>& cells) {
                const ConfigRemark& remark = check.remarks[row];
                cells = {kSeverityNames[static_cast<std::size_t>(remark.severity)],
                         textCell(std::string_view(remark.key)), remark.message.text()};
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

std::string_view typeOf(const TensorSpec& spec) {
    if (!spec.typeName.empty() || spec.type == ElementType::Untyped) {
        return spec.typeName;
    }
    return traits(spec.type).name;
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
        cells = {op.name,
                 textCell(op.type),
                 kindName(write->kind),
                 directionName(tensor->io),
                 countCell(tensor->slot),
                 textCell(typeOf(spec)),
                 cellOf(spec.shape),
                 textCell(std::string_view(spec.format)),
                 cellOf(tensor->bytes),
                 textCell(noteOn(*write, *tensor))};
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
                 keyOf(absence.cause),
                 explanationOf(absence, inventory).text()};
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

void addForecast(const ConfigReview& review, Report& report) {
    const Forecast& forecast = *review.forecast;
    CellRecord byKind;
    for (std::size_t kind = 0; kind < forecast.byKind.size(); ++kind) {
        byKind.fields.emplace_back(kWriteKindNames[kind], recordOf(forecast.byKind[kind]));
    }
    std::vector<std::pair<std::string_view, Cell>>& facts = report.facts.fields;
    facts.emplace_back("only_on_fault", waitsForFault(review.config.mode));
    facts.emplace_back("per_step", recordOf(forecast.perStep));
    facts.emplace_back("per_step_by_kind", std::move(byKind));
    facts.emplace_back("per_rank", forecast.perRank ? Cell(recordOf(*forecast.perRank)) : Cell());
    facts.emplace_back("assumptions", listOf(assumptionsOf(forecast, review.config)));
    report.csvTable = tensorsTable(forecast, *review.inventory);
    report.tables.insert(report.tables.begin(), {writesTable(forecast, *review.inventory), *report.csvTable});

    report.remarks = detailsOf(forecast, review.config);
    // A fault matters more than the sizes, and stays the headline.
    if (review.check.foundFaults()) {
        report.remarks.insert(report.remarks.begin(), translated("{}.", answerOf(review)));
    } else {
        report.remarks.push_back(translated("{}.", report.headline));
        report.headline = answerOf(review);
    }
}

void addAbsences(const ConfigReview& review, Report& report) {
    const Absences& absences = *review.absences;
    report.tables.insert(report.tables.end() - 1, missingTable(absences, *review.inventory));
    report.facts.fields.emplace_back("unforeseen_operators", countCell(absences.unforeseen));
    const auto missing = static_cast<std::size_t>(
        std::ranges::count_if(absences.entries, [](const Absence& a) { return a.cause != Omission::None; }));
    const auto surprises =
        static_cast<std::size_t>(std::ranges::count_if(absences.entries, isSurprise, &Absence::cause));
    if (missing > 0 && !review.inventory->places().empty()) {

        report.remarks.push_back(
            surprises == 0
                ? translatedPlural("The dump lacks {} operator, as expected.",
                                   "The dump lacks {} operators, none of them unexpectedly.", missing)
                : translatedPlural("The dump lacks {} operator ({} unexpectedly).",
                                   "The dump lacks {} operators ({} unexpectedly).", missing, countText(surprises)));
    }
    if (absences.unforeseen > 0) {
        report.remarks.push_back(translatedPlural(
            "The dump has {} operator that this leaves out, so it was made with another configuration.",
            "The dump has {} operators that this leaves out, so it was made with another configuration.",
            absences.unforeseen));
    }
    if (surprises > 0) {
        report.isAlarming = true;
    }
}

} // namespace

Report configReport(const ConfigReview& review) {
    const DumpConfig& config = review.config;
    Report report{.title = fmt::format("Dumpscope: {}", config.file.empty() ? textsOf(config.kind).title : config.file),
                  .headline = headlineOf(review.check),
                  .isAlarming = review.check.foundFaults(),
                  .facts = {{{"file", textCell(std::string_view(config.file))},
                             {"kind", textsOf(config.kind).key},
                             {"mode", kDumpModeNames[static_cast<std::size_t>(config.mode)]},
                             {"steps", textCell(config.steps.text())},
                             {"ranks", textCell(config.ranks.text())},
                             {"valid", !review.check.foundFaults()},
                             {"names_checked", review.check.names == 0 || review.check.hadInventory}}},
                  .tables = {configFindingsTable(review.check)}};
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
    const std::vector<std::string> advice = sentencesOf(draft.advice);
    report.facts.fields.emplace_back("advice", listOf(advice));
    report.remarks.insert(report.remarks.end(), advice.begin(), advice.end());
    return report;
}

} // namespace dumpscope
