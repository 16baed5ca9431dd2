#pragma once

#include "core/base/error.h"

#include <string>
#include <unordered_map>
#include <vector>

// A file that a crash has cut off gives its whole entries. One that has none, or is damaged in another way, is an
// error.
namespace dumpscope::msprobe {

/// The parent of each call in construct.json. Roots are left out. A damaged file can describe a cycle.
Result<std::unordered_map<std::string, std::string>> readConstruct(const std::string& path);

struct Stacks {
    /// Each distinct stack once, with a line `path:line in function: source` for each frame, innermost first.
    std::vector<std::string> texts;
    /// Indices into `texts`.
    std::unordered_map<std::string, std::size_t> byCall;
};

/// Reads either shape of stack.json.
Result<Stacks> readStacks(const std::string& path);

} // namespace dumpscope::msprobe
