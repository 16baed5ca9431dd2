#pragma once

#include <cstdint>
#include <string_view>

// What the name of an msprobe call says about when it is dumped.
namespace dumpscope::config {

enum class CallKind : std::uint8_t { NoCall, Api, Module };

/// Takes only whole names: "Tensor.add.0.forward", "Module.fc.Linear.backward.0".
CallKind callKindOf(std::string_view name);

bool isBackwardCall(std::string_view name);

/// The casts, reshapes and the like that PyTorch's default risk level leaves out.
bool isLowRiskCall(std::string_view name);

} // namespace dumpscope::config
