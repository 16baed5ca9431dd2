#include "app/cli/arguments.h"

#include "app/cli/commands.h"
#include "app/cli/config_command.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/watch/follow.h"

#include <CLI/CLI.hpp>

namespace dumpscope::cli {
namespace {

/// What one thread needs at most for the blocks that it reads, with room to spare.
constexpr std::uint64_t kMemoryPerThread = 16 * kMiB;

template <class T>
T valueOrThrow(Result<T> result) {
    if (!result) {
        throw CLI::ValidationError(printable(result.error().message.text()));
    }
    return std::move(*result);
}

Result<std::uint64_t> parseSize(const std::string& text) {
    const std::size_t unit = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string suffix = lowerCase(trimmed(text.substr(unit)));
    const std::size_t power = std::string_view("bkmgt").find(suffix.empty() ? 'm' : suffix.front());
    const std::optional<double> number = parseNumber<double>(text.substr(0, unit));
    const std::string rest = suffix.substr(std::min<std::size_t>(suffix.size(), 1));
    if (!number || power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) {
        return fail(Message("give a size such as 512M or 2G"));
    }
    return static_cast<std::uint64_t>(std::min(*number * static_cast<double>(1ULL << (10 * power)), 0x1p60));
}

Result<std::uint64_t> parseMemory(const std::string& text) {
    const Result<std::uint64_t> bytes = parseSize(text);
    return bytes.value_or(0) >= kMemoryPerThread ? bytes : fail(Message("give at least 16M, such as 512M or 2G"));
}

Result<TicketTopic> parseTopic(const std::string& text) {
    for (const auto& [name, topic] : {std::pair("finding", TicketTopic::Finding),
                                      {"failure", TicketTopic::Failure},
                                      {"wrong-result", TicketTopic::WrongResult},
                                      {"divergence", TicketTopic::Divergence},
                                      {"call", TicketTopic::Call}}) {
        if (text == name) {
            return topic;
        }
    }
    return fail(Message("choose finding, failure, wrong-result, divergence or call"));
}

class Parser {
public:
    Parser() {
        m_app.set_version_flag("--version", "dumpscope-cli " + std::string(programVersion()));
        m_app.require_subcommand(1);
        m_app.footer("Exit codes: 0 all was read and nothing found; 1 something found; 2 could not run, or nothing to "
                     "check;\n3 nothing found, but a gap could hide a fault.");
        CLI::App* diagnose = addReading("diagnose", "Say where the trouble began", runDiagnose,
                                        "dumpscope-cli diagnose DUMP --output verdict.html");
        diagnose->remove_option(diagnose->get_option("--op"));
        addReading("stats", "List every tensor with its statistics", runStats,
                   "dumpscope-cli stats DUMP --step 2 --op '*MatMul*'")
            ->add_flag("--detail", m_arguments.showsDetail, "Add the pattern of bad values, and a histogram");
        addCheck(*addReading("check", "Check watchpoints", runCheck,
                             "dumpscope-cli check DUMP --watch rules.toml --output hits.html"));
        addReading("verify", "Recompute operators from their dumped inputs, to find a wrong kernel", runVerify,
                   "dumpscope-cli verify DUMP --op 'model.layers.1.*'");
        CLI::App* compare = addReading("compare", "Find where a run first diverges from a reference", runCompare,
                                       "dumpscope-cli compare NPU_DUMP GPU_DUMP --output pairs.csv");
        compare->get_option("PATH")->expected(2)->description("The run, and then its reference; they may be the same");
        addCompare(*compare);
        compare->add_flag("--kl", m_arguments.compare.options.wantsKullbackLeibler,
                          "Add the Kullback-Leibler divergence, in a second pass");
        addTicket(*addReading("ticket", "Write all that a vendor or a colleague needs about one fault or call",
                              runTicket,
                              "dumpscope-cli ticket DUMP --output ticket\n         dumpscope-cli ticket NPU_DUMP "
                              "--reference GPU_DUMP --output ticket"));
        CLI::App* graph = addReading("graph", "Print the graphs of a run or of one file", runGraph,
                                     "dumpscope-cli graph model.om --format json");
        graph->remove_option(graph->get_option("--op"));
        graph->add_flag("--infer", m_arguments.infersGraph, "Infer the edges from the dump even if it has a graph");
        addExport(*addReading("export", "Write tensors as .npy files, in logical layout", runExport,
                              "dumpscope-cli export DUMP --op Conv2D-op4 --step 1 --output tensors"));
        addBundle(*addReading("bundle", "Write a portable .dscope file, or say what one holds", runBundle,
                              "dumpscope-cli bundle DUMP --output run.dscope\n         mpirun dumpscope-cli bundle "
                              "DUMP --shard auto --output bundles"));
        addConfigCommands(m_app, m_arguments,
                          [this](CLI::App& parent, const auto&... rest) { return addReading(rest..., &parent); });
        addListen();
        addRemoteCommands();
        CLI::App* demo = add("demo", "Write a small synthetic run with an overflow and a wrong kernel in it", runDemo,
                             "dumpscope-cli demo demo-run");
        demo->add_option("DIR", m_arguments.output, "A new or empty folder")->required();
    }

