#include "core/watch/follow.h"
#include "core/watch/settled_hits.h"
#include "core/watch/watch_file.h"
#include "tests/support/checking.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;

/// As version 1 wrote it. Every later version must read it whole.
constexpr std::string_view kVersion1 = R"(version = 1

[categories."norms"]
types = ["Parameter"]
names = ["*gamma"]
arguments = []
exclude = ["moment*"]

[[watchpoint]]
name = "梯度 \"vanishes\""
condition = "too_small"
abs_mean_lt = 1e-09
max_lt = 9007199254740993
nodes = ["Gradients/*", "a\\b"]
types = ["MatMul"]
categories = ["norms"]
io = "output"
ranks = "0-1"
graphs = "0"
steps = "0|5-8"
enabled = false

[[watchpoint]]
name = "stuck"
condition = "not_changed"
rtol = 2.0
equal_nan = true
)";

TEST(WatchFile, ReadsAndWritesVersion1Unchanged) {
    const WatchSet set = must(parseWatchFile(kVersion1));
    ASSERT_EQ(set.watchpoints.size(), 2);
    EXPECT_EQ(set.watchpoints[0].name, "梯度 \"vanishes\"");
    EXPECT_EQ(set.watchpoints[0].valueOf("max_lt"), Number(std::int64_t{9007199254740993}));
    EXPECT_FALSE(set.watchpoints[0].enabled);
    EXPECT_EQ(watchFileText(set), kVersion1);
}

TEST(WatchFile, TakesWhatPeopleType) {
    const WatchSet plain = must(parseWatchFile(
        "[[watchpoint]]\ncondition = 'max_gt'\nthreshold = 5\nnodes = ['a']\nio = 'input'\nsteps = '1|3'"));
    EXPECT_TRUE(must(parseWatchFile("\xEF\xBB\xBF# mine\r\n\r\n[Watchpoint]\r\nCondition = ' MAX_GT '\r\nTHRESHOLD = "
                                    "'5'\r\nnodes = 'a'\r\nIO = 'Input'\r\nsteps = [1, 3]\r\n")) == plain);
}

TEST(WatchFile, RefusesADeepKeyWhereverItStands) {
    std::string parts;
    std::string names;
    for (int i = 0; i < 100; ++i) {
        parts += R"(.a . "=#\"".'b')";
        names += R"("model.layers.0.*", )";
    }
    for (const std::string& text : {"a" + parts + " = 1", "'a'" + parts + " = 1", "x = {a" + parts + " = 1}"}) {
        const Result<WatchSet> set = parseWatchFile(text);
        ASSERT_FALSE(set);
        EXPECT_EQ(set.error().message.english(), "line 1: a key is nested more than 64 deep");
    }
    EXPECT_TRUE(parseWatchFile("[[watchpoint]]\ncondition = 'has_nan'\nnodes = [" + names + "]"));
}

TEST(WatchFile, NamesTheLineTheCauseAndTheNearestWord) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"condition = 'to_large'", R"(line 2: "to_large" is not a condition; did you mean "too_large"?)"},
        {"conditon = 'has_nan'", R"(line 2: "conditon" is not a key of a watchpoint; did you mean "condition"?)"},
        {"condition = 'too_small'\nabs_maen_lt = 1", R"(did you mean "abs_mean_lt"?)"},
        {"condition = 'has_nan'\nnode = ['a']",
         R"(line 3: "node" is not a key of a has_nan watchpoint (which has no parameters); did you mean "nodes"?)"},
        {"condition = 'has_nan'\nio = 'outptu'", R"(did you mean "output"?)"},
        {"condition = 'has_nan'\ncategories = ['weights']",
         R"(line 3: there is no category "weights"; did you mean "weight"?)"},
        {"condition = 'has_nan'\nsteps = '8-5'", "line 3: \"8-5\" is neither"},
        {"condition = 'max_gt'", "line 1: max_gt needs threshold"},
        {"condition = 'max_gt'\nthreshold = nan", "line 3: threshold must be a finite number"},
        {"condition = 'max_gt'\nthreshold = '1,5'", "line 3: expected a number"},
        {"condition = 'all_zero'\nzero_percentage_ge = 101", "from 0 to 100"},
        {"condition = 'range'\nrange_percentage_gt = 5", "needs range_start_inclusive or"},
        {"condition = 'range'\nrange_start_inclusive = 2\nrange_end_inclusive = 1\nmax_min_gt = 0",
         "line 4: the range ends before it starts"},
        {"name = 'a'", "has no condition"},
        {"name = 'a'\ncondition = 'has_nan'\n[[watchpoint]]\nname = 'a'\ncondition = 'has_inf'",
         "line 5: there is a watchpoint named \"a\" already"},
        {"condition = has_nan", "line 2: not valid TOML"},
        {"condition = 'has_nan'\n[[watchpoints]]", R"(did you mean "watchpoint"?)"},
    };
    for (const auto& [text, message] : mistakes) {
        EXPECT_THAT(errorOf(parseWatchFile("[[watchpoint]]\n" + text)), HasSubstr(message));
    }
    EXPECT_THAT(errorOf(parseWatchFile("version = 2\nnew_thing = 1")), HasSubstr("newer Dumpscope"));
}

