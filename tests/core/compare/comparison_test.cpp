#include "core/compare/comparison.h"
#include "core/compare/operator_name.h"
#include "core/report/compare_report.h"
#include "tests/support/run_writer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> scaled(double factor) {
    return {1 * factor, -2 * factor, 3 * factor, 5 * factor};
}

class Compare : public testing::Test {
protected:
    Comparison run(CompareRequest request = {}) const {
        request.subject.catalog = openDump(ours.folder.path());
        request.reference.catalog = openDump(theirs.folder.path());
        return *compareRuns(request, {});
    }

    Mapping mappingOf(std::string_view text) const { return *readMapping(files.write("names.csv", text)); }

    static std::string divergence(const Comparison& result) {
        return result.firstDivergence ? result.subject[result[result.firstDivergence->pair].subject].op() : "none";
    }

    static std::vector<std::string> outputPairs(const Comparison& result) {
        std::vector<std::string> names;
        for (const ComparedPair& pair : result.pairs) {
            if (result.subject[pair.subject].io() == Direction::Output) {
                names.push_back(result.subject[pair.subject].op() + "=" + result.reference[pair.reference].op());
            }
        }
        return names;
    }

    RunWriter ours;
    RunWriter theirs;
    TempFolder files;
};

TEST_F(Compare, PairsAcrossAnExtraCastThatShiftsAllNumbers) {
    for (const char* name : {"a/Cast-op1", "a/Mul-op2", "a/Cast-op3", "a/Exp-op4", "a/Cast-op5", "a/Mul-op6"}) {
        ours.add(name, {out(scaled(1))});
    }
    for (const char* name : {"a/Cast-op1", "a/Mul-op2", "a/Exp-op3", "a/Cast-op4", "a/Mul-op5"}) {
        theirs.add(name, {out(scaled(1))});
    }
    const Comparison result = run();
    EXPECT_THAT(outputPairs(result), ElementsAre("a/Cast-op1=a/Cast-op1", "a/Mul-op2=a/Mul-op2", "a/Exp-op4=a/Exp-op3",
                                                 "a/Cast-op5=a/Cast-op4", "a/Mul-op6=a/Mul-op5"));
    EXPECT_EQ(result.subject[result.onlyInSubject.at(0)].op(), "a/Cast-op3");
    EXPECT_TRUE(result.isComplete());
}

TEST_F(Compare, IsIncompleteWhenOneRunStoppedEarly) {
    ours.add("a/Mul-op1", {out(scaled(1))});
    theirs.add("a/Mul-op1", {out(scaled(1))});
    theirs.add("a/Exp-op2", {out(scaled(2))});
    EXPECT_FALSE(run().isComplete());
}

TEST_F(Compare, PairsAPartialDumpByItsExactNames) {
    ours.add("a/Mul-op2", {out(scaled(2))});
    for (int i = 1; i <= 3; ++i) {
        theirs.add(fmt::format("a/Mul-op{}", i), {out(scaled(i))});
    }
    EXPECT_THAT(outputPairs(run()), ElementsAre("a/Mul-op2=a/Mul-op2"));
}

TEST(OperatorName, IgnoresCountersAndFrameworks) {
    EXPECT_EQ(OperatorName("Cell.net.Dense.forward.3").stem, OperatorName("Module.net.Dense.forward.0").stem);
    EXPECT_EQ(OperatorName("Mint.add.7.forward").whole(), OperatorName("Torch.add.7.forward").whole());
    EXPECT_EQ(OperatorName("Default_a_Mul-op4").whole(), OperatorName("Default/a/Mul-op4").whole());
    EXPECT_NE(OperatorName("Torch.add.7.forward").stem, OperatorName("Torch.add.7.backward").stem);
    EXPECT_EQ(withPrefixReplaced("Cell.enc.q.forward.0", "Module.enc.", "Module.net."), "Module.net.q.forward.0");
    EXPECT_NE(OperatorName("conv_1").stem, OperatorName("conv_2").stem);
}

TEST_F(Compare, PairsAFusedOutputWithItsOriginal) {
    ours.add("conv", {in(scaled(1)), out({1, 0, 3, 5})});
    theirs.add("conv", {in(scaled(1)), out(scaled(1))});
    theirs.add("relu", {in(scaled(1)), out({1, 0, 3, 5})});
    EXPECT_EQ(divergence(run()), "conv");
    ours.folder.write("ge_proto_00001_graph_1_Build.txt", R"(graph { name: "g" op { name: "conv" type: "Conv2D"
        output_desc { attr { key: "_datadump_origin_name" value { s: "relu" } }
                      attr { key: "_datadump_origin_output_index" value { i: 0 } } } } })");
    const Comparison result = run();
    EXPECT_THAT(outputPairs(result), ElementsAre("conv=relu"));
    EXPECT_EQ(divergence(result), "none");
}

