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

TEST_F(HealthyDump, IsNotComparedIntoItsMapping) {
    const std::string mapping = own.write("names.csv", "product,product\n");
    const ProcessOutcome outcome = run({"compare", dump, dump, "--mapping", mapping, "--output", mapping});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(own.read("names.csv"), "product,product\n");
}

} // namespace
} // namespace dumpscope::test
