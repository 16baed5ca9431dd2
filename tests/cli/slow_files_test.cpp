#include "core/demo/demo.h"
#include "tests/cli/cli_fixture.h"

#include <numeric>

namespace dumpscope::test {
namespace {

// A sanitizer's library must be the first that is loaded.
#ifndef DUMPSCOPE_SANITIZED

using SlowFiles = CliFixture;

TEST_F(SlowFiles, GiveTheSameAnswersAlsoWithFewOpenFilesAllowed) {
    const std::string demo = own / "demo";
    must(writeDemo(demo));
    for (int i = 0; i < 300; ++i) {
        own.write(fmt::format("many/{}.npy", i), floatNpy({static_cast<float>(i)}));
    }
    // Where files are slow, these are scanned while they are open for their headers, and are read ahead.
    for (int i = 900; i < 904; ++i) {
        std::vector<float> large(i % 2 == 0 ? 200'001 : 2'500'001);
        std::iota(large.begin(), large.end(), static_cast<float>(i));
        large.back() = NAN;
        own.write(fmt::format("many/{}.npy", i), floatNpy(large));
    }
    const std::vector<std::vector<std::string>> commands{{"stats", own / "many"},
                                                         {"check", own / "many", "--recommended"},
                                                         {"diagnose", demo},
                                                         {"verify", demo},
                                                         {"check", demo, "--recommended"},
                                                         {"compare", demo, demo, "--reference-step", "0"}};
    for (std::vector<std::string> command : commands) {
        command.insert(command.end(), {"--no-cache", "--format", "json"});
        const std::string expected = run(command).output;
        EXPECT_FALSE(expected.empty());
        for (const char* limit : {"--nofile=1024", "--nofile=80"}) {
            EXPECT_EQ(run(command, {"prlimit", limit, "env", "LD_PRELOAD=" DUMPSCOPE_SLOW_FILES}).output, expected)
                << command.front() << " " << limit;
        }
    }
}

#endif

} // namespace
} // namespace dumpscope::test