TEST_F(Compare, LetsAMappingOverrideNames) {
    for (const char* name : {"enc/q", "enc/k", "x", "y"}) {
        ours.add(name, {out(scaled(1))});
    }
    for (const char* name : {"blocks/k", "blocks/q", "x", "z"}) {
        theirs.add(name, {out(scaled(1))});
    }
    const Comparison result =
        run({.mapping = mappingOf(
                 "\xEF\xBB\xBFOur port;\r\nNPU;GPU\r\n\r\nenc/*;blocks/*\r\nx ; z\r\n;\r\ny;*\r\ntypo;x\r\n")});
    EXPECT_THAT(outputPairs(result), ElementsAre("enc/q=blocks/q", "enc/k=blocks/k", "x=z"));
    EXPECT_THAT(result.problems.at(0).message.text(), HasSubstr("no operator \"typo\""));
}

TEST_F(Compare, ReadsTheVendorsMappingAndNamesWhatIsWrongWithAnother) {
    EXPECT_THAT(mappingOf("Index,OpType,NPUDump,GroundTruth\n0,Conv,conv,\"conv,relu\"\n").entries,
                ElementsAre(Mapping::Entry{{"conv"}, {"relu"}}));
    EXPECT_EQ(mappingOf("a:output:1,b").entries.at(0).subject.port, std::pair(Direction::Output, 1U));
    EXPECT_THAT(readMapping(files.write("m.csv", "a,b\nc\n")).error().message.text(), HasSubstr("line 2"));
    EXPECT_THAT(errorOf(readMapping(files.write("m.csv", "a/*,*\n"))), HasSubstr("only a whole operator"));
}

TEST_F(Compare, DoesNotTakeAccumulatedRoundingForADivergence) {
    double error = 0;
    for (int i = 0; i < 12; ++i) {
        const double next = error + 0.001;
        ours.add(fmt::format("MatMul-op{}", i), {in(scaled((i + 1) * (1 + error))), out(scaled((i + 2) * (1 + next)))});
        theirs.add(fmt::format("MatMul-op{}", i), {in(scaled(i + 1)), out(scaled(i + 2))});
        error = next;
    }
    EXPECT_EQ(divergence(run()), "none");
    EXPECT_EQ(divergence(run({.options = {.tolerance = 0.0035}})), "MatMul-op3");
}

TEST_F(Compare, CarriesHalfPrecisionErrorIntoWiderTypes) {
    ours.add("MatMul-op1", {out({1, 2.002})});
    ours.add("Cast-op2", {floats(Direction::Output, {1, 2.01F})});
    theirs.add("MatMul-op1", {out({1, 2})});
    theirs.add("Cast-op2", {floats(Direction::Output, {1, 2})});
    EXPECT_EQ(divergence(run()), "none");
    EXPECT_EQ(divergence(run({.nodes = {"Cast*"}})), "Cast-op2");
}

TEST_F(Compare, AllowsForCancellationInASumOnly) {
    for (const char* name : {"Sub-op1", "Mul-op2"}) {
        ours.add(name, {in({100.125, 200}), in({100, 199.875}), out({0.125, name[0] == 'S' ? 0.125 : 1})});
        theirs.add(name, {in({100.0625, 200}), in({100, 199.875}), out({0.0625, 0.125})});
    }
    EXPECT_EQ(divergence(run()), "Mul-op2");
}

TEST_F(Compare, AllowsForTheFlipsOfAStepFunctionOnly) {
    // One input of 400 is rounded across zero, and its gradient is lost: an error of 5%.
    std::vector<double> input(400, 1);
    std::vector<double> gradient(400, 1);
    for (RunWriter* run : {&theirs, &ours}) {
        input[0] = run == &ours ? -0.001 : 0.001;
        gradient[0] = run == &ours ? 0 : 1;
        run->add("ReluGrad-op1", {in(input), out(gradient)});
        gradient.back() = 0.5;
        run->add("GeluGrad-op2", {in(input), out(gradient)});
        gradient.back() = 1;
    }
    EXPECT_EQ(divergence(run()), "GeluGrad-op2");
}

TEST_F(Compare, SaysThatAWeightDifferedAlready) {
    ours.add("Abs-op1", {in(scaled(1)), out({1, 2, 3, 5})});
    theirs.add("Abs-op1", {in(scaled(1)), out({1, 2, 3, 5})});
    ours.add("Mul-op2", {in({1, 2, 3, 5}), in({1.5}), out({1.5, 3, 4.5, 7.5})});
    theirs.add("Mul-op2", {in({1, 2, 3, 5}), in({1}), out({1, 2, 3, 5})});
    const Comparison result = run();
    EXPECT_EQ(divergence(result), "Mul-op2");
    EXPECT_EQ(result.comparedSources, 2U);
    EXPECT_EQ(result.differingSources, result.firstDivergence->differingInputs);
    EXPECT_EQ(result[result.contributors.at(0)].added, 0.5);
    EXPECT_THAT(detailsOf(result).at(1).second,
                HasSubstr("no compared operator made differed already. Its input 1 is 1.5 against 1"));
}

