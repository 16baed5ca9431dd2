#pragma once

#include "core/base/error.h"

#include <functional>
#include <string_view>

namespace dumpscope::config {

using NameTest = std::function<bool(std::string_view name)>;

/// A test of whole names, in the ECMAScript syntax that MindSpore uses.
Result<NameTest> compileNameRegex(std::string_view pattern);

} // namespace dumpscope::config
