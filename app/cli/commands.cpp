#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "core/base/language.h"
#include "core/base/system/path.h"
#include "core/base/text.h"
#include "core/demo/demo.h"
#include "core/report/diagnosis_report.h"
#include "core/report/gap_text.h"
#include "core/report/graph_report.h"
#include "core/report/stats_report.h"
#include "core/report/verify_report.h"
#include "core/source/folder/side_files.h"
#include "core/source/scan.h"
#include "core/source/write_guard.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::cli {
namespace {

Result<> refuseIdleReinterpretations(const Catalog& catalog, const Arguments& arguments) {
    if (arguments.reinterpretations.empty() || arguments.follow || !catalog.problems().empty()) {
        return {};
    }
    for (const Reinterpretation& as : arguments.reinterpretations) {
        bool used = false;
        catalog.forEach([&](const TensorView& tensor) {
            used = used || (tensor.form().spec().typeSource == TypeSource::User &&
                            as.addresses(tensor.op(), tensor.io(), tensor.slot()));
        });
        if (!used) {
            return fail(Message("--as {} matches no untyped entry", as.text()));
        }
    }
    return {};
}

void sayEarlyVerdict(const std::string& headline) {
    say(translated("The server's verdict, while the rows are on their way: {}", headline));
}

ReadOptions readOptionsFor(const Arguments& arguments, bool everyStep, OpenTensorHandler whileOpen) {
    const bool choosesTensors = !arguments.filter.nodes.empty() || arguments.filter.io || arguments.filter.slot;
    return {.steps = everyStep ? NumberSet() : arguments.filter.steps,
            .ranks = arguments.filter.ranks,
            .reinterpretations = arguments.reinterpretations,
            .cacheFolder = arguments.useCache ? defaultCacheFolder() : "",
            .willReadAgain = arguments.follow,
            .willScanAll = arguments.command == runDiagnose || (arguments.command == runStats && !choosesTensors),
            .lastsUntilExit = true,
            .whileOpen = std::move(whileOpen),
            .graphs = arguments.graphs,
            .keepsDeletedSteps = arguments.follow,
            .shard = arguments.shard,
            .keepsUnnumbered = arguments.keepsUnnumbered,
            .onEarlyVerdict = arguments.command == runDiagnose ? sayEarlyVerdict : nullptr};
}

Result<> refuseUnwritable(const Arguments& arguments) {
    RETURN_IF_ERROR(refuseOwnInputs(arguments));
    const bool makesFolders = arguments.command == runExport || arguments.command == runTicket ||
                              (arguments.command == runBundle && !isBundleName(arguments.output));
    return makesFolders ? Result<>() : checkWritable(arguments.output);
}

/// A new file would take the place of a link, so the report goes where the link leads. That is also the path which the
/// guard of the dump has judged.
Result<Output> openOutput(const std::string& file) {
    if (file.empty() || areSameFile(file, "/dev/stdout")) {
        return Output::standardOutput();
    }
    std::error_code ignored;
    const std::filesystem::path path = os::pathOf(file);
    const bool isLinkToFile = is_symlink(path, ignored) && is_regular_file(path, ignored);
    return Output::create(isLinkToFile ? resolvedPath(file) : file);
}

} // namespace

OpenDump::OpenDump(const Arguments& arguments, std::vector<std::string> paths, bool everyStep,
                   OpenTensorHandler whileOpen)
    : m_arguments(arguments),
      m_source(openSource(std::move(paths), readOptionsFor(arguments, everyStep, std::move(whileOpen)))) {}

OpenDump::~OpenDump() {
    if (const Result<> saved = m_source->saveIndex(); !saved) {
        say(translated("The index was not saved, so the next run will scan again: {}", saved.error().text()));
    }
}

Result<Catalog> OpenDump::read(const Job& job) {
    ASSIGN_OR_RETURN(Catalog catalog, m_source->read(job));
    if (!m_arguments.output.empty()) {
        RETURN_IF_ERROR(refuseInsideDump(catalog, m_arguments.output));
        RETURN_IF_ERROR(refuseUnwritable(m_arguments));
    }
    RETURN_IF_ERROR(refuseIdleReinterpretations(catalog, m_arguments));
    return catalog;
}

Result<> refuseOwnInputs(const Arguments& arguments) {
    for (const std::string& input : {arguments.watchFile, arguments.compare.mapping}) {
        if (areSameFile(input, arguments.output)) {
            return fail(arguments.output,
                        Message("this file is an input, which is never written to; choose another place"));
        }
    }
    return {};
}

void sayVerdict(const Report& report) {
    say(report.headline);
    for (const std::string& line : linesBelowHeadline(report)) {
        say("  " + line);
    }
}

Result<> deliver(const Report& report, const Arguments& arguments, const std::string& file, const Job& job) {
    clearProgress();
    ASSIGN_OR_RETURN(Output output, openOutput(file));
    RETURN_IF_ERROR(writeReport(report, arguments.format, std::move(output), {job.stop},
                                file.empty() ? styleOfStandardOutput() : TerminalStyle()));
    if (!file.empty() || arguments.format != ReportFormat::Table) {
        sayVerdict(report);
    }
    // A CSV file has only one table.
    const auto problems = std::ranges::find(report.tables, "problems", &Table::key);
    if (arguments.format != ReportFormat::Csv || problems == report.tables.end()) {
        return {};
    }
    for (std::size_t row = 0; row < problems->rows; ++row) {
        std::vector<Cell> cells;
        problems->fill(row, cells);
        say(listText({displayText(cells.front()), displayText(cells.back())}, ": "));
    }
    return {};
}

