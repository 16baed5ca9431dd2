#include "core/compare/comparison.h"
#include "core/compare/divergence.h"
#include "core/report/compare_text.h"
#include "tests/support/array_calls.h"
#include "tests/support/run_writer.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;
using Values = std::vector<double>;

Values normal(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> draw;
    Values values(count);
    std::ranges::generate(values, [&] { return draw(random); });
    return values;
}

/// With this relative error, at random.
Values noisy(Values values, double error, unsigned seed) {
    const Values noise = normal(values.size(), seed);
    std::ranges::transform(values, noise, values.begin(), [&](double x, double n) { return x * (1 + error * n); });
    return values;
}

Values mapped(Values values, const std::function<double(double)>& function) {
    std::ranges::transform(values, values.begin(), function);
    return values;
}

Values times(const Values& values, double factor) {
    return mapped(values, [&](double x) { return x * factor; });
}

/// A tensor as msprobe records it.
std::string statisticsEntry(double max, double min, double mean, double norm, std::string_view more = "",
                            std::string_view type = "float32", std::string_view shape = "[64, 64]") {
    return fmt::format(R"({{"type": "torch.Tensor", "dtype": "torch.{}", "shape": {}, "Max": {}, "Min": {}, )"
                       R"("Mean": {}, "Norm": {}{}}})",
                       type, shape, max, min, mean, norm, more);
}

/// One that is told from others by its size.
std::string sized(double size, std::string_view type = "float32") {
    return statisticsEntry(4 * size, -4 * size, 0, 64 * size, "", type);
}

std::string call(std::string_view name, std::string_view inputs, std::string_view outputs) {
    return fmt::format(R"("{}": {{"{}": [{}], "output": [{}]}})", name,
                       name.ends_with("backward") ? "input" : "input_args", inputs, outputs);
}

class Verdict : public testing::Test {
protected:
    static void record(RunWriter& run, const std::vector<std::string>& calls) {
        run.folder.write(
            "step0/rank0/dump.json",
            fmt::format(R"({{"task": "statistics", "level": "L1", "framework": "pytorch", "data": {{{}}}}})",
                        fmt::join(calls, ",")));
    }

    /// The operator of the first divergence.
    std::string compare() {
        result = must(compareRuns({{openDump(ours.folder.path())}, {openDump(theirs.folder.path())}}, {}));
        return result.firstDivergence ? result.subject[result[result.firstDivergence->pair].subject].op() : "none";
    }

    std::string explanation() const { return explanationOf(result, result.firstDivergence.value()); }

    RunWriter ours;
    RunWriter theirs;
    Comparison result;
    const Values x = normal(1024, 1);
    const Values y = normal(1024, 2);
};

TEST_F(Verdict, DoesNotTakeAModuleForTheParentOfOneWhoseNameBeginsAlike) {
    RunWriter run;
    record(run, {call("Module.block.attn_norm.LayerNorm.forward.0", "", sized(1)),
                 call("Module.block.attn.Attention.forward.0", "", sized(2)),
                 call("Module.block.Block.forward.0", "", sized(3))});
    const Catalog catalog = openDump(run.folder.path());
    EXPECT_FALSE(wraps(catalog[TensorId(1)], catalog[TensorId(0)]));
    EXPECT_TRUE(wraps(catalog[TensorId(2)], catalog[TensorId(1)]));
}

TEST_F(Verdict, HoldsAnOutputAgainstItsOwnInputs) {
    ours.add("Custom-op1", {in(noisy(x, 0.005, 3)), out(noisy(y, 0.008, 4))});
    theirs.add("Custom-op1", {in(x), out(y)});
    EXPECT_EQ(compare(), "none");
    // The first input stands for a cast that was not dumped. Its error is not the operator's.
    EXPECT_NEAR(result[result.contributors.at(0)].added, 0.003, 0.001);

    ours.add("Custom-op2", {in(times(x, 2)), out(times(y, 2 * 1.004))});
    theirs.add("Custom-op2", {in(times(x, 2)), out(times(y, 2))});
    EXPECT_EQ(compare(), "Custom-op2");
    EXPECT_THAT(explanation(), HasSubstr("too large"));
}