TEST_F(Compare, SetsAsideFreshBuffersAndWhatMasksAreMadeOf) {
    for (const auto& [writer, garbage, mask] : {std::tuple(&ours, 7.0, -HUGE_VAL), {&theirs, -3.0, -65504.0}}) {
        writer->add("Empty-op1", {out(scaled(garbage))});
        writer->add("Assign-op2", {in(scaled(garbage)), in(scaled(1)), out(scaled(1))});
        writer->add("Add-op3", {in(scaled(1)), in({0, mask, 0, 0}), out({1, mask, 3, 5})});
        writer->add("Softmax-op4", {in({1, mask, 3, 5}), out({0.016, 0, 0.117, 0.867})});
    }
    const Comparison result = run();
    EXPECT_EQ(divergence(result), "none");
    EXPECT_EQ(result.count(Agreement::SetAside), 2U);
    EXPECT_EQ(headlineOf(result), "No divergence was found, but 2 tensors differ that may be unwritten memory");
}

TEST_F(Compare, ABufferDiffersOnceACalculationThatReadsItDoes) {
    for (const auto& [writer, garbage] : {std::pair(&ours, 7.0), {&theirs, -3.0}}) {
        writer->add("Empty-op1", {out(scaled(garbage))});
        writer->add("Neg-op2", {in(scaled(garbage)), out(scaled(-garbage))});
    }
    const Comparison result = run();
    EXPECT_EQ(divergence(result), "Neg-op2");
    EXPECT_EQ(result.firstDivergence->differingInputs.size(), 1U);
}

TEST_F(Compare, LetsLaterResultsDecideAboutAnOutputThatMayBeUnwritten) {
    for (const auto& [writer, reserve] : {std::pair(&ours, 7.0), {&theirs, -3.0}}) {
        writer->add("BatchNorm-op1", {in({1, 3}), out({-1, 1}), out({2}), out({1}), out({reserve})});
    }
    EXPECT_EQ(run().pairs.at(4).agreement, Agreement::Unchecked);
    EXPECT_FALSE(run().isComplete());

    for (RunWriter* writer : {&ours, &theirs}) {
        writer->add("Relu-op2", {in({-1, 1}), out({0, 1})});
    }
    EXPECT_EQ(run().pairs.at(4).agreement, Agreement::SetAside);

    for (const auto& [writer, reserve] : {std::pair(&ours, 7.0), {&theirs, -3.0}}) {
        writer->add("Neg-op3", {in({reserve}), out({-reserve})});
    }
    EXPECT_EQ(divergence(run()), "BatchNorm-op1");
}

TEST_F(Compare, HoldsStepsOrRanksOfOneRunAgainstEachOther) {
    for (int rank = 0; rank < 3; ++rank) {
        ours.moveTo(0, rank);
        ours.add("Mul-op1", {out(scaled(rank == 2 ? 2 : 1))});
    }
    const Catalog catalog = openDump(ours.folder.path());
    const Comparison result = *compareRuns({{catalog}, {catalog, {}, NumberSet::only(0)}}, {});
    EXPECT_EQ(result.pairs.size(), 2U);
    EXPECT_EQ(headlineOf(result), "First divergence in Mul-op1 (step 0, rank 2)");
    EXPECT_THAT(headlineOf(*compareRuns({{catalog}, {catalog}}, {})), HasSubstr("compared with itself"));
    EXPECT_THAT(compareRuns({{catalog}, {catalog, NumberSet::only(4)}}, {}).error().message.text(),
                HasSubstr("lacks the chosen"));
}

TEST_F(Compare, JudgesRecordedStatisticsAgainstValuesByTheirStatistics) {
    theirs.folder.write("dump.json", R"({"data": {
        "x": {"output": [{"type": "torch.Tensor", "dtype": "torch.float16", "shape": [2], "Max": 4, "Min": 3, "Mean": 3.5, "Norm": 5}]},
        "y": {"output": [{"type": "torch.Tensor", "dtype": "torch.float16", "shape": [2], "Max": 8, "Min": 6, "Mean": 7, "Norm": 10}]}}})");
    ours.add("x", {out({3, 4})});
    ours.add("y", {out({3, 4})});
    const Comparison result = run();
    EXPECT_EQ(divergence(result), "y");
    EXPECT_EQ(result.comparedByStatistics, 2U);
    EXPECT_NEAR(result.pairs.at(1).metrics.error, 0.5, 1e-6);
}

TEST_F(Compare, NeverCallsAPairEqualThatItCouldNotRead) {
    ours.add("x", {out(scaled(1))});
    theirs.add("x", {out(scaled(1))});
    const CompareRequest request{{openDump(ours.folder.path())}, {openDump(theirs.folder.path())}};
    std::filesystem::remove(request.reference.catalog[TensorId(0)].path());
    const Comparison result = *compareRuns(request, {});
    EXPECT_EQ(result.pairs.at(0).agreement, Agreement::Unchecked);
    EXPECT_EQ(result.problems.size(), 1U);
}

} // namespace
} // namespace dumpscope::test
