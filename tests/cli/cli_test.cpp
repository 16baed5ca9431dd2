#include "core/base/text.h"
#include "tests/cli/cli_fixture.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <future>
#include <thread>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Cli : public CliFixture {
protected:
    ProcessOutcome check(std::string_view rules, const std::vector<std::string>& more = {}) const {
        std::vector<std::string> arguments{"check", dump.path(), "--watch", own.write("rules.toml", rules)};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return run(arguments);
    }

    void addOperator(const std::string& name, const std::vector<float>& values, int step = 0) {
        ++m_task;
        dump.write(cannPath(0, step, "Add", "op" + std::to_string(m_task), m_task),
                   containerFile(name, {floats(Direction::Output, values)}));
    }

    static constexpr std::string_view kNanRule = "[[watchpoint]]\nname = 'bad'\ncondition = 'has_nan'\n";
    TempFolder dump;

private:
    int m_task = 0;
};

TEST_F(Cli, StatsGivesStrictJsonWithTheFixedFields) {
    addOperator("a/\"b\"\xFF", {1, 2, 6, NAN});
    addOperator("all bad", {HUGE_VALF}, 1);
    const ProcessOutcome outcome = run({"stats", dump.path(), "--format", "json"});
    EXPECT_EQ(outcome.status, 0);
    const rapidjson::Document json = must(parseJson(outcome.output));
    const auto fields = [&](std::size_t row, std::string_view keys) {
        std::string text;
        for (const std::string_view key : split(keys, ' ')) {
            text += jsonText(jsonMember(jsonItems(jsonMember(json, "tensors"))[row], key)) + ";";
        }
        return text;
    };
    EXPECT_EQ(
        fields(0, "rank graph step op op_type io slot dtype shape layout count min max mean nan pos_inf neg_inf zeros"),
        "0;1;0;a/\"b\"\uFFFD;Add;output;0;float32;[4];ND;4;1;6;3;1;0;0;0;");
    EXPECT_NEAR(toDouble(*jsonNumber(jsonMember(jsonItems(jsonMember(json, "tensors"))[0], "std"))), std::sqrt(7.0),
                1e-12);
    EXPECT_EQ(fields(1, "min mean pos_inf"), "null;null;1;");
    EXPECT_THAT(outcome.output, HasSubstr("\"problems\":[]"));
    EXPECT_THAT(run({"stats", dump.path(), "--step", "1"}).output,
                testing::AllOf(HasSubstr("all bad"), Not(HasSubstr("a/"))));
}

TEST_F(Cli, ExitCodesTellFoundFromCleanFromUnknown) {
    const ProcessOutcome empty = check(kNanRule);
    EXPECT_EQ(empty.status, 2);
    EXPECT_THAT(empty.output, testing::AllOf(HasSubstr("Nothing was checked"), HasSubstr("Looked for")));
    addOperator("a", {1});
    EXPECT_EQ(check(kNanRule).status, 0);
    EXPECT_EQ(check("[[watchpoint]]\ncondition = 'not_changed'").status, 3);
    EXPECT_EQ(check(std::string(kNanRule) + "nodes = ['missing']").status, 3);
    dump.write(cannPath(0, 0, "Add", "cut", 50), "");
    EXPECT_EQ(check(kNanRule).status, 3);
    EXPECT_EQ(run({"stats", dump.path()}).status, 3);
    addOperator("b", {NAN});
    EXPECT_EQ(check(kNanRule).status, 1);
    for (const std::vector<std::string>& wrong : {std::vector<std::string>{"--step", "x"},
                                                  {"--format", "xml"},
                                                  {"--memory", "1k"},
                                                  {"-o", own / "no/such"},
                                                  {"-o", "/dev/full"}}) {
        EXPECT_EQ(check(kNanRule, wrong).status, 2) << wrong[1];
    }
    EXPECT_THAT(check("[[watchpoint]]\ncondition = 'nan'").errors, HasSubstr("rules.toml: line 2"));
}

TEST_F(Cli, AHealthyRunWithAMaskStopsNothing) {
    RunWriter writer;
    for (const int step : {0, 1}) {
        writer.moveTo(step);
        writer.add("Parameter-fc.weight", {out({1, 2})});
        writer.add("Fill", {out({0, -HUGE_VAL, 0, 0})});
        writer.add("Softmax", {in({0, -HUGE_VAL, 0, 0}), out({1, 0, 0.5, 0.5})});
    }
    const std::string path = writer.folder.path();
    EXPECT_EQ(run({"diagnose", path}).status, 0);
    EXPECT_EQ(run({"check", path, "--recommended"}).status, 0);
    EXPECT_EQ(run({"check", path, "--recommended", "--strict"}).status, 1);
}

