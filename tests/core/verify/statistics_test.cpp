// What statistics alone show: impossible outputs, wrong collectives and drifting replicas.
#include "core/tensor/float_codec.h"
#include "core/verify/verification.h"
#include "tests/support/call_writer.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Numbers = std::vector<double>;

double toHalf(double value) {
    return decodeFloat(ElementType::Float16, encodeFloat16(static_cast<float>(value)));
}

Numbers each(const Numbers& a, const Numbers& b, const std::function<double(double, double)>& function) {
    Numbers results;
    std::ranges::transform(a, b, std::back_inserter(results),
                           [&](double x, double y) { return toHalf(function(x, y)); });
    return results;
}

Numbers times(const Numbers& values, double factor) {
    return each(values, values, [factor](double x, double) { return x * factor; });
}

Numbers joined(Numbers first, const Numbers& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// As msprobe records a float16 tensor, with its mean and norm in that type too.
std::string half(const Numbers& values, const std::string& shape = {}, const std::string& file = {}) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    return fmt::format(
        R"({{"type": "torch.Tensor", "dtype": "torch.float16", "shape": [{}], "Max": {}, "Min": {}, "Mean": {}, "Norm": {}{}}})",
        shape.empty() ? std::to_string(values.size()) : shape, jsonNumber(std::ranges::max(values)),
        jsonNumber(std::ranges::min(values)), jsonNumber(toHalf(sum / static_cast<double>(values.size()))),
        jsonNumber(toHalf(std::sqrt(squares))), file.empty() ? "" : fmt::format(R"(, "data_name": "{}")", file));
}

class VerifyStatistics : public testing::Test, protected CallWriter {
protected:
    Numbers noise(double centre = 0, double spread = 1, std::size_t count = 64) {
        Numbers values(count);
        std::ranges::generate(
            values, [&] { return toHalf(centre + spread * (static_cast<double>(m_random() >> 8) * 0x1p-23 - 1)); });
        return values;
    }

    /// With its values, in step 0.
    std::string saved(int rank, const std::string& name, const Numbers& values) {
        folder.write(fmt::format("step0/rank{}/dump_tensor_data/{}.npy", rank, name),
                     npyFile("<f2", fmt::format("({},)", values.size()), halves(values)));
        return half(values, {}, name + ".npy");
    }

    void allReduce(int rank, const std::string& input, const std::string& output, const std::string& group) {
        moveTo(0, rank);
        call("Distributed.all_reduce.0",
             {input, R"({"type": "torch.distributed.ReduceOp", "value": "RedOpType.SUM"})", group}, {output});
    }

    void useWeight(int step, int rank, const Numbers& weight) {
        moveTo(step, rank);
        call("Functional.linear.0", {half(noise(0, 1, 8), "1, 8"), half(weight, "8, 8")},
             {half(noise(0, 0.01, 8), "1, 8")});
    }

    /// "operator rank kind" for each finding.
    std::vector<std::string> findings() {
        write();
        const Catalog catalog = openDump(folder.path());
        result = must(verify(catalog, {}, {}));
        std::vector<std::string> all;
        for (const KernelFinding& finding : result.findings) {
            const TensorView tensor = catalog[finding.tensor];
            all.push_back(fmt::format("{} {} {}", tensor.op(), *tensor.place().rank, faultKindName(finding.kind)));
        }
        return all;
    }

    Verification result;

private:
    std::mt19937 m_random{19};
};