TEST_F(Verdict, CallsAResultNearTheLimitMarginal) {
    ours.add("Custom-op1", {in(noisy(x, 0.002, 3)), out(noisy(y, 0.0072, 4))});
    theirs.add("Custom-op1", {in(x), out(y)});
    compare();
    EXPECT_THAT(headlineOf(result), HasSubstr("marginal"));
}

TEST_F(Verdict, FindsAWrongColumnBelowTheErrorOfTheWhole) {
    const Values input = normal(65536, 5);
    const Values right = normal(65536, 6);
    Values wrong = noisy(right, 0.008, 7);
    for (std::size_t row = 0; row < 8; ++row) {
        wrong[row * 8192 + 8191] += 1.5;
    }
    ours.add("Custom-op1", {in(noisy(input, 0.008, 8)), out(wrong, {8, 8192})});
    theirs.add("Custom-op1", {in(input), out(right, {8, 8192})});
    EXPECT_EQ(compare(), "Custom-op1");
    EXPECT_TRUE(result[result.firstDivergence->pair].isLocal);
    EXPECT_THAT(explanation(), HasSubstr("8 elements, all within [:, 8191]"));
}

TEST_F(Verdict, SaysWhichSideIsWrong) {
    const Values input = mapped(x, [](double v) { return std::round(v * 64) / 64; });
    const Values right = mapped(input, [](double v) { return std::tanh(v); });
    ours.add("Tanh-op1", {in(input), out(right)});
    theirs.add("Tanh-op1", {in(input), out(times(right, 1.01))});
    EXPECT_EQ(compare(), "Tanh-op1");
    EXPECT_EQ(result.firstDivergence->wrongSide, WrongSide::Reference);
}

TEST_F(Verdict, NamesTheSideThatMultipliesFloat32WithFewerDigits) {
    std::mt19937 random(5);
    const arrays::Array left = arrays::normal(random, {16, 32});
    const arrays::Array right = arrays::normal(random, {32, 16});
    const auto productWith = [&](arrays::Dump& dump, std::uint32_t keptBits) {
        const auto cut = [&](double value) {
            return double{std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) & keptBits)};
        };
        const arrays::Array product = arrays::tabulated({16, 16}, ElementType::Float32, [&](std::int64_t at) {
            double sum = 0;
            for (int k = 0; k < 32; ++k) {
                sum += cut(left[at / 16 * 32 + k]) * cut(right[k * 16 + at % 16]);
            }
            return sum;
        });
        dump.forward("Torch.matmul", {dump(left), dump(right)}, {}, {dump(product)});
        return dump.open();
    };
    arrays::Dump run;
    arrays::Dump reference;
    result = must(compareRuns({{productWith(run, ~0x1FFFU)}, {productWith(reference, ~0U)}}, {}));
    EXPECT_THAT(explanation(), HasSubstr("only the run rounds its float32 inputs"));
}

TEST_F(Verdict, FindsADoubledGradientBesideNoisyStatistics) {
    const auto write = [](RunWriter& run, double mean, double gain) {
        const std::string scores = statisticsEntry(3.4, -3.4, mean, 30, "", "bfloat16", "[8, 144]");
        const std::string weights = statisticsEntry(1, 0, 0.0833, 5.86, "", "float32", "[8, 144]");
        record(run, {call("Functional.softmax.0.forward", scores, weights),
                     call("Functional.softmax.0.backward",
                          statisticsEntry(0.18, -0.24, mean, 1.6, "", "bfloat16", "[8, 144]"),
                          statisticsEntry(0.036 * gain, -0.034 * gain, 0, 0.165 * gain, "", "float32", "[8, 144]"))});
    };
    write(ours, 0.00272, 2);
    write(theirs, 0.00282, 1);
    EXPECT_EQ(compare(), "Functional.softmax.0.backward");
}