TEST(Check, ReadsNothingAgainAfterAThresholdIsEdited) {
    const TempFolder folder;
    std::vector<float> values(20000, 1);
    folder.write(mindsporePath(0, "w"), floatNpy(values));
    values[0] = 3;
    folder.write(mindsporePath(1, "w"), floatNpy(values));
    const auto rules = [](std::string_view threshold) {
        return "[[watchpoint]]\ncondition = 'change_too_large'\nsteps = 1\nabs_mean_update_ratio_gt = " +
               std::string(threshold) +
               "\n[[watchpoint]]\ncondition = 'range'\nrange_start_inclusive = 2\nrange_percentage_gt = " +
               std::string(threshold);
    };
    EXPECT_THAT(outcomeText(checkDump(folder.path(), rules("1"), {.readsValues = false})),
                HasSubstr("unchecked: its values were not scanned"));
    const CheckResult first = checkDump(folder.path(), rules("1"));
    EXPECT_EQ(outcomeText(first), "pass");
    std::filesystem::remove_all(folder / "rank_0");
    EXPECT_EQ(outcomeText(must(check(first.evaluator, must(parseWatchFile(rules("0"))), {}, {}))),
              "hit abs_mean_update_ratio_gt=0.0001 | hit range_percentage_gt=0.005");
}

TEST(Check, StopsWhenCancelled) {
    const TempFolder folder;
    folder.write("a.npy", floatNpy(std::vector<float>(20000, 1)));
    const auto evaluator =
        std::make_shared<Evaluator>(must(openSource({folder.path()}, {})->read({})), std::make_shared<ValueCache>());
    const std::stop_source source;
    const Job job{source.get_token(), [&](const Progress&) { source.request_stop(); }};
    EXPECT_TRUE(check(evaluator, {{Watchpoint()}}, {}, job).error().cancelled);
    EXPECT_TRUE(evaluator->catalog()[TensorId(0)].awaitsScan());
}

TEST(Follow, WaitsForAFileThatIsStillGrowing) {
    using std::chrono::seconds;
    const TempFolder folder;
    const std::vector<Error> problems{{folder.write("a.npy", "half"), Message("cut off")}};
    ProblemQuarantine quarantine(seconds(30));
    const FollowClock::time_point start;
    EXPECT_TRUE(quarantine.settled(problems, start).empty());
    folder.write("a.npy", "half and more");
    EXPECT_TRUE(quarantine.settled(problems, start + seconds(40)).empty());
    EXPECT_TRUE(quarantine.settled(problems, start + seconds(69)).empty());
    EXPECT_EQ(quarantine.settled(problems, start + seconds(70)), problems);
}

TEST(Follow, TellsOfEachHitOnce) {
    const TempFolder folder;
    const auto reader = openSource({folder.path()}, {.willReadAgain = true, .keepsDeletedSteps = true});
    NewHits fresh;
    const auto look = [&] {
        const auto evaluator = std::make_shared<Evaluator>(must(reader->read({})), std::make_shared<ValueCache>());
        return fresh.of(must(check(evaluator, {{Watchpoint()}}, {}, {}))).size();
    };
    folder.write(mindsporePath(1, "Add-op1"), floatNpy({NAN}));
    EXPECT_EQ(look(), 1);
    EXPECT_EQ(look(), 0);
    folder.write(mindsporePath(0, "Add-op1"), floatNpy({NAN}));
    folder.write(mindsporePath(1, "Add-op2"), floatNpy({NAN}));
    EXPECT_EQ(look(), 2);
    std::filesystem::remove_all(folder / "rank_0/Net/0/0");
    EXPECT_EQ(must(reader->read({})).size(), 3);
}

} // namespace
} // namespace dumpscope::test
