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
    const Switches switches{isOn("dump_op_switch"), isOn("dump_debug"), scene == "watcher", scene && scene != "watcher",
                            dump.word("dump_level", {"op", "kernel", "all"}) == "op"};
    if (switches.overflow && switches.singleOperators) {
        dump.refuse("dump_debug", translated("conflicts with dump_op_switch: only one can be on"));
    }
    if (scene && (switches.overflow || switches.singleOperators)) {
        dump.refuse("dump_scene",
                    translated("conflicts with {} being on", switches.overflow ? "dump_debug" : "dump_op_switch"));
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
        dump.refuse("dump_path", translated("has {} characters; the limit is {}", path->size(), kLongestPath));
    } else if (path && !namesHost(*path) && !(switches.exception && path->empty())) {
        checkCannFolder(dump, "dump_path", *path);
    }
}

void readContent(const Section& dump, DumpConfig& config) {
    setDirections(dump.word("dump_mode", {"input", "output", "all"}).value_or("output"), config);
    config.mode = dump.word("dump_data", {"tensor", "stats"}) == "stats" ? DumpMode::Statistics : DumpMode::Tensors;
    dump.words("dump_stats", {"Max", "Min", "Avg", "Nan", "Negative Inf", "Positive Inf", "L2norm"});
    if (dump.has("dump_stats") && dump.items("dump_stats").empty()) {
        dump.refuse("dump_stats", translated("must not be empty"));
    }
    if (dump.has("dump_stats") && config.mode != DumpMode::Statistics) {
        dump.refuse("dump_stats", translated("needs dump_data \"stats\""));
    }
    const std::string kernelData = dump.text("dump_kernel_data").value_or("all");
    for (const std::string_view item : split(kernelData, ',')) {
        if (std::ranges::count(Words{"all", "printf", "tensor", "assert", "timestamp"}, item) == 0) {
            dump.refuse("dump_kernel_data",
                        translated("\"{}\" is none of all, printf, tensor, assert, timestamp", item));
        }
    }
}

void readExclusions(const Section& entry, std::string_view key, ModelChoice& choice) {
    const std::vector<Section> items = entry.sections(key);
    if (items.size() > kMostExclusions) {
        entry.refuse(key, translated("has {} items; the limit is {}", items.size(), kMostExclusions));
    }
    for (const Section& item : items) {
        item.expectOnly({"name", "pos"});
        item.require({"name"});
        Exclusion exclusion{{item.text("name").value_or(""), item.pathOf("name")}, key == "optype_blacklist"};
        const std::vector<std::string> positions = item.texts("pos");
        for (const std::string_view position : positions) {
            const Direction io = position.starts_with("input") ? Direction::Input : Direction::Output;
            const std::string_view side = directionName(io);
            if (const auto port =
                    parseNumber<std::uint32_t>(position.starts_with(side) ? position.substr(side.size()) : "")) {
                exclusion.ports.emplace_back(io, *port);
            } else {
                item.warn("pos", translated("\"{}\" names no tensor; write it like input0 or output1", position));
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
            item.refuse("", translated("needs both begin and end"));
        } else {
            choice.ranges.push_back(std::move(range));
        }
    }
    if (!choice.ranges.empty() && choice.model.text.empty()) {
        entry.refuse("opname_range", translated("needs model_name"));
    }
}

ModelChoice readEntry(const Section& entry, const Switches& switches) {
    entry.expectOnly({"model_name", "layer", "optype_blacklist", "opname_blacklist", "opname_range", "watcher_nodes"});
    ModelChoice choice{.model = {entry.text("model_name").value_or(""), entry.pathOf("model_name")},
                       .names = entry.names("layer"),
                       .watched = entry.names("watcher_nodes")};
    if (!switches.singleOperators && entry.text("model_name") == "") {
        entry.refuse("model_name", translated("must not be empty; leave it out for every model"));
    }
    if (!switches.singleOperators && entry.has("layer") && entry.items("layer").empty()) {
        entry.refuse("layer", translated("must not be empty; leave it out for the whole model"));
    }
    readExclusions(entry, "optype_blacklist", choice);
    readExclusions(entry, "opname_blacklist", choice);
    readRanges(entry, choice);
    for (const std::string_view key : {"optype_blacklist", "opname_blacklist", "opname_range"}) {
        if (!switches.isOperatorLevel && !entry.items(key).empty()) {
            entry.refuse(key, translated("needs dump_level \"op\""));
        }
    }
    if (switches.watcher == choice.watched.empty()) {
        entry.refuse("watcher_nodes", switches.watcher ? translated("is required in the watcher scene")
                                                       : translated("needs dump_scene \"watcher\""));
    }
    if (switches.watcher && !choice.model.text.empty()) {
        entry.refuse("model_name", translated("is not allowed in the watcher scene"));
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
            entry.warn("model_name", translated("\"{}\" is listed again, and this entry replaces the earlier one; join "
                                                "their layers",
                                                choice.model.text));
            *same = std::move(choice);
        }
    }
    const auto isNamed = [](const ModelChoice& choice) { return !choice.model.text.empty(); };
    if (!std::ranges::all_of(choices, isNamed) && std::erase_if(choices, isNamed) > 0) {
        dump.warn("dump_list",
                  translated("an entry without model_name decides for every model, so those with one have no effect"));
    }
    if (choices.empty() && switches.singleOperators) {
        dump.note("dump_list", translated("is empty, so only single-operator calls are dumped, and no model"));
    } else if (choices.empty() && !dump.has("dump_kernel_data")) {
        dump.warn("dump_list",
                  translated("is empty and no switch is on, so nothing is dumped (releases of 2021 refuse it); "
                             "[{}] dumps every model"));
    }
}

