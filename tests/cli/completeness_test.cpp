#include "tests/cli/cli_fixture.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;

class HealthyDump : public CliFixture {
protected:
    HealthyDump() {
        for (const int step : {0, 1}) {
            own.write("dump/" + cannPath(0, step, "BatchMatMul", "product", 1),
                      containerFile("product", {floats(Direction::Output, {1, 2})}));
        }
    }

    std::string dump = own / "dump";
};

TEST_F(HealthyDump, IsIncompleteForWhatIsAskedForAndAbsent) {
    const std::string watch =
        own.write("w.toml", "[[watchpoint]]\ncondition = \"general_overflow\"\nranks = \"0|5\"\n");
    for (const std::vector<std::string>& choice :
         std::vector<std::vector<std::string>>{{"--watch", watch},
                                               {"--recommended", "--step", "0|7"},
                                               {"--recommended", "--rank", "0|1"},
                                               {"--recommended", "--op", "product", "--op", "other"}}) {
        std::vector<std::string> arguments{"check", dump};
        arguments.insert(arguments.end(), choice.begin(), choice.end());
        const ProcessOutcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 3) << choice.back();
        EXPECT_THAT(outcome.output, HasSubstr("some of what was asked for is not in the dump")) << choice.back();
    }
    EXPECT_EQ(run({"check", dump, "--recommended", "--step", "0-1", "--op", "product"}).status, 0);
}

TEST_F(HealthyDump, OffersTheNearestNameForAGlobThatMatchesNothing) {
    const ProcessOutcome outcome = run({"check", dump, "--recommended", "--op", "*Product*"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.output, HasSubstr(R"(no operator matches "*Product*"; the nearest is "product")"));
}

TEST_F(HealthyDump, IsNotComparedIntoItsMapping) {
    const std::string mapping = own.write("names.csv", "product,product\n");
    const ProcessOutcome outcome = run({"compare", dump, dump, "--mapping", mapping, "--output", mapping});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(own.read("names.csv"), "product,product\n");
}

} // namespace
} // namespace dumpscope::test
