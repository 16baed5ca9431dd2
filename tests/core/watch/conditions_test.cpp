#include "core/report/watch_text.h"
#include "tests/support/checking.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string watch(std::string_view condition, std::string_view keys = "") {
    std::string lines(keys);
    std::ranges::replace(lines, ';', '\n');
    return fmt::format("[[watchpoint]]\ncondition = \"{}\"\n{}\n", condition, lines);
}

class Watch : public testing::Test {
protected:
    void setStep(int step, const std::string& npy) const { folder.write(mindsporePath(step, "Add-op1"), npy); }
    void setValues(const std::vector<float>& values) const { setStep(1, floatNpy(values)); }
    void setChange(const std::vector<float>& previous, const std::vector<float>& current) const {
        setStep(0, floatNpy(previous));
        setValues(current);
    }
    void setHistory(std::string_view steps) const {
        folder.write("rank_0/execution_order/ms_global_execution_order_graph_0.csv", steps);
    }

    CheckResult result(std::string_view condition, std::string_view keys = "") const {
        return checkDump(folder.path(), watch(condition, keys));
    }
    std::string outcome(std::string_view condition, std::string_view keys = "") const {
        return outcomeText(result(condition, keys));
    }
    std::string inStep1(std::string_view condition, const std::string& keys = "") const {
        return outcome(condition, keys + ";steps = 1");
    }

    TempFolder folder;
};

TEST_F(Watch, NonFiniteConditions) {
    setValues({1, NAN, NAN, -HUGE_VALF});
    EXPECT_EQ(outcome("has_nan"), "hit nan=2");
    EXPECT_EQ(outcome("has_inf"), "hit inf=1");
    EXPECT_EQ(outcome("general_overflow"), "hit non_finite=3");
    setValues({1, HUGE_VALF});
    EXPECT_EQ(outcome("has_nan"), "pass");
    setValues({1});
    EXPECT_EQ(outcome("has_inf") + outcome("general_overflow"), "passpass");
}

// For -3, 0, 1, 6: mean 1, mean magnitude 2.5, sample variance (16 + 1 + 0 + 25) / 3 = 14.
TEST_F(Watch, ThresholdConditionsAreStrict) {
    setValues({-3, 0, 1, 6});
    for (const auto& [statistic, value] :
         {std::pair("max", 6.0), {"min", -3.0}, {"max_min", 9.0}, {"mean", 1.0}, {"sd", std::sqrt(14.0)}}) {
        const auto at = [&](std::string_view suffix, double threshold) {
            return outcome(fmt::format("{}_{}", statistic, suffix), fmt::format("threshold = {}", threshold));
        };
        const std::string hit = fmt::format("hit threshold={:.6g}", value);
        EXPECT_EQ(at("gt", value - 0.01), hit);
        EXPECT_EQ(at("lt", value + 0.01), hit);
        EXPECT_EQ(at("gt", value + 1e-9) + at("lt", value - 1e-9), "passpass") << statistic;
    }
    EXPECT_EQ(outcome("max_gt", "threshold = 6") + outcome("max_lt", "threshold = 6"), "passpass");
}

TEST_F(Watch, CompoundConditionsHitOnAnyParameterAndMeasureAll) {
    setValues({-3, 0, 1, 6});
    EXPECT_EQ(outcome("too_large", "abs_mean_gt = 2; max_gt = 7; min_gt = 0; mean_gt = 5"),
              "hit abs_mean_gt=2.5 max_gt=6 min_gt=-3 mean_gt=1");
    EXPECT_EQ(outcome("too_large", "abs_mean_gt = 2.5; max_gt = 6"), "pass");
    EXPECT_EQ(outcome("too_small", "abs_mean_lt = 1; max_lt = 0; min_lt = -2; mean_lt = 0"),
              "hit abs_mean_lt=2.5 max_lt=6 min_lt=-3 mean_lt=1");
    EXPECT_EQ(outcome("too_small", "abs_mean_lt = 2.5"), "pass");
    EXPECT_EQ(outcome("all_zero", "zero_percentage_ge = 25"), "hit zero_percentage_ge=25");
    EXPECT_EQ(outcome("all_zero"), "pass");
    EXPECT_EQ(outcome("init", "min_lt = 0"), "hit min_lt=-3");
    setValues({0, -0.0F});
    EXPECT_EQ(outcome("all_zero"), "hit zero_percentage_ge=100");
}

