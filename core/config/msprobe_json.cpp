#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/config/common_rules.h"
#include "core/config/dialects.h"
#include "core/config/json_builder.h"
#include "core/ops/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::config {
namespace {

/// In the order of `MsprobeLevel`.
const Words kLevels{"L0", "L1", "mix", "L2", "debug"};

std::string_view levelName(MsprobeLevel level) {
    return kLevels.begin()[static_cast<std::size_t>(level)];
}

NumberSet readNumbers(const Section& top, std::string_view key) {
    NumberSet numbers;
    for (const JsonValue& item : top.items(key)) {
        const std::string text = jsonText(item);
        const bool fits = item.IsUint64() || (item.IsString() && text.find('-') != std::string::npos);
        if (!fits) {
            top.refuse(key,
                       Message("\"{}\" is not a whole number, or a range in quotes; write it like [0, \"4-6\"]", text));
        } else if (const Result<> added = addStrictly(text, numbers); !added) {
            top.refuse(key, Message("{}; write it like [0, \"4-6\"]", added.error().message));
        }
    }
    return numbers;
}

void readDataMode(const Section& task, DumpConfig& config) {
    const std::vector<std::string> modes = task.words("data_mode", {"all", "forward", "backward", "input", "output"});
    const auto has = [&](std::string_view mode) { return std::ranges::count(modes, mode) > 0; };
    if (has("all") && modes.size() > 1) {
        task.refuse("data_mode", Message("\"all\" must stand alone"));
    }
    config.dumpsInputs = has("input") || !has("output");
    config.dumpsOutputs = has("output") || !has("input");
    config.msprobe.dumpsForward = has("forward") || !has("backward");
    config.msprobe.dumpsBackward = has("backward") || !has("forward");
}

/// A whole name shows by itself whether the other settings let its call through.
void checkCall(const Section& task, std::string_view key, const std::string& name,
               const DumpConfig::Msprobe& settings) {
    const MsprobeLevel own = levelOf(name);
    if (own == MsprobeLevel::Kernels || settings.level == MsprobeLevel::Kernels ||
        settings.level == MsprobeLevel::Debug) {
        return;
    }
    if (settings.level != own && settings.level != MsprobeLevel::Both) {
        const std::string_view level = levelName(settings.level);
        task.say(key == "scope" ? Severity::Refused : Severity::Silent, key,
                 own == MsprobeLevel::Apis
                     ? Message("\"{}\" is an API call, which level {} does not record", name, level)
                     : Message("\"{}\" is a module, which level {} does not record", name, level));
    } else if (key != "scope" && !dumpsPassOf(settings, name)) {
        task.warn(key, Message("\"{}\" is in the pass that data_mode leaves out", name));
    } else if (settings.omitsCasts && isLowRiskCall(name)) {
        task.warn(key, Message("under PyTorch \"{}\" is left out unless risk_level is \"ALL\"", name));
    }
}

std::vector<NameRule> readCalls(const Section& task, std::string_view key, const DumpConfig::Msprobe& settings) {
    std::vector<NameRule> names = task.names(key, key == "scope" ? NameRule::Match::Exact : NameRule::Match::Part);
    for (const NameRule& name : names) {
        checkCall(task, key, name.text, settings);
    }
    return names;
}

ModelChoice readSelection(const Section& task, DumpConfig& config) {
    DumpConfig::Msprobe& settings = config.msprobe;
    task.expectOnly({"list", "scope", "data_mode", "summary_mode", "tensor_list"});
    task.word("summary_mode", {"statistics", "md5", "xor"});
    readDataMode(task, config);
    ModelChoice choice{.names = readCalls(task, "list", settings)};
    if (settings.level == MsprobeLevel::Kernels && choice.names.empty()) {
        task.note("list", Message("the list is empty, which PyTorch refuses at level L2"));
    } else if (settings.level == MsprobeLevel::Kernels) {
        takeRegexes(task, "list", choice.names);
    }
    const std::vector<NameRule> scope = readCalls(task, "scope", settings);
    if (scope.size() == 2) {
        choice.ranges.push_back({scope[0], scope[1]});
    } else if (!scope.empty()) {
        task.refuse("scope",
                    Message("the list must hold exactly two names, the first call and the last, not {}", scope.size()));
    }
    for (const NameRule& end : scope) {
        if (!CallName::parse(end.text)) {
            task.refuse("scope", Message("\"{}\" is not a full name, such as Tensor.add.0.forward", end.text));
        }
    }
    settings.withValues = readCalls(task, "tensor_list", settings);
    if (!settings.withValues.empty() && config.mode != DumpMode::Statistics) {
        task.warn("tensor_list", Message("this setting has an effect only in the task statistics"));
    }
    return choice;
}

/// A file may hold the settings of several tasks. It is a mistake only if the one that runs has no selection of its
/// own.
void checkOtherTasks(const Section& top, std::string_view task, const ModelChoice& choice) {
    for (const std::string_view other : {"statistics", "tensor"}) {
        const JsonValue* settings = top.find(other);
        const auto selects = [&](std::string_view key) { return !jsonItems(jsonMember(*settings, key)).empty(); };
        const bool hasSelection = settings != nullptr && (selects("list") || selects("scope"));
        if (other != task && hasSelection && choice.listsAll()) {
            top.warn(other, Message("its selection has no effect, as the task is {}: everything is dumped", task));
        }
    }
    for (const std::string_view key : {"list", "scope", "data_mode", "summary_mode", "tensor_list"}) {
        if (top.has(key)) {
            top.warn(key, Message("this setting has no effect here: it belongs inside the object \"{}\"", task));
        }
    }
}

MsprobeLevel levelFor(const std::vector<std::string>& names) {
    const auto any = [&](auto test) { return std::ranges::any_of(names, test); };
    const auto all = [&](MsprobeLevel level) {
        return !names.empty() && !any([&](const std::string& name) { return levelOf(name) != level; });
    };
    if (any([](const std::string& name) { return name.find('/') != std::string::npos || regexIn(name); })) {
        return MsprobeLevel::Kernels;
    }
    if (all(MsprobeLevel::Modules)) {
        return MsprobeLevel::Modules;
    }
    return all(MsprobeLevel::Apis) ? MsprobeLevel::Apis : MsprobeLevel::Both;
}

DumpMode modeOf(std::string_view task) {
    if (task == "overflow_check") {
        return DumpMode::Overflow;
    }
    return task == "tensor" ? DumpMode::Tensors : DumpMode::Statistics;
}

std::string_view taskFor(DumpMode mode) {
    if (mode == DumpMode::Overflow) {
        return "overflow_check";
    }
    return mode == DumpMode::Tensors ? "tensor" : "statistics";
}

void addNumbers(JsonBuilder& json, std::string_view key, const NumberSet& numbers) {
    const std::string text = numbers.text();
    json.addArray(key, [&] {
        for (const std::string_view item : split(text, '|')) {
            if (const auto number = parseNumber<std::int64_t>(item)) {
                json.put(*number);
            } else if (!item.empty()) {
                json.put(item);
            }
        }
    });
}

} // namespace

