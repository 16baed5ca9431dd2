#include "core/demo/demo.h"
#include "tests/cli/cli_fixture.h"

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
    // Where files are slow, this one is scanned while it is open for its header.
    std::vector<float> large(1 << 20, 3);
    large.back() = NAN;
    own.write("many/900.npy", floatNpy(large));
    const std::vector<std::vector<std::string>> commands{{"stats", own / "many"},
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
