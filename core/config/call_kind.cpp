#include "core/config/call_kind.h"

#include "core/base/text.h"
#include "core/formats/msprobe/call_name.h"

#include <algorithm>
#include <array>

namespace dumpscope::config {
namespace {

bool isPass(std::string_view word) {
    return word == "forward" || word == "backward";
}

} // namespace

CallKind callKindOf(std::string_view name) {
    const std::vector<std::string_view> parts = split(name, '.');
    if (parts.size() < 3) {
        return CallKind::NoCall;
    }
    const std::string_view beforeLast = parts[parts.size() - 2];
    if (parts.front() == "Module" || parts.front() == "Cell") {
        // Older releases put the count first, as for an API.
        const bool isWhole = (isPass(beforeLast) && isDigits(parts.back())) || isPass(parts.back());
        return isWhole || msprobe::isParameterGradients(name) ? CallKind::Module : CallKind::NoCall;
    }
    return isDigits(beforeLast) && isPass(parts.back()) ? CallKind::Api : CallKind::NoCall;
}

bool isBackwardCall(std::string_view name) {
    return name.ends_with(".backward") || name.find(".backward.") != std::string_view::npos ||
           msprobe::isParameterGradients(name);
}

bool isLowRiskCall(std::string_view name) {
    constexpr auto kApis = std::to_array<std::string_view>(
        {"to", "type", "type_as", "float", "half", "bfloat16", "reshape", "view", "cat", "split", "full"});
    return (name.starts_with("Tensor.") || name.starts_with("Torch.")) &&
           std::ranges::count(kApis, msprobe::callType(name)) > 0;
}

} // namespace dumpscope::config
