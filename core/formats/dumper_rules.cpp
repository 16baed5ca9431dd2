#include "core/formats/dumper_rules.h"

#include "core/base/text.h"
#include "core/formats/cann/model_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dumpscope {

bool launchesNoTask(std::string_view type) {
    constexpr auto kTypes =
        std::to_array<std::string_view>({"StreamSwitch", "StreamSwitchN", "LabelSet", "LabelGoto", "LabelGotoEx",
                                         "LabelSwitch", "LabelSwitchByIndex", "PhonyConcat", "PhonySplit", "EndGraph"});
    return std::ranges::count(kTypes, type) > 0;
}

bool sharesInputMemory(std::string_view type) {
    constexpr auto kTypes =
        std::to_array<std::string_view>({"Reshape", "ReFormat", "Bitcast", "ExpandDims", "FlattenV2", "Squeeze",
                                         "SqueezeV2", "SqueezeV3", "Unsqueeze", "UnsqueezeV2", "UnsqueezeV3"});
    return std::ranges::count(kTypes, type) > 0;
}

bool isGraphInputType(std::string_view type) {
    return type == "Data";
}

bool isSkippedWhenSynchronous(std::string_view type, std::uint32_t output) {
    return type == "BatchNorm" && (output == 1 || output == 2);
}

std::string watchedName(std::string_view op, std::string_view watched) {
    return fmt::format("{}_To_{}", op, watched);
}

bool isSetUpByMindSpore(std::string_view op, std::string_view path) {
    return op.starts_with("Default/") && path.find("/rank_") != std::string_view::npos;
}

bool isMindSporeGraph(const GraphFile& file) {
    const auto isOnlyInMindSpore = [](const GraphNode& node) {
        return node.role == NodeRole::PassThrough || node.role == NodeRole::TupleItem || node.role == NodeRole::Tuple;
    };
    return file.path.ends_with(".pb") || file.path.ends_with(".ir") ||
           std::ranges::any_of(file.graphs.front().nodes, isOnlyInMindSpore);
}

ModelName modelNameOf(const GraphFile& file, const Job& job) {
    return cann::readModelName(file, job);
}

std::string_view modelNameInFolder(std::string_view folder, std::optional<std::uint32_t> number) {
    // CANN and MindSpore both put the model's name above its number, and that above the step.
    const std::vector<std::string_view> parts = split(folder, '/');
    for (const std::size_t fromEnd : {2, 1}) {
        if (!number || parts.size() <= fromEnd) {
            continue;
        }
        const std::size_t at = parts.size() - fromEnd;
        if (parseNumber<std::uint32_t>(parts[at]) == number && !isDigits(parts[at - 1])) {
            return parts[at - 1];
        }
    }
    return {};
}

} // namespace dumpscope
