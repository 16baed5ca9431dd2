#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/common_rules.h"
#include "core/config/dialects.h"
#include "core/config/json_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace dumpscope::config {
namespace {

constexpr std::string_view kCommon = "common_dump_settings";
constexpr std::string_view kSynchronous = "e2e_dump_settings";
constexpr std::string_view kOldAsynchronous = "async_dump_settings";
constexpr std::uint64_t kAllOverflows = 3;
constexpr std::uint64_t kFailingOperator = 4;
constexpr std::uint64_t kOnlyInputs = 1;
constexpr std::uint64_t kOnlyOutputs = 2;

bool isPlainName(std::string_view text, std::string_view others) {
    return std::ranges::all_of(text, [&](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) || others.find(c) != std::string::npos;
    });
}

void readPlace(const Section& common) {
    const std::string path = common.text("path").value_or("");
    if (path.empty()) {
        common.note("path",
                    Message("this key is not set, so the run stops unless MS_DIAGNOSTIC_DATA_PATH is; the dump goes to "
                            "debug_dump in that folder"));
    } else if (!path.starts_with('/')) {
        common.refuse("path", Message("\"{}\" must be absolute", path));
    } else if (!isPlainName(path, "-_/")) {
        common.note("path", Message("MindSpore 1.8 allows only letters, digits, -, _ and / in it"));
    }
    if (const std::optional<std::string> net = common.text("net_name");
        net && (net->empty() || !isPlainName(*net, "-_"))) {
        common.refuse("net_name", Message("\"{}\" must be one or more letters, digits, - and _", *net));
    }
}

/// Gives false if it is clear that no step is chosen.
bool readIteration(const Section& common, bool isOld, DumpConfig& config) {
    const JsonValue* value = common.find("iteration");
    if (isOld && value != nullptr && value->IsNumber()) {
        if (const std::uint64_t step = common.number("iteration", INT64_MAX).value_or(0); step > 0) {
            config.steps.add(static_cast<std::int64_t>(step));
        }
        return true;
    }
    config.steps = readSteps(common, "iteration", ConfigKind::MindSpore);
    return !config.steps.empty() || value == nullptr || jsonString(*value).value_or("all") == "all";
}

bool readDevices(const Section& common, DumpConfig& config) {
    for (const JsonValue& device : common.items("support_device")) {
        if (device.IsUint()) {
            config.ranks.add(device.GetUint());
        } else {
            common.refuse("support_device",
                          Message("the list must hold only device numbers, not \"{}\"", jsonText(device)));
        }
    }
    const bool isEmpty = common.has("support_device") && jsonText(*common.find("support_device")) == "[]";
    if (isEmpty) {
        common.warn("support_device", Message("the list is empty, so no Ascend device or GPU dumps anything"));
    }
    return !isEmpty;
}

bool readKernels(const Section& common, ModelChoice& choice, DumpConfig& config) {
    const std::uint64_t mode = common.number("dump_mode", 2).value_or(0);
    std::vector<NameRule> kernels = common.names("kernels", NameRule::Match::NameOrType);
    config.mindspore.onlyMarked = mode == 2;
    if (mode == 2) {
        common.note("dump_mode",
                    Message("mode 2 dumps only what the script marks with set_dump, and only on Ascend; MindSpore 1.8 "
                            "also needs an asynchronous dump for it"));
    }
    if (mode != 1) {
        if (!kernels.empty()) {
            common.note("kernels", Message("this setting is used only with dump_mode 1"));
        }
        return true;
    }
    if (kernels.empty()) {
        common.warn("kernels", Message("the list is empty and dump_mode is 1, so nothing is dumped"));
    }
    takeRegexes(common, "kernels", kernels);
    choice.names = std::move(kernels);
    return !choice.names.empty();
}