    std::variant<Arguments, ExitCode> parse(int argc, const char* const* argv) {
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            if (argc == 1) {
                std::cerr << m_app.help();
                return ExitCode::CouldNotRun;
            }
            return m_app.exit(error) == 0 ? ExitCode::Done : ExitCode::CouldNotRun;
        }
        // The output of these is not the report.
        if (m_format ||
            std::ranges::count(std::array{runExport, runTicket, runBundle, runConfigWrite}, m_arguments.command) == 0) {
            m_arguments.format =
                m_format.value_or(parseReportFormat(afterLast(m_arguments.output, '.')).value_or(ReportFormat::Table));
        }
        // Programs read JSON and CSV, so those do not change with the system.
        const bool isForPeople = m_arguments.format == ReportFormat::Table || m_arguments.format == ReportFormat::Html;
        m_arguments.language = m_language.value_or(isForPeople ? systemLanguage() : Language::English);
        return std::move(m_arguments);
    }

private:
    CLI::App* add(const std::string& name, const std::string& description, Command command, const std::string& example,
                  CLI::App* parent = nullptr) {
        CLI::App* app = (parent != nullptr ? *parent : m_app).add_subcommand(name, description);
        app->footer("Example: " + example);
        return app->callback([this, command] { m_arguments.command = command; });
    }

    /// An option whose text `parseText` turns into a value for `use`. It may be given several times.
    template <class Parse, class Use>
    static CLI::Option* addParsed(CLI::App& app, const std::string& name, const std::string& typeName,
                                  const std::string& help, Parse parseText, const Use& use) {
        return app.add_option(name, help)->type_name(typeName)->take_all()->each([=](const std::string& text) {
            use(valueOrThrow(parseText(text)));
        });
    }

    static void addNumbers(CLI::App& app, const std::string& option, const std::string& help, NumberSet& set) {
        const auto wantsAll = std::make_shared<bool>(false);
        addParsed(app, option, "NUMBERS", help, NumberSet::parse, [&set, wantsAll](const NumberSet& more) {
            *wantsAll |= more.empty();
            set = *wantsAll ? NumberSet() : *NumberSet::parse(set.text() + "|" + more.text());
        });
    }

    void addReportOptions(CLI::App& app, Command command) {
        const auto parseFormat = [](const std::string& text) {
            const auto format = parseReportFormat(text);
            return format ? Result<ReportFormat>(*format) : fail(Message("choose table, json, csv or html"));
        };
        addParsed(app, "--format", "FORMAT", "table, json, csv or html; by default as the output file's name ends",
                  parseFormat, [this](ReportFormat format) { m_format = format; });
        app.add_option("-o,--output", m_arguments.output,
                       command == runExport ? "The folder for the .npy files" : "Write the report to this file")
            ->required(command == runExport);
        app.add_option_function<std::string>(
               "--language", [this](const std::string& code) { m_language = languageOf(code); },
               "Of the verdicts; by default as the system")
            ->check(CLI::IsMember({"en", "zh", "zh_CN"}));
    }

