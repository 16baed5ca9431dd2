#pragma once

#include "core/formats/plan.h"

#include <stop_token>

namespace dumpscope::msprobe {

constexpr std::string_view kTensorFolder = "dump_tensor_data";
constexpr std::string_view kConstructFile = "construct.json";
constexpr std::string_view kStackFile = "stack.json";

/// Adds the calls that each dump.json lists, with their tensor files, and then those calls of which a crash left only
/// files. The files that it uses are taken out of `files`.
void addCalls(std::vector<const PlannedFile*>& files, Plan& plan, StringPool& strings, const std::stop_token& stop);

} // namespace dumpscope::msprobe