void readWriter(const Section& top, const Section& common, DumpConfig& config) {
    const Section writer = top.section(kSynchronous);
    writer.expectOnly({"enable", "trans_flag", "stat_calc_mode", "device_stat_precision_mode", "sample_mode",
                       "sample_num", "save_kernel_args"});
    DumpConfig::MindSpore& settings = config.mindspore;
    settings.isSynchronous = writer.flag("enable").value_or(false);
    writer.flag("trans_flag");
    writer.word("device_stat_precision_mode", {"high", "low"});
    const std::uint64_t sampleSize = writer.number("sample_num").value_or(100);
    settings.sampleSize = writer.number("sample_mode", 1) == 1 ? std::optional(sampleSize) : std::nullopt;
    if (!top.has(kSynchronous)) {
        top.note(kSynchronous,
                 Message("this key is missing: MindSpore 1.8 then dumps asynchronously on Ascend, and late 2.x writes "
                         "nothing in kernel-by-kernel mode"));
    } else if (!writer.has("enable") || !writer.has("trans_flag")) {
        writer.note("", Message("MindSpore 1.8 requires both enable and trans_flag in it"));
    }
    if (writer.flag("save_kernel_args") == true && !settings.isSynchronous) {
        writer.refuse("save_kernel_args", Message("this setting needs enable to be true"));
    }
    const std::optional<std::string> format = common.word("file_format", {"bin", "npy"});
    settings.writesContainers = !settings.isSynchronous && format != "npy";
    if (settings.isSynchronous && format == "bin") {
        common.note("file_format", Message("this setting holds only for asynchronous dumps; this one writes .npy"));
    }
    const bool isOnDevice = writer.word("stat_calc_mode", {"host", "device"}) == "device";
    for (const std::string& category :
         common.words("statistic_category",
                      {"max", "min", "avg", "count", "negative zero count", "positive zero count", "nan count",
                       "negative inf count", "positive inf count", "zero count", "l2norm", "md5", "sha1"})) {
        if (isOnDevice && std::ranges::count(Words{"max", "min", "avg", "l2norm"}, category) == 0) {
            common.warn("statistic_category",
                        Message("\"{}\" is not computed with stat_calc_mode \"device\"", category));
        }
    }
}

void readMode(const Section& top, const Section& common, DumpConfig& config) {
    const std::string saved = common.word("saved_data", {"tensor", "statistic", "full"}).value_or("tensor");
    config.mindspore.addsStatistics = saved == "full";
    if (saved != "tensor") {
        common.note("saved_data",
                    Message("statistics are refused on CPU, and by MindSpore 1.8 on Ascend unless the dump is "
                            "asynchronous with file_format \"npy\""));
    }
    const Section owner = top.has(kOldAsynchronous) ? top.section(kOldAsynchronous) : common;
    const std::uint64_t debugMode = owner.number("op_debug_mode", kFailingOperator).value_or(0);
    if (!owner.has("op_debug_mode") && !config.mindspore.isSynchronous) {
        owner.note("op_debug_mode", Message("this key is missing, and an asynchronous dump on Ascend requires it"));
    }
    if (common.number("overflow_number") && debugMode != kAllOverflows) {
        common.refuse("overflow_number", Message("this setting needs op_debug_mode 3"));
    }
    const std::uint64_t directions = common.number("input_output", kOnlyOutputs).value_or(0);
    config.dumpsInputs = directions != kOnlyOutputs || debugMode == kFailingOperator;
    config.dumpsOutputs = directions != kOnlyInputs && debugMode != kFailingOperator;
    if (debugMode != 0) {
        config.mode = debugMode == kFailingOperator ? DumpMode::Exception : DumpMode::Overflow;
    } else {
        config.mode = saved == "statistic" ? DumpMode::Statistics : DumpMode::Tensors;
    }
}

std::uint64_t debugModeFor(DumpMode mode) {
    switch (mode) {
    case DumpMode::Overflow:
        return kAllOverflows;
    case DumpMode::Exception:
        return kFailingOperator;
    default:
        return 0;
    }
}

std::uint64_t directionsFor(std::optional<Direction> io) {
    if (!io) {
        return 0;
    }
    return io == Direction::Input ? kOnlyInputs : kOnlyOutputs;
}