TEST_F(Verdict, AllowsForADivisionBySmallValues) {
    Values denominator = mapped(x, [](double v) { return 1 + std::abs(v); });
    for (const auto& [writer, smallest] : {std::pair(&ours, 0x1p-8), {&theirs, 0x1p-7}}) {
        denominator[0] = smallest;
        writer->add("Reciprocal-op1", {in(denominator), out(mapped(denominator, [](double v) { return 1 / v; }))});
    }
    EXPECT_EQ(compare(), "none");
    EXPECT_TRUE(result.pairs.back().isIllConditioned);
}

TEST_F(Verdict, DoesNotBlameWhatFollowsFromANearTie) {
    for (const auto& [run, token, size] : {std::tuple(&ours, 5, 1.0), {&theirs, 9, 2.0}}) {
        const std::string chosen = statisticsEntry(token, token, token, token, "", "int64", "[1]");
        record(*run, {call("Torch.argmax.0.forward", sized(1 + size * 1e-5), chosen),
                      call("Functional.embedding.0.forward", chosen + "," + sized(7), sized(3 * size))});
    }
    EXPECT_EQ(compare(), "none");
    EXPECT_THAT(headlineOf(result), HasSubstr("near-tie in Torch.argmax.0.forward"));
    EXPECT_FALSE(result.isComplete());
}

TEST_F(Verdict, FindsANearTieThatStatisticsShowOnlyLater) {
    for (const auto& [run, row] : {std::pair(&ours, 5), {&theirs, 6}}) {
        const std::string experts = statisticsEntry(7, 0, 3.5, 12, "", "int64", "[8]");
        record(*run,
               {call("Torch.argmax.0.forward", sized(1, run == &ours ? "bfloat16" : "float32"), experts),
                call("Torch.nonzero.0.forward", experts, statisticsEntry(row, row, row, row, "", "int64", "[1]"))});
    }
    EXPECT_EQ(compare(), "none");
    EXPECT_THAT(headlineOf(result), HasSubstr("near-tie in Torch.argmax.0.forward"));
}

TEST_F(Verdict, TakesAGradientOfPureRoundingForNoise) {
    const auto compareWith = [&](double gradient) {
        for (const auto& [run, factor] : {std::pair(&ours, 1.0), {&theirs, 3.0}}) {
            record(*run, {call("Torch.exp.0.backward", sized(1, "bfloat16"), sized(2, "bfloat16")),
                          call("Torch.neg.0.forward", sized(gradient * factor), sized(gradient * factor))});
        }
        return compare();
    };
    EXPECT_EQ(compareWith(1e-6), "none");
    EXPECT_EQ(compareWith(0.5), "Torch.neg.0.forward");
}

TEST_F(Verdict, LetsAWeightDifferOnlyByItsCast) {
    const auto compareWith = [&](double weight, std::string_view shape) {
        record(ours, {call("Functional.linear.0.forward",
                           sized(1) + "," + statisticsEntry(4, -4, 0, 64 * weight, "", "bfloat16", shape),
                           sized(2, "bfloat16"))});
        record(theirs, {call("Functional.linear.0.forward",
                             sized(1) + "," + statisticsEntry(4, -4, 0, 64, "", "float32", "[32, 128]"), sized(2))});
        return compare();
    };
    EXPECT_EQ(compareWith(1.003, "[32, 128]"), "none");
    EXPECT_THAT(headlineOf(result), HasSubstr("statistics, which cannot see"));
    EXPECT_EQ(compareWith(1.015, "[32, 128]"), "Functional.linear.0.forward");
    EXPECT_EQ(result.firstDivergence->cause, DivergenceCause::Weight);
    EXPECT_EQ(compareWith(1, "[128, 32]"), "Functional.linear.0.forward");
    EXPECT_THAT(explanation(), HasSubstr("128×32 against 32×128"));
}

