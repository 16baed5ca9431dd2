#include "core/base/system/process.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace dumpscope::test {
namespace {

TEST(Process, GetsItsInputArgumentsAndVariables) {
    const ProcessRequest search{.arguments = {"find", "b c"}, .input = "a\r\nab c\r\nbc\r\n"};
    EXPECT_EQ(must(runProcess(search, {})).output, "ab c\r\n");
    const ProcessRequest echo{{"cmd", "/c", "echo", "%DUMPSCOPE_OP%"}, {"DUMPSCOPE_OP=Add-op1"}, ""};
    EXPECT_EQ(must(runProcess(echo, {})).output, "Add-op1\r\n");
    EXPECT_EQ(must(runProcess({{"cmd", "/c", "exit", "3"}}, {})).status, 3);
    EXPECT_THAT(errorOf(runProcess({{"no-such-program"}}, {})), testing::HasSubstr("cannot be started"));
}

} // namespace
} // namespace dumpscope::test
