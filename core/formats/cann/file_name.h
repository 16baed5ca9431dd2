#pragma once

#include "core/formats/dump_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dumpscope::cann {

/// The name of a container, in every generation of names, with nothing after them.
std::optional<LaunchName> parseFileName(std::string_view text);

bool isOverflowRecord(const LaunchName& name);

} // namespace dumpscope::cann