    CLI::App* addReading(const std::string& name, const std::string& description, Command command,
                         const std::string& example, CLI::App* parent = nullptr) {
        CLI::App& app = *add(name, description, command, example, parent);
        TensorFilter& filter = m_arguments.filter;
        app.add_option("PATH", m_arguments.paths,
                       "A run's folder, any folder above or inside it, an archive, or single files; also HOST:/PATH")
            ->required();
        addReportOptions(app, command);
        addNumbers(app, "--step", "Only these steps, such as 0|5-8", filter.steps);
        addNumbers(app, "--rank", "Only these ranks", filter.ranks);
        app.add_option("--op", filter.nodes, "Only operators with this name, scope, module path or glob")
            ->type_name("GLOB")
            ->allow_extra_args(false);
        addParsed(app, "--as", "[OP[:IO:SLOT]=]TYPE[,SHAPE[,LAYOUT]]",
                  "Read untyped entries as this, such as 'exception*:input:0=float16,4x64'", Reinterpretation::parse,
                  [this](Reinterpretation as) { m_arguments.reinterpretations.push_back(std::move(as)); });
        app.add_option("--graph", m_arguments.graphs, "A graph file for the dump, if none lies beside it")
            ->type_name("FILE")
            ->allow_extra_args(false);
        app.add_option_function<std::size_t>(
               "--threads", [this](std::size_t count) { limitThreads(count); }, "Use at most this many threads")
            ->check(CLI::Range(1, 65536).description(""));
        addParsed(app, "--memory", "SIZE", "Hold at most this much of the tensors' values at once, such as 512M",
                  parseMemory, [this](std::uint64_t bytes) { limitThreads(bytes / kMemoryPerThread); });
        app.add_flag_callback(
            "--no-cache", [this] { m_arguments.useCache = false; }, "Neither read nor write the index");
        return &app;
    }

    void addRemoteCommands() {
        add("serve", "Be the far end of a HOST:/PATH, on standard input and output; ssh starts it", runServe,
            "dumpscope-cli serve /data/dumps")
            ->add_option("PATH", m_arguments.paths, "Read nothing outside these folders");
        CLI::App* install = add("install-server", "Copy the portable dumpscope-cli into the cache folder of a host",
                                runInstallServer, "dumpscope-cli install-server me@npu-07");
        install->add_option("HOST", m_arguments.paths, "[USER@]HOST, or ssh://[USER@]HOST[:PORT]")
            ->required()
            ->expected(1);
        install->add_option("--from", m_arguments.serverPackage, "The tarball to copy, with its .sha256 file beside it")
            ->type_name("FILE");
    }

    void addWatchOptions(CLI::App& app) {
        app.add_option("--watch", m_arguments.watchFile, "The watchpoints, as a TOML file")->type_name("FILE");
        app.add_flag("--recommended", m_arguments.recommended, "Check the recommended watchpoints too");
        app.add_flag("--strict", m_arguments.countsExpected, "Count hits on expected values, such as attention masks");
        app.add_option("--on-hit", m_arguments.onHit,
                       "Run this shell command once, at the first hit; see DUMPSCOPE_* in its environment")
            ->type_name("COMMAND");
    }

    void addListen() {
        CLI::App& app = *add("listen", "Be MindSpore's live debugger, and check watchpoints after each step", runListen,
                             "dumpscope-cli listen --port 50051 --watch rules.toml --output hits.html");
        live::ListenOptions& listen = m_arguments.listen;
        app.add_option("--port", listen.port, "The job's MS_DEBUGGER_PORT; 0 takes any free one")
            ->type_name("NUMBER")
            ->capture_default_str();
        app.add_option("--address", listen.address, "Listen on this IPv4 address; anyone who can reach it can connect")
            ->type_name("ADDRESS")
            ->capture_default_str();
        addWatchOptions(app);
        addReportOptions(app, runListen);
        addParsed(app, "--memory", "SIZE",
                  "Keep at most this much of fetched values; by default " + sizeText(listen.memory), parseMemory,
                  [&listen](std::uint64_t bytes) { listen.memory = bytes; });
    }

    void addCheck(CLI::App& app) {
        m_arguments.quietSeconds = std::chrono::duration<double>(kDefaultQuietPeriod).count();
        addWatchOptions(app);
        CLI::Option* follow = app.add_flag("--follow", m_arguments.follow, "Keep checking new files until interrupted");
        app.add_option("--quiet-period", m_arguments.quietSeconds,
                       "Report an unreadable file once it has not changed for this long")
            ->type_name("SECONDS")
            ->capture_default_str()
            ->check(CLI::Range(0.0, 1e6).description(""))
            ->needs(follow);
        app.add_option_function<double>(
               "--until-idle", [this](double seconds) { m_arguments.idleSeconds = seconds; },
               "Stop following when nothing has changed for this long")
            ->type_name("SECONDS")
            ->check(CLI::Range(0.0, 1e6).description(""))
            ->needs(follow);
    }

