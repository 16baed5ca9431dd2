#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/common_rules.h"
#include "core/config/dialects.h"
#include "core/config/json_builder.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope::config {
namespace {

constexpr std::string_view kPrefix = "ge.exec.";
constexpr std::string_view kEnable = "ge.exec.enableDump";
constexpr std::string_view kEnableDebug = "ge.exec.enableDumpDebug";
constexpr std::string_view kEnableException = "ge.exec.enable_exception_dump";
constexpr std::string_view kPath = "ge.exec.dumpPath";
constexpr std::string_view kStep = "ge.exec.dumpStep";
constexpr std::string_view kMode = "ge.exec.dumpMode";
constexpr std::string_view kDebugMode = "ge.exec.dumpDebugMode";
constexpr std::string_view kData = "ge.exec.dumpData";
constexpr std::string_view kLayer = "ge.exec.dumpLayer";
constexpr std::string_view kWhiteSpace = " \t\r\n";

void warnOfUnused(const Section& top, Words keys, std::string_view neededSwitch) {
    for (const std::string_view key : keys) {
        if (top.has(key) && jsonString(*top.find(key)) != "") {
            top.warn(key, Message("this setting has no effect unless {} is 1", neededSwitch));
        }
    }
}

void readGeSelection(const Section& top, DumpConfig& config) {
    config.steps = readSteps(top, kStep, ConfigKind::GeOptions);
    config.mode = top.word(kData, {"tensor", "stats"}) == "stats" ? DumpMode::Statistics : DumpMode::Tensors;
    setDirections(top.word(kMode, {"input", "output", "all"}).value_or("output"), config);
    if (!top.has(kMode)) {
        top.note(kMode,
                 Message("this key is not set: newer releases dump outputs, and those of 2021 no tensors at all"));
    }
    ModelChoice& choice = config.choices.emplace_back();
    std::string layers = top.text(kLayer).value_or("");
    std::ranges::replace_if(layers, [](char c) { return kWhiteSpace.find(c) != std::string_view::npos; }, ' ');
    for (const std::string_view name : split(layers, ' ')) {
        if (!name.empty()) {
            choice.names.push_back({std::string(name), std::string(kLayer)});
        }
    }
    if (layers.find_first_of(",;") != std::string::npos) {
        top.warn(kLayer, Message("names are separated by white space; a comma or a semicolon becomes part of a name"));
    }
}

/// `rest` follows an option's name.
std::string_view valueIn(std::string_view rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of("\"'] \t"), rest.size()));
    if (rest.find_first_of("=:,") == 0) {
        rest.remove_prefix(1);
    }
    rest = trimmed(rest);
    if (rest.find_first_of("\"'") == 0) {
        return rest.substr(1, rest.find(rest.front(), 1) - 1);
    }
    return trimmed(rest.substr(0, rest.find(" #")));
}

} // namespace

rapidjson::Document geOptionsInLines(std::string_view text) {
    rapidjson::Document document(rapidjson::kObjectType);
    const auto copyOf = [&](std::string_view part) {
        return JsonValue(std::string(part).c_str(), document.GetAllocator());
    };
    for (std::string_view line : split(text, '\n')) {
        line = trimmed(line);
        if (line.starts_with('#') || line.starts_with("//")) {
            continue;
        }
        const std::string lower = lowerCase(line);
        for (std::size_t start = lower.find(kPrefix); start != std::string::npos;) {
            const std::size_t next = lower.find(kPrefix, start + 1);
            const std::string_view setting = line.substr(start, next - start);
            const std::string_view key = setting.substr(0, setting.find_first_of("\"'=:, \t"));
            document.AddMember(copyOf(key), copyOf(valueIn(setting.substr(key.size()))), document.GetAllocator());
            start = next;
        }
    }
    return document;
}

void readGeOptions(const Section& top, DumpConfig& config) {
    top.expectOnly({kEnable, kEnableDebug, kEnableException, kPath, kStep, kMode, kDebugMode, kData, kLayer},
                   "ge.exec.dump");
    const auto isOn = [&](std::string_view key) { return top.word(key, {"1", "0"}) == "1"; };
    const bool dumps = isOn(kEnable);
    const bool detectsOverflow = isOn(kEnableDebug);
    const bool dumpsExceptions = isOn(kEnableException);
    if (dumps && detectsOverflow) {
        top.refuse(kEnableDebug, Message("this setting conflicts with {}: only releases of 2021 allow both", kEnable));
    }
    if (dumps || detectsOverflow) {
        top.require({kPath});
        if (const std::optional<std::string> path = top.text(kPath)) {
            checkCannFolder(top, kPath, *path);
        }
    } else if (!dumpsExceptions) {
        top.warn(kEnable, Message("this option is not 1, and nor is any other switch, so nothing is dumped"));
        return;
    }
    if (!detectsOverflow) {
        warnOfUnused(top, {kDebugMode}, kEnableDebug);
    } else if (!top.word(kDebugMode, {"aicore_overflow", "atomic_overflow", "all"}) && !top.has(kDebugMode)) {
        top.warn(kDebugMode, Message("this key is not set, so overflow detection stays off"));
    }
    if (dumps) {
        readGeSelection(top, config);
        return;
    }
    warnOfUnused(top, {kStep, kMode, kData, kLayer}, kEnable);
    config.mode = detectsOverflow ? DumpMode::Overflow : DumpMode::Exception;
    if (dumpsExceptions || top.has(kDebugMode)) {
        config.choices.emplace_back();
    }
}

Result<Written> writeGeOptions(const DumpPlan& plan) {
    Written written{.advice = {Message("Add these to the options of GEInitialize or of the session.")}};
    addCannAdvice(plan, written.advice);
    JsonBuilder json;
    if (plan.mode == DumpMode::Exception) {
        json.add(kEnableException, "1");
        written.advice.push_back(Message("No option sets the folder: set ASCEND_DUMP_PATH to {}.", plan.dumpPath));
    } else if (plan.mode == DumpMode::Overflow) {
        json.add(kEnableDebug, "1");
        json.add(kPath, plan.dumpPath);
        json.add(kDebugMode, "all");
    } else {
        json.add(kEnable, "1");
        json.add(kPath, plan.dumpPath);
        json.add(kMode, plan.ioName());
        if (plan.mode == DumpMode::Statistics) {
            json.add(kData, "stats");
        }
        if (!plan.steps.empty()) {
            json.add(kStep, plan.steps.text());
        }
        const std::vector<std::string> names = plan.operators();
        for (const std::string& name : names) {
            if (name.find_first_of(kWhiteSpace) != std::string::npos) {
                return fail(Message("GE options cannot name \"{}\", which has white space; use acl.json", name));
            }
        }
        if (!names.empty()) {
            json.add(kLayer, fmt::format("{}", fmt::join(names, " ")));
            written.advice.push_back(Message("Releases of 2021 lack dumpLayer, and dump every operator."));
        }
    }
    written.text = json.finish();
    return written;
}

} // namespace dumpscope::config