void readFaultMode(const Section& dump, const Switches& switches, DumpConfig& config) {
    config.mode = switches.overflow ? DumpMode::Overflow : DumpMode::Exception;
    config.choices.emplace_back();
    setDirections("all", config);
    const std::string_view cause = switches.overflow ? "dump_debug" : "dump_scene";
    if (!dump.items("dump_list").empty()) {
        dump.warn("dump_list", translated("has no effect beside {}, which dumps the operators that go wrong", cause));
    }
    if (!dump.text("dump_step").value_or("").empty()) {
        dump.warn("dump_step", translated("has no effect beside {}, which watches every step", cause));
    }
    if (switches.overflow) {
        dump.note("dump_debug", translated("an offline model must have been built with atc --status_check=1"));
    }
}

void addList(const Order& order, JsonBuilder& json) {
    // An entry without a name would override the others.
    const bool areNamed = std::ranges::none_of(order.models, [](const Order::Model& m) { return m.name.empty(); });
    json.addArray("dump_list", [&] {
        for (const Order::Model& model : areNamed ? order.models : std::vector<Order::Model>{{"", order.operators()}}) {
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
        top.warn("dump",
                 translated(
                     "is missing, so nothing is dumped: every dump setting belongs inside it, and letter case counts"));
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
        dump.refuse("dump_mode", translated("must be \"output\" in the watcher scene"));
    }
    config.steps = readSteps(dump, "dump_step", ConfigKind::Acl);
    readList(dump, switches, config);
}

Result<Written> writeAclJson(const Order& order) {
    JsonBuilder json;
    json.addObject("dump", [&] {
        json.add("dump_path", order.dumpPath);
        if (order.mode == DumpMode::Overflow) {
            json.add("dump_debug", "on");
        } else if (order.mode == DumpMode::Exception) {
            json.add("dump_scene", "aic_err_norm_dump");
        } else {
            json.add("dump_mode", order.ioName());
            if (order.mode == DumpMode::Statistics) {
                json.add("dump_data", "stats");
            }
            if (!order.steps.empty()) {
                json.add("dump_step", order.steps.text());
            }
            addList(order, json);
        }
    });
    Written written{json.finish(), {translated("Give the file's path to aclInit or aclmdlSetDump.")}};
    addCannAdvice(order, written.advice);
    if (order.mode < DumpMode::Overflow && order.models.front().name.empty()) {
        written.advice.emplace_back(
            translated("No model is named, so it holds for every model; releases of 2021 need the name."));
    }
    return written;
}

} // namespace dumpscope::config