ExitCode exitCodeFor(bool found, bool incomplete, bool anythingRead) {
    if (found) {
        return ExitCode::Found;
    }
    if (incomplete) {
        return ExitCode::Incomplete;
    }
    return anythingRead ? ExitCode::Done : ExitCode::CouldNotRun;
}

ExitCode exitCodeFor(const Report& report, bool found, bool anythingChecked) {
    return exitCodeFor(found, report.isIncomplete && anythingChecked, anythingChecked);
}

Result<ExitCode> runStats(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths);
    ASSIGN_OR_RETURN(Catalog catalog, dump.read(job));
    const std::vector<TensorId> tensors = selectTensors(catalog, arguments.filter);
    ASSIGN_OR_RETURN(catalog, scan(catalog, tensors, job));
    ASSIGN_OR_RETURN(const Completeness completeness, completenessOf(catalog, {.asked = arguments.filter}, job));
    Report report = statsReport(catalog, tensors);
    addCompleteness(report, completeness);
    if (arguments.showsDetail) {
        RETURN_IF_ERROR(addDetail(report, catalog, tensors, job));
    }
    RETURN_IF_ERROR(deliver(report, arguments, arguments.output, job));
    return exitCodeFor(report, false, !tensors.empty() || !catalog.problems().empty());
}

Result<ExitCode> runDiagnose(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths);
    ASSIGN_OR_RETURN(Catalog catalog, dump.read(job));
    ASSIGN_OR_RETURN(catalog, scan(catalog, job));
    ASSIGN_OR_RETURN(Diagnosis diagnosis, diagnose(catalog, job));
    addAbsent(catalog, arguments.filter, diagnosis.completeness);
    const Report report = diagnosisReport(diagnosis, arguments.format, job);
    RETURN_IF_ERROR(deliver(report, arguments, arguments.output, job));
    // Logs without a failure say nothing of the values, so a job whose dump was never written does not pass.
    if (catalog.size() == 0 && !catalog.notes().logs.empty()) {
        return exitCodeFor(diagnosis.foundAnything(), true, true);
    }
    return exitCodeFor(report, diagnosis.foundAnything(), diagnosis.completeness.checked > 0);
}

Result<ExitCode> runVerify(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths);
    ASSIGN_OR_RETURN(const Catalog catalog, dump.read(job));
    ASSIGN_OR_RETURN(const VerifiedRun run, verifyRun(catalog, arguments.filter, job));
    const Report report = verifyReport(run, arguments.format, job);
    RETURN_IF_ERROR(deliver(report, arguments, arguments.output, job));
    return exitCodeFor(report, run.foundAnything(), run.verification.verified() > 0);
}

Result<ExitCode> runGraph(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths, true);
    ASSIGN_OR_RETURN(Catalog catalog, dump.read(job));
    const std::optional<Place> place = placeToShow(catalog, arguments.filter, {});
    FlowCache flows;
    ASSIGN_OR_RETURN(Networks networks, networksOf(catalog, place, flows, job));
    if (place && (arguments.infersGraph || networks.networks.front().isInferred())) {
        ASSIGN_OR_RETURN(catalog, scan(catalog,
                                       selectTensors(catalog, {.steps = NumberSet::only(place->step),
                                                               .ranks = NumberSet::only(place->rank)}),
                                       job));
        ASSIGN_OR_RETURN(const Flow flow, Flow::of(catalog, chunksOf(catalog, *place), {.usesGraph = false}, job));
        if (arguments.infersGraph) {
            networks.networks.resize(1);
        }
        networks.networks.front() = {std::make_shared<const Graph>(inferGraph(catalog, flow))};
    }
    const Report report = graphReport(catalog, networks);
    RETURN_IF_ERROR(deliver(report, arguments, arguments.output, job));
    return exitCodeFor(report, false, !networks.networks.empty());
}

Result<ExitCode> runExport(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths);
    ASSIGN_OR_RETURN(Catalog catalog, dump.read(job));
    const std::vector<TensorId> tensors = selectTensors(catalog, arguments.filter);
    ASSIGN_OR_RETURN(const std::vector<ExportedTensor> exported,
                     exportTensors(catalog, tensors, arguments.output, job));
    catalog = catalog.latest();
    ASSIGN_OR_RETURN(Completeness completeness,
                     completenessOf(catalog, {.asked = arguments.filter, .needsFigures = false}, job));
    const Report report = exportReport(catalog, exported, std::move(completeness));
    RETURN_IF_ERROR(deliver(report, arguments, {}, job));
    const bool wroteAny = std::ranges::any_of(exported, [](const ExportedTensor& e) { return e.path.has_value(); });
    return exitCodeFor(report, false, wroteAny || !catalog.problems().empty());
}

Result<ExitCode> runDemo(const Arguments& arguments, const Job& job) {
    RETURN_IF_ERROR(writeDemo(arguments.output, job));
    say(translated("Wrote a synthetic run with one overflow and one wrong kernel to {}", arguments.output));
    return ExitCode::Done;
}

} // namespace dumpscope::cli