TEST_F(Cli, DiagnoseAndDetailNameTheOffendingElement) {
    addOperator("a", {1, 2, HUGE_VALF, 4});
    const ProcessOutcome outcome = run({"diagnose", dump.path(), "--format", "json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output,
                testing::AllOf(HasSubstr(R"("kind":"overflow")"), HasSubstr(R"("index":2,"value":"inf")")));
    EXPECT_THAT(run({"stats", dump.path(), "--detail"}).output, HasSubstr("[2]"));
}

TEST_F(Cli, NamesStayTextInEveryFormat) {
    addOperator("=cmd|'<script>alert(1)</script>'\x1b[2J", {NAN, 1, 2});
    EXPECT_THAT(check(kNanRule).output, testing::AllOf(HasSubstr("\\u001b[2J"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(check(kNanRule, {"--format", "csv"}).output, HasSubstr("\nhit,0,0,1,'=cmd|"));
    EXPECT_EQ(check(kNanRule, {"-o", own / "report.html"}).status, 1);
    EXPECT_THAT(own.read("report.html"), testing::AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script")),
                                                        HasSubstr("<svg"), HasSubstr("1 NaN of 3")));
}

TEST_F(Cli, CsvListsWhatWasNotChecked) {
    dump.write("bad.npy", "");
    const std::string csv = check(kNanRule, {"--format", "csv"}).output;
    const std::vector<std::string_view> lines = split(trimmed(csv), '\n');
    EXPECT_THAT(lines, testing::ElementsAre("status,step,rank,graph,op,op_type,occurrence,io,slot,argument,watchpoint,"
                                            "role,values,evidence,previous_step,note,file,module",
                                            "unchecked,,,,bad,,0,output,0,,bad,,,,,its file could not be read,,",
                                            "problem,,,,,,,,,,,,,,,the file is empty," + (dump / "bad.npy") + ","));
}

TEST_F(Cli, FollowWaitsForAHalfWrittenFileAndRunsTheCommandOnce) {
    const std::string whole = containerFile("$(touch injected)", {floats(Direction::Output, {NAN, 1})});
    dump.write(cannPath(0, 4, "Add", "late", 90), whole.substr(0, whole.size() - 2));
    addOperator("first", {NAN}, 9);
    auto following = std::async([&] {
        return check(std::string(kNanRule) + "steps = '4-5'",
                     {"--follow", "--until-idle", "3", "--format", "json", "--on-hit",
                      "echo \"$DUMPSCOPE_STEP $DUMPSCOPE_OP\" >> '" + (own / "log") + "'; echo noise"});
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    dump.write(cannPath(0, 4, "Add", "late", 90), whole);
    addOperator("second", {NAN}, 5);
    const ProcessOutcome outcome = following.get();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(jsonItems(jsonMember(must(parseJson(outcome.output)), "hits")).size(), 2);
    EXPECT_THAT(outcome.errors, Not(HasSubstr("cut off")));
    EXPECT_EQ(own.read("log"), "4 $(touch injected)\n");
}

TEST_F(Cli, AReportGoesWhereALinkLeads) {
    addOperator("a", {1});
    std::filesystem::create_symlink(own.write("report.csv", "old"), own / "latest.csv");
    EXPECT_EQ(run({"stats", dump.path(), "--output", own / "latest.csv"}).status, 0);
    EXPECT_TRUE(std::filesystem::is_symlink(own / "latest.csv"));
    EXPECT_THAT(own.read("report.csv"), HasSubstr("float32"));
}

TEST_F(Cli, AllStepsStayChosenBesideOneAndSizesNeedARealUnit) {
    addOperator("a", {NAN}, 0);
    addOperator("a", {1}, 2);
    EXPECT_EQ(run({"diagnose", dump.path(), "--step", "2", "--step", "all"}).status, 1);
    EXPECT_EQ(run({"diagnose", dump.path(), "--step", "all", "--step", "2"}).status, 1);
    EXPECT_EQ(run({"bundle", dump.path(), "-o", own / "a.dscope", "--budget", "5 GiB"}).status, 0);
    EXPECT_EQ(run({"bundle", dump.path(), "-o", own / "a.dscope", "--budget", "5 grams"}).status, 2);
}

TEST_F(Cli, FollowReportsWhenInterrupted) {
    addOperator("a", {NAN});
    const ProcessOutcome outcome = check(kNanRule, {"--follow", "--on-hit", "kill -INT $PPID"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("1 hit in 1 check"));
}

TEST_F(Cli, DemoAndExportWorkTogetherAndNoCacheLeavesNothing) {
    ASSERT_EQ(run({"demo", dump.path()}).status, 0);
    EXPECT_EQ(run({"export", dump.path(), "--op", "Softmax*", "--step", "0", "--rank", "1", "--io", "output", "-o",
                   own / "out", "--no-cache"})
                  .status,
              0);
    const Catalog exported = openDump(own / "out");
    ASSERT_EQ(exported.size(), 1);
    // Each of the 24 rows of a softmax adds up to 1.
    EXPECT_NEAR(*exported[TensorId(0)].statistics().mean(), 1.0 / 24, 1e-4);
    EXPECT_FALSE(std::filesystem::exists(own / "cache"));
    EXPECT_EQ(run({"check", dump.path(), "--recommended", "--threads", "1"}).status, 1);
    EXPECT_THAT(run({"stats", dump.path(), "--as", "float16"}).errors, HasSubstr("matches no untyped entry"));
}

} // namespace
} // namespace dumpscope::test
