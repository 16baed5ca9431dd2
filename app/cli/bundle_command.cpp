#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/language.h"
#include "core/base/system/path.h"
#include "core/base/text.h"
#include "core/completeness/absent.h"
#include "core/report/bundle_export.h"
#include "core/report/bundle_report.h"
#include "core/report/coverage_text.h"
#include "core/report/gap_text.h"
#include "core/source/folder/side_files.h"
#include "core/watch/check.h"
#include "core/watch/watch_file.h"

namespace dumpscope::cli {
namespace {

constexpr std::uint32_t kMaxShards = 1'000'000;

Result<Shard> shardOf(std::string_view index, std::string_view count) {
    const auto i = parseNumber<std::uint32_t>(trimmed(index));
    const auto n = parseNumber<std::uint32_t>(trimmed(count));
    return i && n && *i < *n && *n <= kMaxShards ? Result<Shard>({*i, *n})
                                                 : fail(Message("--shard takes auto, or I/N with I from 0 to N - 1"));
}

/// Open MPI comes first, as its workers inherit the variables of a Slurm allocation around it.
Result<Shard> shardOfLauncher() {
    for (const auto& [index, count] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                       {"PMI_RANK", "PMI_SIZE"},
                                       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                       {"SLURM_PROCID", "SLURM_NTASKS"}}) {
        if (std::getenv(index) != nullptr && std::getenv(count) != nullptr) {
            return shardOf(std::getenv(index), std::getenv(count));
        }
    }
    return fail(Message("--shard auto works under mpirun or srun; elsewhere give --shard I/N"));
}

Result<std::optional<Shard>> parseShard(std::string_view text) {
    if (text.empty()) {
        return std::nullopt;
    }
    if (equalsIgnoringCase(text, "auto")) {
        return shardOfLauncher();
    }
    const std::size_t slash = text.find('/');
    return shardOf(text.substr(0, slash), slash == std::string_view::npos ? "" : text.substr(slash + 1));
}

/// A part is made again when anything changes that it depends on.
std::uint64_t withOptions(std::uint64_t signature, const Arguments& arguments, const WatchSet& watch) {
    const Privacy& privacy = arguments.bundle.privacy;
    Hash hash;
    hash.add(signature).add(arguments.bundle.budget).add(watchFileText(watch));
    for (const bool flag :
         {privacy.omitsValues, privacy.omitsPaths, privacy.omitsSource, privacy.omitsSketches, arguments.recommended}) {
        hash.add(static_cast<std::uint64_t>(flag));
    }
    for (const std::string& pattern : arguments.filter.nodes) {
        hash.add(pattern);
    }
    return hash.value();
}

Result<std::vector<TensorId>> hitsOf(const Catalog& catalog, WatchSet set, bool withRecommended, const Job& job) {
    if (withRecommended) {
        set.addMissing(recommendedForOneCheck(catalog));
    }
    if (set.watchpoints.empty()) {
        return {};
    }
    return check(std::make_shared<Evaluator>(catalog, std::make_shared<ValueCache>()), set, {}, job)
        .map(&CheckResult::tensorsHit);
}

Result<BundleOverflow> pack(const Catalog& catalog, const std::string& path, BundleOptions options,
                            const Arguments& arguments, const WatchSet& watch, const Job& job) {
    if (!arguments.filter.nodes.empty()) {
        options.chosen = selectTensors(catalog, {.nodes = arguments.filter.nodes});
        if (options.chosen.empty() && !options.part) {
            const std::string& pattern = arguments.filter.nodes.front();
            return fail(noSuchOperator(pattern, nearestPattern(catalog, pattern)));
        }
    }
    ASSIGN_OR_RETURN(options.hits, hitsOf(catalog, watch, arguments.recommended, job));
    if (options.part) {
        RETURN_IF_ERROR(createFolders(arguments.output));
    }
    return writeBundle(catalog, path, options, job);
}

bool holdsNothing(const Catalog& catalog) {
    return catalog.size() == 0 && catalog.notes().logs.empty() && catalog.graphs().entries().empty();
}

/// What a part that is up to date was made from, so that its gaps are told again. A shard gives nothing: opened alone,
/// it would lack the others.
Result<Catalog> readFinishedPart(const Arguments& arguments, const std::string& path, const Job& job) {
    if (!arguments.bundle.shard.empty()) {
        return Catalog();
    }
    const Arguments reading{.command = arguments.command, .useCache = arguments.useCache};
    OpenDump part(reading, {path});
    return part.read(job);
}

Result<ExitCode> describeBundles(const Arguments& arguments, const Job& job) {
    OpenDump dump(arguments, arguments.paths);
    ASSIGN_OR_RETURN(const Catalog catalog, dump.read(job));
    if (!catalog.notes().folders.empty() || catalog.notes().bundles.empty()) {
        return fail(Message("bundle needs --output FILE.dscope, or a folder; without it, it says what a bundle holds"));
    }
    std::vector<BundleContents> bundles;
    std::vector<Error> problems = catalog.problems();
    for (const std::string& path : catalog.notes().bundles) {
        const Result<BundleContents> contents = contentsOf(path, job);
        if (contents) {
            bundles.push_back(*contents);
            continue;
        }
        say(contents.error().text());
        if (std::ranges::count(problems, contents.error()) == 0) {
            problems.push_back(contents.error());
        }
    }
    ASSIGN_OR_RETURN(const Completeness completeness,
                     completenessOf(catalog, {.asked = arguments.filter, .problems = &problems}, job));
    const Report report = bundleReport(catalog, bundles, {}, completeness);
    RETURN_IF_ERROR(deliver(report, arguments, {}, job));
    return exitCodeFor(report, false, true);
}

} // namespace

