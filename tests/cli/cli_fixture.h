#pragma once

#include "core/base/system/process.h"
#include "core/formats/json.h"
#include "tests/support/aging.h"
#include "tests/support/run_writer.h"

#include <gmock/gmock.h>

namespace dumpscope::test {

/// Runs the real program, with a cache of its own.
class CliFixture : public testing::Test {
protected:
    /// `launcher` comes before the program on the command line.
    ProcessOutcome run(const std::vector<std::string>& arguments, std::vector<std::string> launcher = {}) const {
        letFilesAge();
        launcher.emplace_back(DUMPSCOPE_CLI);
        launcher.insert(launcher.end(), arguments.begin(), arguments.end());
        return must(runProcess({launcher, {"XDG_CACHE_HOME=" + (own / "cache"), "LC_ALL=C"}, ""}, {}));
    }

    TempFolder own;
};

} // namespace dumpscope::test