TEST_F(Watch, RangeIncludesItsBounds) {
    setValues({-3, 0, 1, 6});
    EXPECT_EQ(outcome("range", "range_start_inclusive = 0; range_end_inclusive = 1; range_percentage_gt = 49"),
              "hit range_percentage_gt=50");
    EXPECT_EQ(outcome("range", "range_start_inclusive = 0; range_percentage_lt = 80; max_min_gt = 100"),
              "hit range_percentage_lt=75 max_min_gt=9");
    EXPECT_EQ(outcome("range", "range_end_inclusive = 6; range_percentage_lt = 100"), "pass");
    EXPECT_EQ(outcome("range", "max_min_lt = 10"), "hit max_min_lt=9");
}

TEST_F(Watch, ChangeIsARatioOfMeans) {
    setChange({1, -3}, {2, -3});
    EXPECT_EQ(inStep1("change_too_large", "abs_mean_update_ratio_gt = 0.2"), "hit abs_mean_update_ratio_gt=0.25");
    EXPECT_EQ(inStep1("change_too_small", "abs_mean_update_ratio_lt = 0.3"), "hit abs_mean_update_ratio_lt=0.25");
    EXPECT_EQ(inStep1("change_too_small", "abs_mean_update_ratio_lt = 0.2"), "pass");
    EXPECT_EQ(inStep1("not_changed"), "pass");
    EXPECT_EQ(inStep1("not_changed", "rtol = 0.5; atol = 0.5"), "hit unchanged=1");
    EXPECT_EQ(outcome("not_changed", "steps = 0"), "unchecked: there is no previous step");
}

TEST_F(Watch, ChangeSpansManyStepsAndForms) {
    for (int step = 0; step < 40; ++step) {
        setStep(step, floatNpy(std::vector<float>(9000, step == 25 ? 2 : 1)));
    }
    setStep(40, npyFile("<f2", "(9000,)", halves(std::vector<double>(9000, 4))));
    EXPECT_EQ(outcome("change_too_large", "abs_mean_update_ratio_gt = 0; steps = \"1-40\""),
              "hit abs_mean_update_ratio_gt=1 | hit abs_mean_update_ratio_gt=0.5 | hit abs_mean_update_ratio_gt=3");
}

TEST_F(Watch, ComplexChangeIsNotOnlyOfMagnitudeAndIntegersDoNotSaturate) {
    setStep(0, npyFile("<c8", "(1,)", bytesOf<float>({3, 4})));
    setStep(1, npyFile("<c8", "(1,)", bytesOf<float>({-3, -4})));
    EXPECT_EQ(inStep1("not_changed") + inStep1("change_too_large", "abs_mean_update_ratio_gt = 1"),
              "passhit abs_mean_update_ratio_gt=2");
    setStep(1, npyFile("|u1", "(1,)", "\xFF"));
    EXPECT_EQ(inStep1("saturation"), "pass");
}

TEST_F(Watch, ConditionsOnTheLimitsOfTheType) {
    setStep(0, npyFile("<f2", "(4,)", halves({0, 3, 0, 4})));
    setStep(1, npyFile("<f2", "(4,)", halves({-65504, 1e-6, 2e-6, 0})));
    EXPECT_EQ(outcome("abs_max_gt", "threshold = 5"), "hit threshold=65504");
    EXPECT_EQ(outcome("saturation"), "hit saturated_percentage_gt=25");
    EXPECT_EQ(outcome("subnormal", "subnormal_percentage_gt = 10"), "hit subnormal_percentage_gt=50");
    EXPECT_EQ(outcome("low_headroom", "headroom_bits_lt = 14"),
              "hit headroom_bits_lt=13.9993 | hit headroom_bits_lt=0");
    EXPECT_EQ(inStep1("norm_growth"), "hit norm_ratio_gt=13100.8");
}

