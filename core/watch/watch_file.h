#pragma once

#include "core/base/error.h"
#include "core/watch/watchpoint.h"

namespace dumpscope {

constexpr int kWatchFileVersion = 1;

/// An error gives the line, the cause and, for a misspelt word, the nearest valid one.
Result<WatchSet> parseWatchFile(std::string_view text);
Result<WatchSet> loadWatchFile(const std::string& path);

std::string watchFileText(const WatchSet& set);

} // namespace dumpscope
