// What an operator means, and which module it runs in, as the commands show it.
#include "tests/cli/cli_fixture.h"

#include <fmt/core.h>

#include <cmath>

namespace dumpscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// As msprobe records a tensor whose elements lie between 0 and `max`.
std::string recorded(std::string_view max) {
    return fmt::format(
        R"({{"type": "torch.Tensor", "dtype": "torch.float32", "shape": [4], "Max": {0}, "Min": 0, "Mean": {0}, "Norm": {0}}})",
        max);
}

class OperatorCli : public CliFixture {
protected:
    rapidjson::Document json(std::vector<std::string> arguments, int status) const {
        arguments.insert(arguments.end(), {"--format", "json"});
        const ProcessOutcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << outcome.errors;
        return must(parseJson(outcome.output));
    }

    static std::vector<std::string> column(const rapidjson::Document& report, std::string_view table,
                                           std::string_view key) {
        std::vector<std::string> cells;
        for (const auto& row : jsonItems(jsonMember(report, table))) {
            cells.push_back(jsonText(jsonMember(row, key)));
        }
        return cells;
    }

    std::string writeAttentionGradient(const std::string& name, std::string_view keyGradient) const {
        own.write(
            name + "/step0/rank0/dump.json",
            fmt::format(
                R"({{"data": {{"NPU.npu_fusion_attention_grad.0.forward": {{"input_args": [{0}], "output": [{0}, {1}, {0}]}}}}}})",
                recorded("2"), recorded(keyGradient)));
        return own / name;
    }

    /// One call in each of the layers 1 and 10, and one outside any module.
    std::string writeLayers() const {
        own.write("layers/step0/rank0/dump.json", fmt::format(R"({{"data": {{"Torch.exp.0.forward": {{"output": [{0}]}},
            "Torch.exp.1.forward": {{"output": [{0}]}}, "Torch.exp.2.forward": {{"output": [{0}]}}}}}})",
                                                              recorded("2")));
        own.write("layers/step0/rank0/construct.json",
                  R"({"Torch.exp.0.forward": "Module.model.layers.1.mlp.Mlp.forward.0",
            "Torch.exp.1.forward": "Module.model.layers.10.mlp.Mlp.forward.0", "Torch.exp.2.forward": null})");
        return own / "layers";
    }
};

TEST_F(OperatorCli, AResizeIsAnInterpolationAndNoAllocation) {
    for (const std::string type : {"Resize", "ResizeBilinearV2"}) {
        RunWriter bilinear;
        RunWriter nearest;
        RunWriter broken;
        bilinear.add(type, {in({1, 4}), out({1, 2, 3, 4})});
        nearest.add(type, {in({1, 4}), out({1, 1, 4, 4})});
        broken.add(type, {in({1, 4}), out({1, NAN, 3, 4})});
        EXPECT_THAT(column(json({"diagnose", broken.folder.path()}, 1), "findings", "io"), ElementsAre("output"));
        EXPECT_THAT(column(json({"check", broken.folder.path(), "--recommended"}, 1), "hits", "op"), ElementsAre(type));
        const rapidjson::Document comparison = json({"compare", nearest.folder.path(), bilinear.folder.path()}, 1);
        EXPECT_THAT(column(comparison, "pairs", "agreement"), ElementsAre("equal", "differs"));
    }
}

TEST_F(OperatorCli, EveryGradientOfAnAttentionIsARealResult) {
    const rapidjson::Document comparison =
        json({"compare", writeAttentionGradient("wrong", "200"), writeAttentionGradient("reference", "2")}, 1);
    EXPECT_EQ(jsonText(jsonMember(jsonMember(comparison, "first_divergence"), "slot")), "1");
    EXPECT_THAT(column(json({"diagnose", writeAttentionGradient("nan", "NaN")}, 1), "findings", "slot"),
                ElementsAre("1"));
}

TEST_F(OperatorCli, ARotaryEmbeddingIsNoOptimizer) {
    const auto explanations = [&](std::string_view consumer) {
        RunWriter dump;
        dump.add("MatMul", {in({300, 300}), out({HUGE_VAL, 1})});
        dump.add(consumer, {in({HUGE_VAL, 1}), out({NAN, 1})});
        return column(json({"diagnose", dump.folder.path()}, 1), "findings", "explanation");
    };
    EXPECT_THAT(explanations("ApplyRotaryPosEmb"),
                ElementsAre(AllOf(HasSubstr("It reached 1 operator"), Not(HasSubstr("weights")))));
    EXPECT_THAT(explanations("ApplyAdam"), ElementsAre(HasSubstr("got into the weights")));
}

TEST_F(OperatorCli, RowsEndWithTheirModule) {
    const std::string dump = writeLayers();
    EXPECT_THAT(column(json({"stats", dump}, 0), "tensors", "module"),
                ElementsAre("model.layers.1.mlp", "model.layers.10.mlp", "null"));
    EXPECT_THAT(run({"stats", dump, "--format", "csv", "--detail"}).output,
                AllOf(HasSubstr(",pattern,module\n"), HasSubstr(",model.layers.10.mlp\n")));
    EXPECT_THAT(run({"stats", dump, "--format", "html"}).output,
                AllOf(HasSubstr("<th>Module<tbody>"), HasSubstr("<td>model.layers.10.mlp\n")));
}

TEST_F(OperatorCli, AModulePathSelectsTheCallsInsideIt) {
    const std::string dump = writeLayers();
    EXPECT_THAT(column(json({"stats", dump, "--op", "model.layers.1"}, 0), "tensors", "op"),
                ElementsAre("Torch.exp.0.forward"));
    const std::string rules =
        own.write("rules.toml", "[[watchpoint]]\ncondition = 'max_gt'\nthreshold = 1\nnodes = ['model.layers.10.mlp']");
    EXPECT_THAT(column(json({"check", dump, "--watch", rules}, 1), "hits", "op"), ElementsAre("Torch.exp.1.forward"));
}

} // namespace
} // namespace dumpscope::test