std::string overflowRecord(std::uint64_t stream, std::uint64_t task) {
    std::vector<std::uint64_t> words(256);
    words[33] = stream;
    words[34] = task;
    words[130] = 0x20;
    return containerFile("", {{Direction::Output, {.type = ElementType::UInt8, .shape = Shape{2048}}, bytesOf(words)}});
}

TEST_F(Watch, DeviceOverflowGoesByTheIdsInsideTheRecord) {
    const auto container = [](std::string_view name) { return containerFile(name, {floats(Direction::Output, {1})}); };
    folder.write("Mul.twice.5.7.1767225600000100", container("twice"));
    folder.write("Data.feed.5.7.1767225600000250", container("feed"));
    folder.write("Mul.twice.5.7.1767225600000200", container("twice"));
    folder.write("Add.other.9.7.1767225600000280", container("other"));
    EXPECT_THAT(outcome("is_overflow"), StartsWith("unchecked: the run has no overflow records"));

    folder.write("Opdebug.Node_OpDebug.9.7.1767225600000300", overflowRecord(7, 5));
    folder.write("Opdebug.Node_OpDebug.77.7.1767225600000400", overflowRecord(7, 77));
    const CheckResult checked = result("is_overflow");
    ASSERT_EQ(outcomeText(checked), "hit overflow=1 | hit overflow=1");
    EXPECT_EQ(checked.tensorOf(checked.hits[0]).execution().time, 1767225600000200);
    EXPECT_THAT(evidenceOf(checked, checked.hits[0]),
                testing::AllOf(HasSubstr("AI Core"), HasSubstr("floating-point")));
    EXPECT_EQ(checked.tensorOf(checked.hits[1]).op(), "task 77 of stream 7");
}

TEST_F(Watch, StatisticsAreCheckedAsFarAsTheyGo) {
    const auto record = [&](std::string_view statistics) {
        folder.write(
            "dump.json",
            fmt::format(
                R"({{"data":{{"T.a.0.forward":{{"output":[{{"type":"torch.Tensor","dtype":"torch.float16","shape":[100],{}}}]}}}}}})",
                statistics));
    };
    record(R"("Max":2,"Min":-1,"Mean":0.5,"Norm":10)");
    EXPECT_EQ(outcome("general_overflow") + outcome("all_zero") + outcome("saturation") +
                  outcome("too_small", "abs_mean_lt = 1e-9"),
              "passpasspasspass");
    EXPECT_EQ(outcome("max_gt", "threshold = 1"), "hit threshold=2");
    EXPECT_EQ(outcome("too_small", "abs_mean_lt = 1.5"), "hit abs_mean_lt=?");
    EXPECT_THAT(outcome("too_small", "abs_mean_lt = 0.7"), StartsWith("unchecked: only statistics"));
    EXPECT_THAT(outcome("range", "range_start_inclusive = 0; range_percentage_gt = 50"),
                StartsWith("unchecked: only statistics"));
    record(R"("Max":NaN,"Min":NaN)");
    EXPECT_EQ(outcome("has_nan"), "hit nan=?");
    EXPECT_THAT(outcome("has_inf"), StartsWith("unchecked: NaN recorded"));
    record(R"("Max":65504,"Min":0,"Norm":Infinity)");
    EXPECT_EQ(outcome("has_inf") + outcome("saturation"), "passhit saturated_percentage_gt=?");
    record(R"("Max":null)");
    EXPECT_EQ(outcome("has_nan"), "unchecked: its values were not dumped");
}