TEST_F(Verdict, AllowsForAWeightThatWasWidenedUnseen) {
    const auto compareWith = [&](double max, double min) {
        const auto linear = [](const std::string& weight, std::string_view type) {
            return call("Functional.linear.0.forward", sized(1, type) + "," + weight, sized(2, type));
        };
        record(ours, {linear(statisticsEntry(max, min, 0, 64.02), "bfloat16")});
        record(theirs, {linear(statisticsEntry(1.2351, -0.7962, 0, 64), "float32")});
        return compare();
    };
    EXPECT_EQ(compareWith(1.234375, -0.796875), "none");
    EXPECT_EQ(compareWith(1.2344, -0.7969), "Functional.linear.0.forward");
}

TEST_F(Verdict, NamesAnArgumentThatDiffersButNoMask) {
    for (const auto& [run, mask, eps] : {std::tuple(&ours, "-1e9", "1e-05"), {&theirs, "-65504.0", "1e-06"}}) {
        const auto number = [](const char* text) { return fmt::format(R"({{"type": "float", "value": {}}})", text); };
        record(*run, {call("Tensor.__mul__.0.forward", sized(0) + "," + number(mask), sized(0)),
                      call("Functional.layer_norm.0.forward", sized(1) + ",null,null,null," + number(eps), sized(2))});
    }
    EXPECT_EQ(compare(), "Functional.layer_norm.0.forward");
    EXPECT_THAT(explanation(), HasSubstr("eps is 1e-05 here and 1e-06 in the reference"));
}

TEST_F(Verdict, NamesACallThatOnlyTheReferenceHas) {
    const std::string product = call("Torch.exp.0.forward", sized(1), sized(2));
    record(ours, {product, call("Torch.tanh.0.forward", sized(2), sized(0.1))});
    record(theirs, {product, call("Distributed.all_reduce.0.forward", sized(2), sized(3)),
                    call("Torch.tanh.0.forward", sized(3), sized(0.2))});
    EXPECT_EQ(compare(), "Torch.tanh.0.forward");
    EXPECT_THAT(explanation(), HasSubstr("Distributed.all_reduce.0.forward, a call that the run lacks"));
}

TEST_F(Verdict, HoldsValuesAgainstAChecksum) {
    // The bytes of 3 and 4 in float16 are 00 42 00 44.
    ours.add("Torch.exp.0.forward", {out({3, 4})});
    for (const auto& [checksum, expected] : {std::pair("0x0000000044004200", "none"),
                                             {"23eb033b", "none"},
                                             {"0x0000000042004400", "Torch.exp.0.forward"}}) {
        record(theirs,
               {call("Torch.exp.0.forward", "",
                     statisticsEntry(4, 3, 3.5, 5, fmt::format(R"(, "md5": "{}")", checksum), "float16", "[2]"))});
        EXPECT_EQ(compare(), expected) << checksum;
        EXPECT_NE(result.pairs.at(0).metrics.checksums, Metrics::Checksums::Unknown);
    }
}

TEST_F(Verdict, GivesTheErrorAfterEachLayer) {
    for (int layer = 0; layer < 3; ++layer) {
        const std::string name = fmt::format("net/layers/{}/mlp/Custom-op{}", layer, layer);
        ours.add(name, {in(times(x, layer + 1)), out(times(y, (layer + 1) * (layer == 1 ? 1.5 : 1)))});
        theirs.add(name, {in(times(x, layer + 1)), out(times(y, layer + 1))});
    }
    compare();
    EXPECT_THAT(headlineOf(result), testing::StartsWith("First divergence in net/layers/1/mlp"));
    ASSERT_EQ(result.layers.size(), 3U);
    EXPECT_EQ(result.layers[1].layer, "net/layers/1");
    EXPECT_NEAR(result.layers[1].error, 0.5, 1e-3);
    EXPECT_EQ(result.layers[2].error, 0);
}

} // namespace
} // namespace dumpscope::test