TEST_F(VerifyStatistics, CorrectCallsOfAnyScaleAreNeverImpossible) {
    const std::vector<std::pair<std::string, std::function<double(double, double)>>> binary{
        {"Torch.add", std::plus()},
        {"Torch.sub", std::minus()},
        {"Torch.mul", std::multiplies()},
        {"Tensor.__rsub__", [](double a, double b) { return b - a; }},
        {"Torch.maximum", [](double a, double b) { return std::max(a, b); }}};
    const std::vector<std::pair<std::string, std::function<double(double)>>> unary{
        {"Torch.tanh", [](double x) { return std::tanh(x); }},
        {"Torch.abs", [](double x) { return std::abs(x); }},
        {"Torch.square", [](double x) { return x * x; }},
        {"Functional.silu", [](double x) { return x / (1 + std::exp(-x)); }},
        {"Functional.gelu", [](double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }}};
    std::size_t calls = 0;
    for (const double spread : {1e-6, 1e-3, 1.0, 30.0}) {
        for (const double centre : {-100.0, -1.0, 0.0, 2.0}) {
            for (const std::size_t count : {1U, 3U, 500U}) {
                const Numbers a = noise(centre, spread, count);
                const Numbers b = noise(-centre, spread, count);
                for (const auto& [name, function] : binary) {
                    call(fmt::format("{}.{}", name, calls++), {half(a), half(b)}, {half(each(a, b, function))});
                }
                for (const auto& entry : unary) {
                    call(fmt::format("{}.{}", entry.first, calls++), {half(a)},
                         {half(each(a, a, [&](double x, double) { return entry.second(x); }))});
                }
                call(fmt::format("Torch.cat.{}", calls++), {listOfValues({half(a), half(b)})}, {half(joined(a, b))});
                call(fmt::format("Torch.mean.{}", calls++), {half(a)},
                     {half({toHalf(std::accumulate(a.begin(), a.end(), 0.0) / static_cast<double>(count))}, " ")});
            }
        }
    }
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(result.verified(), calls);
}

TEST_F(VerifyStatistics, FindsAGainOfTwoPercentInAScaling) {
    const Numbers x = noise();
    call("Torch.mul.0", {half(x), scalar(0.5)}, {half(times(x, 0.5))});
    call("Torch.mul.1", {half(x), scalar(0.5)}, {half(times(x, 0.49))});
    EXPECT_THAT(findings(), ElementsAre("Torch.mul.1.forward 0 impossible_statistics"));
    EXPECT_THAT(result.findings.at(0).evidence.text(), HasSubstr("maximum"));
}

TEST_F(VerifyStatistics, AProductCannotOutgrowTheNormsOfItsFactors) {
    call("Torch.matmul.0", {half(noise(), "8, 8"), half(noise(), "8, 8")}, {half(noise(0, 8), "8, 8")});
    EXPECT_THAT(findings(), ElementsAre("Torch.matmul.0.forward 0 impossible_statistics"));
}

TEST_F(VerifyStatistics, AnInputThatWasRecordedAfterTheCallProvesNothing) {
    const Numbers x = noise();
    call("Tensor.mul_.0", {half(x), scalar(3)}, {half(x)});
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(result.unchecked(), 1U);
}

TEST_F(VerifyStatistics, NorDoesOneThatWasAlsoTheDestination) {
    const std::string x = half(noise());
    folder.write("step0/rank1/dump.json",
                 fmt::format(R"({{"task": "statistics", "level": "L1", "data": {{"Torch.exp.0.forward":
        {{"input_args": [{0}], "input_kwargs": {{"out": {0}}}, "output": [{0}]}}}}}})",
                             x));
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(result.unchecked(), 1U);
}

TEST_F(VerifyStatistics, ASlicedDumpIsLeftUnchecked) {
    call("Tensor.reshape.0", {half(noise(), "4, 16")}, {half(noise(0, 1, 32), "4, 8")});
    call("Tensor.t.0", {half(noise(), "8, 8")}, {half(noise(0, 2), "8, 8")});
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(result.verified(), 0U);
}

TEST_F(VerifyStatistics, BlamesTheRankThatMissedTheSum) {
    const std::vector inputs{noise(1), noise(1), noise(1)};
    const Numbers sum = each(each(inputs[0], inputs[1], std::plus()), inputs[2], std::plus());
    allReduce(0, half(inputs[0]), half(inputs[0]), groupOf({0, 1, 2}));
    allReduce(1, half(inputs[1]), half(sum), groupOf({0, 1, 2}));
    allReduce(2, half(inputs[2]), half(sum), groupOf({0, 1, 2}));
    EXPECT_THAT(findings(), ElementsAre("Distributed.all_reduce.0.forward 0 wrong_collective"));
}