TEST_F(Watch, SelectsByNameScopeGlobTypeAndCategory) {
    int task = 0;
    for (const auto& [type, name] : {std::pair("ReLU", "Default/a-Net/ReLU-op1"),
                                     {"Mul", "Default/a-Net2/Mul-op2"},
                                     {"ReLU", "Gradients/Default/ReLU-op3"},
                                     {"Add", "Default_a-Net_Add-op4"}}) {
        folder.write(cannPath(0, 0, type, name, ++task), containerFile(name, {floats(Direction::Output, {NAN})}));
    }
    const auto selected = [&](std::string_view keys) {
        const CheckResult checked = result("has_nan", keys);
        std::string digits;
        for (const Outcome& hit : checked.hits) {
            digits += checked.tensorOf(hit).op().back();
        }
        return digits + (allProblems(checked).empty() ? "" : " " + allProblems(checked)[0].message.text());
    };
    EXPECT_EQ(selected("nodes = ['Default/a-Net']"), "14");
    EXPECT_EQ(selected("nodes = ['kernel_graph_0/Default/a-Net/Add-op4', 'Mul-op2']"), "24");
    EXPECT_EQ(selected("nodes = 'Gradients/*'"), "3");
    EXPECT_EQ(selected("types = ['relu']"), "13");
    EXPECT_EQ(selected("categories = ['activation']"), "1");
    EXPECT_EQ(selected("categories = ['gradient']; ranks = [0]; graphs = [1]; steps = '0|5-8'"), "3");
    EXPECT_EQ(selected("nodes = ['Mul-op2', 'RelU-op1']"),
              R"(2 watchpoint "has_nan": no operator matches "RelU-op1"; the nearest is "ReLU-op1")");
    EXPECT_THAT(selected("ranks = [4]"), HasSubstr("no tensor is among the inputs and outputs, rank 4"));
}

TEST_F(Watch, SaysWhichOfTheChosenRanksAndStepsAreAbsent) {
    for (const int step : {0, 10}) {
        folder.write(cannPath(1, step, "Add", "a", 1), containerFile("a", {floats(Direction::Output, {1})}));
    }
    EXPECT_THAT(remarksOf(result("has_nan", "ranks = [1]; steps = '0-20'")), testing::IsEmpty());
    EXPECT_THAT(remarksOf(result("has_nan", "ranks = '0-3'; steps = '0|5-8|10-12'")),
                testing::ElementsAre(HasSubstr("ranks 0, 2-3; steps 5-8 of")));
}

// Each of the rest is a case that MindSpore's own engine gets wrong.

TEST_F(Watch, MeanCoversAllOfALargeTensor) {
    std::vector<float> ramp(20000);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    setValues(ramp);
    EXPECT_EQ(outcome("mean_gt", "threshold = 5000"), "hit threshold=9999.5");
}

TEST_F(Watch, EpsilonIsHonoured) {
    setChange({0, 0}, {1, 1});
    EXPECT_EQ(inStep1("change_too_large", "abs_mean_update_ratio_gt = 0; epsilon = 1"),
              "hit abs_mean_update_ratio_gt=1");
    EXPECT_EQ(inStep1("change_too_large", "abs_mean_update_ratio_gt = 0"), "hit abs_mean_update_ratio_gt=1e+09");
}

TEST_F(Watch, EqualNanIsHonoured) {
    setChange({NAN, 1}, {NAN, 1});
    EXPECT_EQ(inStep1("not_changed", "equal_nan = true"), "hit unchanged=1");
    EXPECT_THAT(inStep1("not_changed"), StartsWith("unchecked: 1 NaN of 2"));
}

TEST_F(Watch, InfInThePreviousValueIsNotCloseToEverything) {
    setChange({HUGE_VALF, 2}, {1, 2});
    EXPECT_THAT(inStep1("not_changed"), StartsWith("unchecked: the previous value has NaN or Inf"));
}

TEST_F(Watch, ABadOrReshapedPreviousValueHasItsOwnReason) {
    setChange({NAN, 2}, {1, 2});
    EXPECT_THAT(inStep1("change_too_large", "abs_mean_update_ratio_gt = 1"),
                StartsWith("unchecked: the previous value has NaN or Inf"));
    setStep(0, npyFile("<f4", "(2, 1)", bytesOf<float>({1, 2})));
    EXPECT_THAT(inStep1("not_changed"), StartsWith("unchecked: the previous value has another shape, 2×1"));
}

TEST_F(Watch, OneInfDoesNotStopThresholds) {
    setValues({1, HUGE_VALF});
    const CheckResult checked = result("max_gt", "threshold = 0");
    ASSERT_EQ(outcomeText(checked), "hit threshold=1");
    EXPECT_EQ(noteOn(checked, checked.hits[0]), "the tensor also has 1 +Inf of 2");
    EXPECT_EQ(outcome("max_gt", "threshold = 5"), "unchecked: 1 +Inf of 2; the finite elements do not hit");
}