    void addCompare(CLI::App& app) {
        CompareArguments& compare = m_arguments.compare;
        const auto addShare = [&](const std::string& option, const std::string& help, std::optional<double>& share) {
            addParsed(app, option, "NUMBER", help, parseTolerance, [&share](double value) { share = value; });
        };
        addNumbers(app, "--reference-step", "Compare with these steps of the reference", compare.steps);
        addNumbers(app, "--reference-rank", "Compare with these ranks of the reference", compare.ranks);
        app.add_option("--mapping", compare.mapping, "A CSV file of operator names: the run's, the reference's")
            ->type_name("FILE");
        app.add_option("--baseline", compare.baseline,
                       "A repeat of the reference, which gives each tensor its own noise level")
            ->type_name("RUN");
        addShare("--tolerance", "The relative L2 error that counts as rounding, such as 0.01 or 1%; by default by type",
                 compare.options.tolerance);
        addShare("--rtol", "An element is out of tolerance if |a - b| > atol + rtol * |b|", compare.options.relative);
        addShare("--atol", "By default rtol times the reference's root mean square", compare.options.absolute);
    }

    void addTicket(CLI::App& app) {
        TicketArguments& ticket = m_arguments.ticket;
        app.get_option("--output")->required()->description("A new or empty folder");
        app.get_option("--format")->description("Of the summary on standard output: table, json, csv or html");
        app.get_option("--op")->description("The call to write about, by its name, scope, module path or glob");
        addParsed(app, "--about", "KIND", "What to write about: finding, failure, wrong-result, divergence or call",
                  parseTopic, [&ticket](TicketTopic topic) { ticket.topic = topic; });
        app.add_option("--number", ticket.number, "Which finding, failure or wrong result, counted from 1")
            ->type_name("NUMBER")
            ->check(CLI::Range(1, 1'000'000'000).description(""));
        app.add_flag("--no-values", ticket.omitsValues, "Leave out the .npy files, the maps and the histograms");
        CLI::Option* reference =
            app.add_option("--reference", ticket.reference, "Write about the first divergence from this run")
                ->type_name("PATH");
        const std::size_t ownOptions = app.get_options().size();
        addCompare(app);
        const std::vector<CLI::Option*> options = app.get_options();
        for (CLI::Option* ofComparison : std::span(options).subspan(ownOptions)) {
            ofComparison->needs(reference);
        }
    }

    void addBundle(CLI::App& app) {
        BundleArguments& bundle = m_arguments.bundle;
        app.get_option("--output")->description("FILE.dscope, or a folder for this host's or this shard's file");
        app.get_option("--op")->description(
            "Keep the values of operators with this name, scope, module path or glob too");
        app.add_option("--watch", m_arguments.watchFile, "Keep the values that these watchpoints hit too")
            ->type_name("FILE");
        app.add_flag("--recommended", m_arguments.recommended, "The same for the recommended watchpoints");
        addParsed(app, "--budget", "SIZE", "At most this much of values; by default " + sizeText(kDefaultValueBudget),
                  parseSize, [&bundle](std::uint64_t bytes) { bundle.budget = bytes; });
        app.add_flag("--no-values", bundle.privacy.omitsValues, "Leave out all values of tensors and constants");
        app.add_flag("--no-sketches", bundle.privacy.omitsSketches,
                     "Leave out the sketches by which compare estimates errors; so does --no-values");
        app.add_flag("--no-paths", bundle.privacy.omitsPaths, "Leave out paths, and with them source lines");
        app.add_flag("--no-source", bundle.privacy.omitsSource, "Leave out source lines");
        app.add_option("--shard", bundle.shard, "Take only this worker's share; auto asks mpirun or srun")
            ->type_name("auto|I/N");
    }

    void addExport(CLI::App& app) {
        TensorFilter& filter = m_arguments.filter;
        app.add_option_function<std::string>(
               "--io",
               [&filter](const std::string& io) { filter.io = io == "input" ? Direction::Input : Direction::Output; },
               "Only inputs, or only outputs")
            ->check(CLI::IsMember({"input", "output"}));
        app.add_option_function<std::uint32_t>(
            "--slot", [&filter](std::uint32_t slot) { filter.slot = slot; }, "Only this input or output");
    }

    void limitThreads(std::size_t count) { m_arguments.threads = std::min(count, m_arguments.threads.value_or(count)); }

    CLI::App m_app{"Inspects tensor dumps from Ascend (CANN), MindSpore and msprobe.", "dumpscope-cli"};
    Arguments m_arguments;
    std::optional<ReportFormat> m_format;
    std::optional<Language> m_language;
};

} // namespace

std::variant<Arguments, ExitCode> parseArguments(int argc, const char* const* argv) {
    return Parser().parse(argc, argv);
}

} // namespace dumpscope::cli
