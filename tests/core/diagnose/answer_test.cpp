#include "core/report/diagnosis_report.h"
#include "tests/core/diagnose/calls_fixture.h"

// What a finding says: the layer, the line, the chain of cause and the remedy.

namespace dumpscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Answer : public DiagnoseCalls {
protected:
    /// The calls of `self.down(self.up(x))` in the `mlp` of a list of layers.
    void addLayer(int layer, const std::string& output) {
        const std::string enter = frame("/py/site-packages/torch/nn/modules/module.py", 9, "return forward_call(x)");
        const std::vector<std::string> frames{
            frame("/py/site-packages/torch/nn/modules/linear.py", 1, "return F.linear(x)"),
            enter,
            frame("/py/site-packages/zoo/net.py", 17, "y = self.down(self.up(x))"),
            enter,
            frame("/py/site-packages/zoo/net.py", 30, "x = self.mlp(x)"),
            enter,
            frame("/py/site-packages/zoo/net.py", 44, "x = layer(x)"),
            enter,
            frame("/home/train.py", 5, "model(batch)")};
        const std::string hidden = f16("2, 8", -300 - layer, 300 + layer);
        call(fmt::format("Torch.tanh.{}", layer), {f16("2, 8", -4, 4)}, {f16("2, 8", -1, 1)},
             {frames.begin() + 4, frames.end()});
        call(fmt::format("Functional.linear.{}", 2 * layer), {f16("2, 8", -1, 1), f16("8, 8", -50, 50)}, {hidden},
             frames);
        call(fmt::format("Functional.linear.{}", 2 * layer + 1), {hidden, f16("8, 8", -90, 90)}, {output}, frames);
    }
};

TEST_F(Answer, RecoversTheLayerFromTheStack) {
    addLayer(0, f16("2, 8", -4, 4));
    addLayer(1, f16("2, 8", -4, kInf));
    EXPECT_THAT(findings(), ElementsAre("Functional.linear.3.forward overflow"));
    EXPECT_EQ(headlineOf(result), "Overflow in layer.1.mlp.down (linear), step 0, rank 0");
    EXPECT_THAT(accountOf(result).lines(),
                AllOf(Contains("Source: zoo/net.py:17 in forward: y = self.down(self.up(x))"),
                      Contains("Your code: /home/train.py:5 in forward: model(batch)"),
                      Contains(HasSubstr("level mix"))));
}

TEST_F(Answer, ABackwardCallTakesTheLineOfItsForwardCall) {
    addLayer(0, f16("2, 8", -4, 4));
    call("Functional.linear.0.backward", {f16("2, 8", -1, 1)}, {nan16("2, 8")});
    EXPECT_THAT(findings(), ElementsAre("Functional.linear.0.backward invalid_operation"));
    EXPECT_EQ(origin().position.layer, "layer.0.mlp.up");
    EXPECT_THAT(origin().position.sourceLine, HasSubstr("net.py:17"));
}

TEST_F(Answer, NamesTheRecordedLayer) {
    call("Functional.linear.0", {f16("2, 8", -900, 900), f16("8, 8", -99, 99)}, {f16("2, 8", -4, kInf)});
    folder.write("step0/rank0/construct.json",
                 R"({"Functional.linear.0.forward": "Module.layers.1.fc.Linear.forward.0"})");
    findings();
    EXPECT_EQ(headlineOf(result), "Overflow in layers.1.fc (linear), step 0, rank 0");
}