TEST_F(VerifyStatistics, BlamesTheMinorityOfAGroupThatWasDumpedInPart) {
    const Numbers sum = noise();
    allReduce(0, half(noise()), half(times(sum, 1.1)), groupOf({0, 1, 2, 3}));
    allReduce(1, half(noise()), half(sum), groupOf({0, 1, 2, 3}));
    allReduce(2, half(noise()), half(sum), groupOf({0, 1, 2, 3}));
    EXPECT_THAT(findings(), ElementsAre("Distributed.all_reduce.0.forward 0 ranks_disagree"));
}

TEST_F(VerifyStatistics, RanksOfUnknownGroupsMayDisagree) {
    allReduce(0, half(noise()), half(noise(1)), "null");
    allReduce(1, half(noise()), half(noise(5)), "null");
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(result.unchecked(), 2U);
}

TEST_F(VerifyStatistics, FindsSwappedElementsOfAnAllGatherByValues) {
    const std::vector parts{noise(), noise()};
    for (const int rank : {0, 1}) {
        Numbers all = joined(parts[0], parts[1]);
        if (rank == 1) {
            std::swap(all[70], all[71]);
        }
        moveTo(0, rank);
        call("Distributed.all_gather_into_tensor.0",
             {"null", saved(rank, "in", parts[static_cast<std::size_t>(rank)]), groupOf({0, 1})},
             {saved(rank, "out", all)});
    }
    EXPECT_THAT(findings(), ElementsAre("Distributed.all_gather_into_tensor.0.forward 1 wrong_collective"));
    EXPECT_THAT(result.findings.at(0).evidence.text(), HasSubstr("from position 70 to 71"));
}

TEST_F(VerifyStatistics, AnAllGatherMustCopyANanToo) {
    std::vector parts{noise(), noise()};
    const Numbers withNumber = joined(parts[0], parts[1]);
    parts[0][3] = NAN;
    for (const int rank : {0, 1}) {
        moveTo(0, rank);
        call("Distributed.all_gather_into_tensor.0",
             {"null", saved(rank, "in", parts[static_cast<std::size_t>(rank)]), groupOf({0, 1})},
             {saved(rank, "out", rank == 0 ? joined(parts[0], parts[1]) : withNumber)});
    }
    EXPECT_THAT(findings(), ElementsAre("Distributed.all_gather_into_tensor.0.forward 1 wrong_collective"));
}

TEST_F(VerifyStatistics, EachRankOfAReduceScatterGetsItsOwnPart) {
    const std::vector inputs{noise(), noise()};
    const Numbers sum = each(inputs[0], inputs[1], std::plus());
    for (const int rank : {0, 1}) {
        moveTo(0, rank);
        call("Distributed.reduce_scatter_tensor.0",
             {"null", saved(rank, "in", inputs[static_cast<std::size_t>(rank)]),
              R"({"type": "str", "value": "RedOpType.SUM"})", groupOf({0, 1})},
             {saved(rank, "out", Numbers(sum.begin() + 32, sum.end()))});
    }
    EXPECT_THAT(findings(), ElementsAre("Distributed.reduce_scatter_tensor.0.forward 0 wrong_collective"));
}

TEST_F(VerifyStatistics, FindsReplicasThatDriftApart) {
    const Numbers start = noise();
    for (const int rank : {0, 1, 2}) {
        useWeight(0, rank, start);
        useWeight(1, rank, times(start, rank == 2 ? 0.98 : 0.99));
    }
    EXPECT_THAT(findings(), ElementsAre("Functional.linear.0.forward 2 replicas_drift"));
}

TEST_F(VerifyStatistics, ShardsThatBeginAsConstantsAreNoReplicas) {
    for (const int rank : {0, 1}) {
        useWeight(0, rank, Numbers(64, 1));
        useWeight(1, rank, noise(1, 0.1));
    }
    EXPECT_THAT(findings(), IsEmpty());
}

} // namespace
} // namespace dumpscope::test
