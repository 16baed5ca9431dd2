#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/common_rules.h"
#include "core/config/dialects.h"
#include "core/config/json_builder.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::config {
namespace {

constexpr std::size_t kLongestPath = 512;
constexpr std::size_t kMostExclusions = 100;

struct Switches {
    bool singleOperators;
    bool overflow;
    bool watcher;
    bool exception;
    bool isOperatorLevel;
};

Switches readSwitches(const Section& dump) {
    const auto isOn = [&](std::string_view key) { return dump.word(key, {"on", "off"}) == "on"; };
    const std::optional<std::string> scene = dump.word(
        "dump_scene", {"aic_err_brief_dump", "lite_exception", "aic_err_norm_dump", "aic_err_detail_dump", "watcher"});
    const Switches switches{.singleOperators = isOn("dump_op_switch"),
                            .overflow = isOn("dump_debug"),
                            .watcher = scene == "watcher",
                            .exception = scene && scene != "watcher",
                            .isOperatorLevel = dump.word("dump_level", {"op", "kernel", "all"}) == "op"};
    if (switches.overflow && switches.singleOperators) {
        dump.refuse("dump_debug", Message("this setting conflicts with dump_op_switch: only one can be on"));
    }
    if (scene && (switches.overflow || switches.singleOperators)) {
        dump.refuse("dump_scene", Message("this setting conflicts with {} being on",
                                          switches.overflow ? "dump_debug" : "dump_op_switch"));
    }
    return switches;
}

bool namesHost(std::string_view path) {
    const std::vector<std::string_view> parts = split(path.substr(0, path.find(':')), '.');
    return path.find(':') != std::string_view::npos && parts.size() == 4 &&
           std::ranges::all_of(parts,
                               [](std::string_view part) { return parseNumber<std::uint8_t>(part).has_value(); });
}

void readPath(const Section& dump, const Switches& switches) {
    if (!switches.exception) {
        dump.require({"dump_path"});
    }
    const std::optional<std::string> path = dump.text("dump_path");
    if (path && path->size() > kLongestPath) {
        dump.refuse("dump_path", Message("there are {} characters; the limit is {}", path->size(), kLongestPath));
    } else if (path && !namesHost(*path) && !(switches.exception && path->empty())) {
        checkCannFolder(dump, "dump_path", *path);
    }
}

void readContent(const Section& dump, DumpConfig& config) {
    setDirections(dump.word("dump_mode", {"input", "output", "all"}).value_or("output"), config);
    config.mode = dump.word("dump_data", {"tensor", "stats"}) == "stats" ? DumpMode::Statistics : DumpMode::Tensors;
    dump.words("dump_stats", {"Max", "Min", "Avg", "Nan", "Negative Inf", "Positive Inf", "L2norm"});
    if (dump.has("dump_stats") && dump.items("dump_stats").empty()) {
        dump.refuse("dump_stats", Message("the value must not be empty"));
    }
    if (dump.has("dump_stats") && config.mode != DumpMode::Statistics) {
        dump.refuse("dump_stats", Message("this setting needs dump_data \"stats\""));
    }
    const std::string kernelData = dump.text("dump_kernel_data").value_or("all");
    for (const std::string_view item : split(kernelData, ',')) {
        if (std::ranges::count(Words{"all", "printf", "tensor", "assert", "timestamp"}, item) == 0) {
            dump.refuse("dump_kernel_data", Message("\"{}\" is none of all, printf, tensor, assert, timestamp", item));
        }
    }
}

void readExclusions(const Section& entry, std::string_view key, ModelChoice& choice) {
    const std::vector<Section> items = entry.sections(key);
    if (items.size() > kMostExclusions) {
        entry.refuse(key, Message("there are {} items; the limit is {}", items.size(), kMostExclusions));
    }
    for (const Section& item : items) {
        item.expectOnly({"name", "pos"});
        item.require({"name"});
        Exclusion exclusion{.name = {item.text("name").value_or(""), item.pathOf("name")},
                            .isType = key == "optype_blacklist"};
        const std::vector<std::string> positions = item.texts("pos");
        for (const std::string_view position : positions) {
            const Direction io = position.starts_with("input") ? Direction::Input : Direction::Output;
            const std::string_view side = directionName(io);
            if (const auto port =
                    parseNumber<std::uint32_t>(position.starts_with(side) ? position.substr(side.size()) : "")) {
                exclusion.ports.emplace_back(io, *port);
            } else {
                item.warn("pos", Message("\"{}\" names no tensor; write it like input0 or output1", position));
            }
        }
        if (!exclusion.name.text.empty() && positions.empty() == exclusion.ports.empty()) {
            choice.exclusions.push_back(std::move(exclusion));
        }
    }
}

void readRanges(const Section& entry, ModelChoice& choice) {
    for (const Section& item : entry.sections("opname_range")) {
        item.expectOnly({"begin", "end"});
        NameRange range{{item.text("begin").value_or(""), item.pathOf("begin")},
                        {item.text("end").value_or(""), item.pathOf("end")}};
        if (range.first.text.empty() || range.last.text.empty()) {
            item.refuse("", Message("a range needs both begin and end"));
        } else {
            choice.ranges.push_back(std::move(range));
        }
    }
    if (!choice.ranges.empty() && choice.model.text.empty()) {
        entry.refuse("opname_range", Message("this setting needs model_name"));
    }
}

ModelChoice readEntry(const Section& entry, const Switches& switches) {
    entry.expectOnly({"model_name", "layer", "optype_blacklist", "opname_blacklist", "opname_range", "watcher_nodes"});
    ModelChoice choice{.model = {entry.text("model_name").value_or(""), entry.pathOf("model_name")},
                       .names = entry.names("layer"),
                       .watched = entry.names("watcher_nodes")};
    if (!switches.singleOperators && entry.text("model_name") == "") {
        entry.refuse("model_name", Message("the value must not be empty; leave it out for every model"));
    }
    if (!switches.singleOperators && entry.has("layer") && entry.items("layer").empty()) {
        entry.refuse("layer", Message("the value must not be empty; leave it out for the whole model"));
    }
    readExclusions(entry, "optype_blacklist", choice);
    readExclusions(entry, "opname_blacklist", choice);
    readRanges(entry, choice);
    for (const std::string_view key : {"optype_blacklist", "opname_blacklist", "opname_range"}) {
        if (!switches.isOperatorLevel && !entry.items(key).empty()) {
            entry.refuse(key, Message("this setting needs dump_level \"op\""));
        }
    }
    if (switches.watcher == choice.watched.empty()) {
        entry.refuse("watcher_nodes", switches.watcher ? Message("this key is required in the watcher scene")
                                                       : Message("this setting needs dump_scene \"watcher\""));
    }
    if (switches.watcher && !choice.model.text.empty()) {
        entry.refuse("model_name", Message("this key is not allowed in the watcher scene"));
    }
    return choice;
}

/// Entries without a model make one list together.
void merge(ModelChoice more, ModelChoice& choice) {
    const auto append = [](auto& from, auto& to) { std::ranges::move(from, std::back_inserter(to)); };
    append(more.names, choice.names);
    append(more.exclusions, choice.exclusions);
    append(more.watched, choice.watched);
}

void readList(const Section& dump, const Switches& switches, DumpConfig& config) {
    std::vector<ModelChoice>& choices = config.choices;
    for (const Section& entry : dump.sections("dump_list")) {
        ModelChoice choice = readEntry(entry, switches);
        const auto same =
            std::ranges::find(choices, choice.model.text, [](const ModelChoice& c) { return c.model.text; });
        if (same == choices.end()) {
            choices.push_back(std::move(choice));
        } else if (choice.model.text.empty()) {
            merge(std::move(choice), *same);
        } else {
            entry.warn("model_name", Message("\"{}\" is listed again, and this entry replaces the earlier one; join "
                                             "their layers",
                                             choice.model.text));
            *same = std::move(choice);
        }
    }
    const auto isNamed = [](const ModelChoice& choice) { return !choice.model.text.empty(); };
    if (std::ranges::any_of(choices, isNamed) && !std::ranges::all_of(choices, isNamed)) {
        std::erase_if(choices, isNamed);
        dump.warn("dump_list",
                  Message("an entry without model_name decides for every model, so those with one have no effect"));
    }
    if (choices.empty() && switches.singleOperators) {
        dump.note("dump_list", Message("the list is empty, so only single-operator calls are dumped, and no model"));
    } else if (choices.empty() && !dump.has("dump_kernel_data")) {
        dump.warn("dump_list",
                  Message("the list is empty and no switch is on, so nothing is dumped (releases of 2021 refuse it); "
                          "[{{}}] dumps every model"));
    }
}

void readFaultMode(const Section& dump, const Switches& switches, DumpConfig& config) {
    config.mode = switches.overflow ? DumpMode::Overflow : DumpMode::Exception;
    config.choices.emplace_back();
    setDirections("all", config);
    const std::string_view cause = switches.overflow ? "dump_debug" : "dump_scene";
    if (!dump.items("dump_list").empty()) {
        dump.warn("dump_list",
                  Message("this setting has no effect beside {}, which dumps the operators that go wrong", cause));
    }
    if (!dump.text("dump_step").value_or("").empty()) {
        dump.warn("dump_step", Message("this setting has no effect beside {}, which watches every step", cause));
    }
    if (switches.overflow) {
        dump.note("dump_debug", Message("an offline model must have been built with atc --status_check=1"));
    }
}

void addList(const DumpPlan& plan, JsonBuilder& json) {
    // An entry without a name would override the others.
    const bool areNamed = std::ranges::none_of(plan.models, [](const DumpPlan::Model& m) { return m.name.empty(); });
    std::vector<DumpPlan::Model> models = plan.models;
    if (!areNamed) {
        models = {{.operators = plan.operators()}};
    }
    json.addArray("dump_list", [&] {
        for (const DumpPlan::Model& model : models) {
            json.putObject([&] {
                if (areNamed) {
                    json.add("model_name", model.name);
                }
                if (!model.operators.empty()) {
                    json.add("layer", model.operators);
                }
            });
        }
    });
}

} // namespace

