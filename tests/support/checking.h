#pragma once

#include "core/watch/check.h"
#include "tests/support/dump_files.h"

namespace dumpscope::test {

/// Checks a freshly opened dump against the text of a watchpoint file.
CheckResult checkDump(const std::string& path, std::string_view watchFile, const CheckOptions& options = {});

/// "hit max_gt=3 min_gt=1" for each hit, "unchecked: why" for each of the others, joined by " | "; or "pass".
std::string outcomeText(const CheckResult& result);

} // namespace dumpscope::test