void readMsprobeJson(const Section& top, DumpConfig& config) {
    top.expectOnly({"task", "level", "dump_path", "rank", "step", "risk_level", "async_dump", "extra_info", "precision",
                    "statistics", "tensor", "structure", "overflow_check", "nan_check", "list", "scope", "data_mode",
                    "summary_mode", "tensor_list"});
    top.require({"dump_path"});
    if (top.text("dump_path") == "") {
        top.refuse("dump_path", Message("the value must not be empty"));
    }
    top.flag("async_dump");
    top.flag("extra_info");
    top.word("precision", {"low", "high"});
    config.steps = readNumbers(top, "step");
    config.ranks = readNumbers(top, "rank");
    const std::string task =
        top.word("task", {"statistics", "tensor", "structure", "overflow_check", "nan_check"}).value_or("statistics");
    config.mode = modeOf(task);
    if (config.mode == DumpMode::Overflow) {
        top.note("task",
                 Message("the newest releases document overflow_check only for MindSpore's kernels at level L2"));
    }
    DumpConfig::Msprobe& settings = config.msprobe;
    settings.level = static_cast<MsprobeLevel>(std::ranges::find(kLevels, top.word("level", kLevels).value_or("L1")) -
                                               kLevels.begin());
    settings.omitsCasts = top.word("risk_level", {"ALL", "CORE", "FOCUS"}) != "ALL" &&
                          (settings.level == MsprobeLevel::Apis || settings.level == MsprobeLevel::Both);
    if (settings.omitsCasts) {
        top.note(
            "risk_level",
            Message("the value is not \"ALL\", so PyTorch's casts, reshapes, cat, split and full are left out, and an "
                    "overflowing cast has no recorded producer"));
    }
    config.choices.push_back(readSelection(top.section(task), config));
    checkOtherTasks(top, task, config.choices.front());
}

Result<Written> writeMsprobeJson(const DumpPlan& plan) {
    if (plan.mode == DumpMode::Exception) {
        return fail(Message(
            "msprobe has no exception mode; write acl.json for it, or set ASCEND_DUMP_SCENE=aic_err_norm_dump"));
    }
    const std::vector<std::string> names = plan.operators();
    const MsprobeLevel level = plan.isOfKernels ? MsprobeLevel::Kernels : levelFor(names);
    const std::string_view task = taskFor(plan.mode);
    JsonBuilder json;
    json.add("task", task);
    json.add("dump_path", plan.dumpPath);
    addNumbers(json, "rank", plan.ranks);
    addNumbers(json, "step", plan.steps);
    json.add("level", levelName(level));
    if (level == MsprobeLevel::Apis || level == MsprobeLevel::Both) {
        json.add("risk_level", "ALL");
    }
    json.addObject(task, [&] {
        if (plan.mode != DumpMode::Overflow) {
            json.add("list", names);
            json.add("data_mode", Words{plan.ioName()});
        }
    });
    Written written{
        json.finish(),
        {Message("Give the file's path to PrecisionDebugger(config_path=...), and call its start, stop and step.")}};
    if (level == MsprobeLevel::Kernels) {
        written.advice.push_back(Message("This is for the kernels of a MindSpore static graph."));
    }
    return written;
}

} // namespace dumpscope::config