TEST_F(Watch, ParametersGoByName) {
    setValues({4, 6});
    EXPECT_EQ(outcome("too_large", "mean_gt = 4.5"), "hit mean_gt=5");
    EXPECT_THROW(outcome("too_large", "median_gt = 4.5"), std::runtime_error);
}

TEST_F(Watch, MagnitudeCatchesLargeNegativeValuesAndContradictionsAreRefused) {
    setValues({-1e30F, 1});
    EXPECT_EQ(outcome("too_large", "max_gt = 10; abs_max_gt = 10"), "hit max_gt=1 abs_max_gt=1e+30");
    EXPECT_THROW(outcome("max_gt", "min_lt = 0"), std::runtime_error);
}

TEST_F(Watch, WithoutHistoryThePreviousDumpedStepIsUsedAndNamed) {
    setStep(2, floatNpy({1}));
    setStep(7, floatNpy({3}));
    EXPECT_EQ(outcome("has_nan"), "pass");
    const CheckResult checked = result("change_too_large", "abs_mean_update_ratio_gt = 1");
    EXPECT_EQ(noteOn(checked, checked.hits.at(0)), "compared with step 2, the previous one that was dumped");
}

TEST_F(Watch, EachRepeatedExecutionIsCheckedOnce) {
    folder.write(mindsporePath(0, "Add-op1", "output.0", 1), floatNpy({5}));
    folder.write(mindsporePath(0, "Add-op1", "output.0", 2), floatNpy({6}));
    EXPECT_EQ(outcome("max_gt", "threshold = 0"), "hit threshold=5 | hit threshold=6");
}

TEST_F(Watch, DirectionIsMatched) {
    folder.write(mindsporePath(0, "Add-op1", "input.0"), floatNpy({5}));
    folder.write(mindsporePath(0, "Add-op1", "output.0"), floatNpy({6}));
    EXPECT_EQ(outcome("max_gt", "threshold = 0; io = 'input'"), "hit threshold=5");
    EXPECT_EQ(outcome("max_gt", "threshold = 0; io = 'output'"), "hit threshold=6");
}

TEST_F(Watch, WildcardsReachEveryRankAndGraph) {
    for (const char* path : {"rank_0/Net/0/0", "rank_0/Net/1/0", "rank_1/Net/0/0"}) {
        folder.write(fmt::format("{}/Add.a.1.2.1767225600000000", path),
                     containerFile("a", {floats(Direction::Output, {NAN})}));
    }
    EXPECT_EQ(result("has_nan", "nodes = ['*']; ranks = '*'; graphs = ['*']").hits.size(), 3);
    EXPECT_EQ(result("has_nan", "ranks = [0, 1]; graphs = [0, 1]").hits.size(), 3);
}

TEST_F(Watch, InitUsesTheFirstDumpedStepAndSaysSo) {
    setStep(3, floatNpy({0}));
    setStep(4, floatNpy({0}));
    const CheckResult checked = result("init", "zero_percentage_ge = 100");
    ASSERT_EQ(checked.hits.size(), 1);
    EXPECT_EQ(checked.tensorOf(checked.hits[0]).place().step, 3);
    EXPECT_THAT(noteOn(checked, checked.hits[0]), HasSubstr("first dumped step"));
    EXPECT_EQ(checked.tallies[0].selected, 1);
    EXPECT_EQ(result("init", "zero_percentage_ge = 100\nsteps = \"4\"").tallies[0].selected, 0);
}

TEST_F(Watch, EqualLastPartsInDifferentScopesDoNotCollide) {
    folder.write(cannPath(0, 0, "Add", "a/Add-op1", 1), containerFile("a/Add-op1", {floats(Direction::Output, {1})}));
    folder.write(cannPath(0, 0, "Add", "b/Add-op1", 2), containerFile("b/Add-op1", {floats(Direction::Output, {2})}));
    EXPECT_EQ(outcome("max_gt", "threshold = 0; nodes = ['b/Add-op1']"), "hit threshold=2");
}

TEST_F(Watch, TimestampsAreComparedAsNumbers) {
    folder.write(mindsporePath(0, "Add-op1", "output.0", 10), floatNpy({10}));
    folder.write(mindsporePath(0, "Add-op2", "output.0", 9), floatNpy({9}));
    EXPECT_EQ(outcome("max_gt", "threshold = 0"), "hit threshold=9 | hit threshold=10");
}