std::vector<std::int64_t> devicesOf(const NumberSet& ranks) {
    constexpr std::uint64_t kMostListed = 1 << 16;
    NumberSet devices;
    if (ranks.empty() || ranks.size() > kMostListed) {
        devices.add(0, kDevicesPerHost - 1);
        return devices.numbers();
    }
    for (const std::int64_t rank : ranks.numbers()) {
        devices.add(rank % kDevicesPerHost);
    }
    return devices.numbers();
}

} // namespace

void readMindSporeJson(const Section& top, DumpConfig& config) {
    top.expectOnly({kCommon, kSynchronous, kOldAsynchronous});
    top.require({kCommon});
    if (!top.has(kCommon)) {
        return;
    }
    const Section common = top.section(kCommon);
    common.expectOnly({"dump_mode", "path", "net_name", "iteration", "input_output", "kernels", "support_device",
                       "op_debug_mode", "saved_data", "file_format", "statistic_category", "overflow_number",
                       "initial_iteration"});
    common.require({"dump_mode", "net_name", "iteration", "input_output", "kernels", "support_device"});
    common.number("initial_iteration");
    readPlace(common);
    readWriter(top, common, config);
    readMode(top, common, config);
    const bool isOld = top.has(kOldAsynchronous);
    const bool isEnabled =
        !isOld || top.section(kOldAsynchronous).flag("enable") == true || config.mindspore.isSynchronous;
    if (!isEnabled) {
        top.warn(kOldAsynchronous, Message("neither it nor e2e_dump_settings is enabled, so nothing is dumped"));
    }
    ModelChoice choice;
    const bool hasSteps = readIteration(common, isOld, config);
    const bool hasDevices = readDevices(common, config);
    if (readKernels(common, choice, config) && hasSteps && hasDevices && isEnabled) {
        config.choices.push_back(std::move(choice));
    }
}

Result<Written> writeMindSporeJson(const DumpPlan& plan) {
    const std::vector<std::string> kernels = plan.operators();
    const std::string& net = plan.models.front().name;

    JsonBuilder json;
    json.addObject(kCommon, [&] {
        json.add("dump_mode", kernels.empty() ? 0 : 1);
        json.add("path", plan.dumpPath);
        json.add("net_name", net.empty() ? "Net" : net);
        json.add("iteration", plan.steps.empty() ? "all" : plan.steps.text());
        json.add("input_output", directionsFor(plan.io));
        json.add("kernels", kernels);
        json.add("support_device", devicesOf(plan.ranks));
        json.add("op_debug_mode", debugModeFor(plan.mode));
        json.add("saved_data", plan.mode == DumpMode::Statistics ? "statistic" : "tensor");
        if (plan.mode == DumpMode::Statistics) {
            json.add("statistic_category", Words{"max", "min", "avg", "count", "nan count", "negative inf count",
                                                 "positive inf count", "zero count", "l2norm"});
        }
    });
    json.addObject(kSynchronous, [&] {
        // MindSpore 1.8 detects overflows only in an asynchronous dump.
        json.add("enable", plan.mode != DumpMode::Overflow);
        json.add("trans_flag", true);
    });
    Written written{json.finish(),
                    {Message("Set MINDSPORE_DUMP_CONFIG to the file's absolute path, and run in graph mode.")}};
    if (plan.ranks.size() > kDevicesPerHost ||
        (!plan.ranks.empty() && plan.ranks.numbers().back() >= kDevicesPerHost)) {
        written.advice.push_back(Message("MindSpore chooses devices, not ranks: this takes {} devices to a host, "
                                         "and those devices dump on every host that has the file.",
                                         kDevicesPerHost));
    }
    if (!kernels.empty()) {
        written.advice.push_back(
            Message("The numbers in operators' names hold only while the script and MindSpore stay the same."));
    }
    if (plan.mode == DumpMode::Exception ||
        std::ranges::any_of(kernels, [](const auto& k) { return regexIn(k).has_value(); })) {
        written.advice.push_back(Message("This needs a late MindSpore 2.x."));
    }
    return written;
}

} // namespace dumpscope::config