Result<ExitCode> runBundle(const Arguments& arguments, const Job& job) {
    if (arguments.output.empty()) {
        return describeBundles(arguments, job);
    }
    ASSIGN_OR_RETURN(const std::optional<Shard> shard, parseShard(arguments.bundle.shard));
    ASSIGN_OR_RETURN(const WatchSet watch,
                     arguments.watchFile.empty() ? WatchSet() : loadWatchFile(arguments.watchFile));
    const bool intoFolder = !isBundleName(arguments.output) || isFolder(arguments.output);
    if (shard && !intoFolder) {
        return fail(arguments.output, Message("each shard writes a file of its own, so give a folder"));
    }
    Arguments reading = arguments;
    reading.shard = shard.value_or(Shard());
    OpenDump dump(reading, arguments.paths);
    BundleOptions options{.privacy = arguments.bundle.privacy, .budget = arguments.bundle.budget};
    const auto partPath = [&](bool namesHost) {
        const std::string choice = arguments.filter.steps.text(",") + "/" + arguments.filter.ranks.text(",");
        return os::textOf(os::pathOf(arguments.output) /
                          os::pathOf(partFileName(shard, arguments.paths, choice, namesHost)));
    };
    const std::string path = intoFolder ? partPath(!options.privacy.omitsPaths) : arguments.output;
    if (intoFolder) {
        ASSIGN_OR_RETURN(Survey survey, dump.survey(job));
        survey.signature = withOptions(survey.signature, arguments, watch);
        options.part = {shard, survey};
    }
    const bool isDone = intoFolder && isUpToDate(path, options.part->survey, job);
    ASSIGN_OR_RETURN(Catalog catalog, isDone ? readFinishedPart(arguments, path, job) : dump.read(job));
    BundleOverflow overflow;
    if (isDone) {
        say(translated("{} is up to date.", path));
    } else if (holdsNothing(catalog) && (!shard || catalog.notes().folders.empty())) {
        return fail(emptyReason(catalog));
    } else {
        ASSIGN_OR_RETURN(overflow, pack(catalog, path, options, arguments, watch, job));
        catalog = catalog.latest();
    }
    // The same part from a run with or without --no-paths.
    if (intoFolder && !shard) {
        (void)os::removeFile(partPath(options.privacy.omitsPaths));
    }
    ASSIGN_OR_RETURN(const BundleContents contents, contentsOf(path, job));
    const std::vector<BundleContents> written{contents};
    // Here --op chooses whose values are kept, and all tensors are packed. A part is only a share of the run.
    const TensorFilter places{.steps = arguments.filter.steps, .ranks = arguments.filter.ranks};
    ASSIGN_OR_RETURN(Completeness completeness, completenessOf(catalog, {.asked = places, .isShard = intoFolder}, job));
    if (!intoFolder) {
        addAbsent(catalog, {.nodes = arguments.filter.nodes}, completeness);
    }
    const Report report = bundleReport(catalog, written, overflow, completeness);
    RETURN_IF_ERROR(deliver(report, arguments, {}, job));
    // A launcher ends all workers when one fails, and the gaps show in the bundle.
    return intoFolder && shardOfLauncher() ? ExitCode::Done : exitCodeFor(report, false, true);
}

} // namespace dumpscope::cli
