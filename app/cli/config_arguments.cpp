#include "app/cli/config_command.h"
#include "core/config/request.h"

#include <CLI/CLI.hpp>

namespace dumpscope::cli {
namespace {

/// An option whose words stand, in order, for the values of an enumeration.
template <class Enum>
void addChoice(CLI::App& app, const std::string& name, const std::vector<std::string>& words, const std::string& help,
               std::optional<Enum>& target) {
    const auto take = [&target, words](const std::string& word) {
        target = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
    };
    app.add_option_function<std::string>(name, take, help)->transform(CLI::IsMember(words, CLI::ignore_case));
}

/// Replaces the paths that other commands require, since a configuration can do without a dump.
void addInputs(CLI::App& app, Arguments& arguments, bool readsFile) {
    app.remove_option(app.get_option("PATH"));
    app.remove_option(app.get_option("--as"));
    if (readsFile) {
        app.add_option("FILE", arguments.config.file, "The configuration")->required();
    }
    app.add_option("PATH", arguments.paths, "A dump, or a graph file");
    std::vector<std::string> kinds;
    std::ranges::transform(kConfigKinds, std::back_inserter(kinds),
                           [](const auto& kind) { return std::string(kind.key); });
    addChoice(app, "--for", kinds,
              readsFile ? "The producer; by default as the content shows" : "The producer; by default that of the dump",
              arguments.config.kind);
}

void addWrite(CLI::App& app, Arguments& arguments) {
    ConfigArguments& config = arguments.config;
    const ConfigRequest defaults;
    addInputs(app, arguments, false);
    app.get_option("--output")->description("Write the configuration to this file");
    app.get_option("--format")->description("With json, csv or html, print a report on what was written");
    app.get_option("--step")->description("The steps to dump, such as 0|5-8, or all; by default that of the finding");
    app.get_option("--rank")->description("The ranks to dump, or all; by default that of the finding");
    CLI::Option* op = app.get_option("--op")->description("Dump the operators with this name, scope or glob");
    CLI::Option* all = app.add_flag("--all", config.choosesAll, "Dump every operator")->excludes(op);
    app.add_option("--finding", config.finding, "Start from this finding of diagnose; without --op or --all, the first")
        ->check(CLI::Range(1, INT32_MAX).description(""))
        ->type_name("N")
        ->excludes(op, all);
    app.add_option("--producers", config.producers, "Add the operators up to this many steps upstream; by default 1")
        ->type_name("N");
    addChoice(app, "--mode", {kDumpModeNames.begin(), kDumpModeNames.end()}, "What to dump; by default tensors",
              config.mode);
    addChoice(app, "--io", {"input", "output"}, "Only inputs, or only outputs", arguments.filter.io);
    app.add_option("--dump-path", config.dumpPath, "Where the next run puts its dump; by default " + defaults.dumpPath)
        ->type_name("DIR");
    app.add_option("--model", config.model, "The model's or the network's name, if the graph or the dump lacks it")
        ->type_name("NAME");
    app.parse_complete_callback([&app, &config] {
        config.givesSteps = app.count("--step") > 0;
        config.givesRanks = app.count("--rank") > 0;
    });
}

} // namespace

void addConfigCommands(CLI::App& app, Arguments& arguments, const AddReading& addReading) {
    CLI::App& config = *app.add_subcommand("config", "Write, check or explain a dump configuration");
    config.require_subcommand(1);
    addWrite(*addReading(config, "write", "Write the narrow configuration for the next run", runConfigWrite,
                         "dumpscope-cli config write DUMP --producers 2 --dump-path /data/dump2 --output acl.json"),
             arguments);

    CLI::App& check = *addReading(config, "check", "Check a configuration by its producer's rules, and against a graph",
                                  runConfigCheck, "dumpscope-cli config check acl.json model.om");
    addInputs(check, arguments, true);
    for (const char* option : {"--step", "--rank", "--op"}) {
        check.remove_option(check.get_option(option));
    }

    CLI::App& explain =
        *addReading(config, "explain", "List what a configuration dumps, and why a dump lacks an operator",
                    runConfigExplain, "dumpscope-cli config explain acl.json DUMP --op Reshape-op18");
    addInputs(explain, arguments, true);
    explain.get_option("--op")->description("Say why the dump lacks the operators with this name, scope or glob");
    explain.get_option("--step")->description("Look for them only in these steps");
    explain.get_option("--rank")->description("Look for them only on these ranks");
}

} // namespace dumpscope::cli