void readAclJson(const Section& top, DumpConfig& config) {
    if (!top.has("dump")) {
        top.warn("dump", Message("this key is missing, so nothing is dumped: every dump setting belongs inside it, and "
                                 "letter case counts"));
        return;
    }
    const Section dump = top.section("dump");
    dump.expectOnly({"dump_path", "dump_mode", "dump_list", "dump_op_switch", "dump_step", "dump_data", "dump_stats",
                     "dump_level", "dump_debug", "dump_scene", "dump_kernel_data"});
    const Switches switches = readSwitches(dump);
    readPath(dump, switches);
    readContent(dump, config);
    if (switches.overflow || switches.exception) {
        readFaultMode(dump, switches, config);
        return;
    }
    if (switches.watcher && config.dumpsInputs) {
        dump.refuse("dump_mode", Message("the value must be \"output\" in the watcher scene"));
    }
    config.steps = readSteps(dump, "dump_step", ConfigKind::Acl);
    readList(dump, switches, config);
}

Result<Written> writeAclJson(const DumpPlan& plan) {
    JsonBuilder json;
    json.addObject("dump", [&] {
        json.add("dump_path", plan.dumpPath);
        if (plan.mode == DumpMode::Overflow) {
            json.add("dump_debug", "on");
        } else if (plan.mode == DumpMode::Exception) {
            json.add("dump_scene", "aic_err_norm_dump");
        } else {
            json.add("dump_mode", plan.ioName());
            if (plan.mode == DumpMode::Statistics) {
                json.add("dump_data", "stats");
            }
            if (!plan.steps.empty()) {
                json.add("dump_step", plan.steps.text());
            }
            addList(plan, json);
        }
    });
    Written written{json.finish(), {Message("Give the file's path to aclInit or aclmdlSetDump.")}};
    addCannAdvice(plan, written.advice);
    if (!waitsForFault(plan.mode) && plan.models.front().name.empty()) {
        written.advice.push_back(
            Message("No model is named, so it holds for every model; releases of 2021 need the name."));
    }
    return written;
}

} // namespace dumpscope::config