TEST_F(Answer, GivesTheChainFromTheJumpToTheLoss) {
    call("Tensor.__mul__.0", {f16("2, 8", -2, 2), scalar(130)}, {f16("2, 8", -260, 260)});
    call("Torch.matmul.0", {f16("2, 8", -260, 260), f16("8, 2", -200, 200)}, {f16("2, 2", -7, kInf)});
    call("Functional.softmax.0", {f16("2, 2", -7, kInf)}, {nan16("2, 2")});
    call("Functional.nll_loss.0", {nan16("2, 2"), recorded("int64", "2", 0, 1)}, {nan16("")});
    findings();
    EXPECT_THAT(chain(),
                ElementsAre("grew Tensor.__mul__.0.forward", "began Torch.matmul.0.forward",
                            "became_nan Functional.softmax.0.forward", "reached_loss Functional.nll_loss.0.forward"));
    EXPECT_THAT(accountOf(result).lines(),
                Contains(HasSubstr("×130 to 260 in Tensor.__mul__.0.forward, through the scalar 130")));
    EXPECT_EQ(origin().confidence, Confidence::Certain);
    EXPECT_THAT(remedy(), AllOf(HasSubstr("float32"), Not(HasSubstr("loss scale"))));
}

TEST_F(Answer, NeverAdvisesFloat32ForFloat32) {
    call("Torch.matmul.0", {f32("2, 8", -1e30, 1e30), f32("8, 2", -1e20, 1e20)}, {f32("2, 2", -7, kInf)});
    findings();
    EXPECT_THAT(remedy(), Not(HasSubstr("float32")));
}

TEST_F(Answer, SmallInputsCannotOverflow) {
    call("Tensor.__mul__.0", {f32("4", -2, 2), scalar(5)}, {f32("4", -10, kInf)});
    EXPECT_THAT(findings(), ElementsAre("Tensor.__mul__.0.forward invalid_operation"));
    EXPECT_NE(origin().confidence, Confidence::Certain);
}

TEST_F(Answer, NamesTheLeapBehindANormThatOverflows) {
    call("Functional.gelu.0.backward", {f32("4, 4", -0.01, 0.01)}, {f32("4, 4", -1e20, 1e20)});
    call("Torch.norm.0", {f32("4, 4", -1e20, 1e20)}, {f32("", kInf, kInf)});
    findings();
    EXPECT_THAT(explanation(), HasSubstr("leapt by a factor of 1e+22 in Functional.gelu.0.backward"));
}

TEST_F(Answer, KnowsAnEpsilonThatUnderflows) {
    call("Tensor.add_.0", {f16("9", 0, 0.1), scalar(1e-8)}, {f16("9", 0, 0.1)});
    call("Tensor.addcdiv_.0", {f16("9", -1, 1), f16("9", -0.1, 0.1), f16("9", 0, 0.1)}, {nan16("9")});
    EXPECT_THAT(findings(), ElementsAre("Tensor.addcdiv_.0.forward zero_denominator"));
    EXPECT_THAT(explanation(), HasSubstr("1e-08 is too small for float16"));
}

TEST_F(Answer, TellsWhichGradientsABucketHolds) {
    const std::string bucket = f16("34", -500, kInf);
    call("Functional.linear.0.backward", {f32("2, 4", -9, 9)}, {f32("4, 6", -900, 900)});
    call("Tensor.div_.0", {bucket, scalar(2)}, {bucket});
    call("Distributed.all_reduce.0", {bucket}, {bucket});
    call("Torch._foreach_norm.0",
         {listOfValues({f32("7", -1, 1), f32("4, 6", -1, 1), f32("10", -1, kInf), f32("5", -1, 1)})},
         {f32("", 1, 1), f32("", 2, 2), f32("", kInf, kInf), f32("", 3, 3)});
    EXPECT_THAT(findings(), ElementsAre("Tensor.div_.0.forward arrived"));
    EXPECT_THAT(explanation(), AllOf(HasSubstr("float16 gradient bucket"), HasSubstr("2 gradients: 4×6, 10."),
                                     HasSubstr("10 (input 2)")));
}

TEST_F(Answer, ACleanVerdictSaysWhatItDidNotJudge) {
    addLayer(0, f16("2, 8", -4, 4));
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_THAT(accountOf(result).lines(), ElementsAre(HasSubstr("Finite values were not judged")));
}

} // namespace
} // namespace dumpscope::test