TEST_F(Watch, LargeIntegersAreExact) {
    setStep(0, npyFile("<i8", "(1,)", bytesOf<std::int64_t>({9007199254740993})));
    EXPECT_EQ(outcome("max_gt", "threshold = 9007199254740992"), "hit threshold=9007199254740993");
    EXPECT_EQ(outcome("max_gt", "threshold = 9007199254740993"), "pass");
}

TEST_F(Watch, ByteOrderIsRespectedAndACutOffFileIsUnchecked) {
    setStep(0, npyFile(">f4", "(1,)", std::string("\x40\x40\x00\x00", 4), false, 2));
    setStep(1, npyFile("<f4", "(2,)", "cut"));
    EXPECT_EQ(outcome("max_gt", "threshold = 0"), "hit threshold=3 | unchecked: its file could not be read");
}

TEST_F(Watch, ChangeStreamsTensorsLargerThanABlock) {
    std::vector<float> values(2'500'000, 1);
    setStep(0, floatNpy(values));
    values.back() = 26;
    setValues(values);
    EXPECT_EQ(inStep1("change_too_large", "abs_mean_update_ratio_gt = 0"), "hit abs_mean_update_ratio_gt=1e-05");
    EXPECT_EQ(inStep1("not_changed"), "pass");
}

TEST_F(Watch, NothingFiniteMeansNoValue) {
    setValues({NAN});
    EXPECT_EQ(outcome("max_lt", "threshold = 0"), "unchecked: no element is finite: 1 NaN of 1");
}

TEST_F(Watch, TheHistoryDecidesThePreviousStep) {
    setStep(0, floatNpy({1}));
    setStep(1, floatNpy({100}));
    setStep(2, floatNpy({3}));
    setStep(5, floatNpy({3}));
    setHistory("0\r\n2\r\n4\r\n5\r\n");
    const CheckResult checked = result("change_too_large", "abs_mean_update_ratio_gt = 0; steps = '2-5'");
    EXPECT_EQ(outcomeText(checked),
              "hit abs_mean_update_ratio_gt=2 | unchecked: no previous value: what was opened lacks it "
              "in step 4, the previous one in the graph history");
    EXPECT_EQ(noteOn(checked, checked.hits.at(0)), "compared with step 0, the previous one in the graph history");
}

TEST(RoundedFigures, OfZeroDoNotProveThatAllIsZero) {
    Pools pools;
    Chunk chunk;
    chunk.executions.edit().emplace_back();
    chunk.tensors.edit().push_back({.content = Content::Statistics});
    chunk.forms.edit().push_back(pools.formOf({.type = ElementType::Float32, .shape = Shape{4}}));
    chunk.setStatistics({Statistics(RecordedStatistics{.min = 0.0, .max = 0.0, .rounding = 5e-7})});
    const TensorView tensor(pools, chunk, 0, TensorId(0), Moment::now());
    EXPECT_EQ(readStatistic(tensor, Quantity::ZeroPercentage, {}).passes(Relation::AtLeast, 100.0), std::nullopt);
    EXPECT_EQ(readStatistic(tensor, Quantity::Max, {}).passes(Relation::Below, 1e-9), std::nullopt);
    EXPECT_EQ(readStatistic(tensor, Quantity::Max, {}).passes(Relation::Below, 1e-3), true);
}

TEST_F(Watch, WeightsIncludeNormalisationAndCanBeRedefined) {
    int time = 0;
    for (const char* name : {"fc.weight", "norm.gamma", "moments.fc.weight", "rope.table"}) {
        ++time;
        folder.write(mindsporePath(0, name, "output.0", time), floatNpy({static_cast<float>(time)}));
    }
    EXPECT_EQ(outcome("max_gt", "threshold = 0; categories = ['weight']"), "hit threshold=1 | hit threshold=2");
    EXPECT_EQ(outcome("max_gt", "threshold = 0; categories = ['weight'];[categories.weight];names = ['*.table']"),
              "hit threshold=4");
}

} // namespace
} // namespace dumpscope::test
