#include "core/ops/arguments.h"
#include "core/ops/names.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;

std::string partsOf(std::string_view name) {
    const std::optional<CallName> call = CallName::parse(name);
    return call ? fmt::format("{}|{}|{}|{}", call->prefix, call->modulePath, call->function, call->direction) : "none";
}

TEST(Names, OfCallsAreReadFromBothEnds) {
    EXPECT_EQ(partsOf("Tensor.__add__.12.forward"), "Tensor||__add__|forward");
    EXPECT_EQ(partsOf("Primitive.conv2d.Conv2D.0.backward"), "Primitive||conv2d.Conv2D|backward");
    EXPECT_EQ(partsOf("Module.layers.1.fc.Linear.backward.3"), "Module|layers.1.fc|Linear|backward");
    EXPECT_EQ(partsOf("Module.fc.Linear.3.forward"), "Module|fc|Linear|forward");
    EXPECT_EQ(partsOf("Cell.Net.forward.0"), "Cell||Net|forward");
    EXPECT_EQ(partsOf("Module.fc.Linear.parameters_grad.1"), "Module|fc|Linear|parameters_grad");
    EXPECT_EQ(partsOf("Module.fc.Linear.parameters_grad"), "Module|fc|Linear|parameters_grad");
    for (const char* name : {"", "forward", "0.forward", "add.0.forward", "Tensor.add.forward", "parameters_grad"}) {
        EXPECT_EQ(partsOf(name), "none") << name;
    }
}

TEST(Names, OfKernelsGiveTheirModuleAndPass) {
    EXPECT_EQ(moduleOfKernel("Default/network-WithLossCell/_backbone-LeNet/conv1-Conv2d/Conv2D-op1"),
              "network._backbone.conv1");
    EXPECT_EQ(moduleOfKernel("Gradients/Default/net-Net/0-Dense/gradMatMul/MatMul-op7"), "net.0");
    EXPECT_EQ(moduleOfKernel("Default_net-Net_down_proj-Dense_MatMul-op7"), "net.down_proj");
    EXPECT_EQ(moduleOfKernel("/model/layers.0/mlp/MatMul"), "/model/layers.0/mlp");
    EXPECT_EQ(moduleOfKernel("Conv2D-op1"), "");

    EXPECT_EQ(passOfKernel("Gradients_Default_net-Net_MatMul-op7"), Pass::Backward);
    EXPECT_EQ(passOfKernel("training/gradients_1/dense/MatMul"), Pass::Backward);
    EXPECT_EQ(passOfKernel("Default/optimizer-Adam/Mul-op3"), Pass::Update);
    EXPECT_EQ(passOfKernel("image_gradients/sobel/Conv2D"), Pass::Forward);
}

TEST(Arguments, ReadBackFromTheirText) {
    using List = ArgumentValue::List;
    const std::string comma = "a, b";
    const List values{{},
                      {true},
                      {std::int64_t{-3}},
                      {3.0},
                      {1e-6},
                      {-HUGE_VAL},
                      {std::string("mean")},
                      {std::string("3")},
                      {std::string("null")},
                      {std::string("inf")},
                      {List{}},
                      {List{{comma}, {List{{2.0}, {}}}}}};
    for (const ArgumentValue& value : values) {
        EXPECT_EQ(parseArgumentValue(value.text()), value) << value.text();
    }
}

TEST(Arguments, AreNamedJoinedAndCompletedByTheSignature) {
    const Signature signature =
        *Signature::parse("x, size, weight:weight=null, eps=1e-05, *, lse=false -> y, z:unwritten(lse=false)");
    const std::vector<RecordedArgument> recorded{
        {{.position = 1, .inner = "0"}, "4"}, {{.position = 1, .inner = "1"}, "8"}, {{.keyword = "lse"}, "true"}};
    const std::vector<CallPosition> tensors{{.position = 0}, {.keyword = "weight"}};
    const std::vector<Argument> arguments = assembleArguments(signature, recorded, tensors);
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (const Argument& argument : arguments) {
        texts.push_back(
            fmt::format("{}={}{}", argument.name, argument.value.text(), argument.isDefault ? " by default" : ""));
    }
    EXPECT_THAT(texts, ElementsAre("size=[4, 8]", "lse=true", "eps=1e-05 by default"));

    const SignatureEntry& spare = *signature.outputAt(1);
    EXPECT_EQ(resolvedRole(spare, arguments), PortRole::Data);
    EXPECT_EQ(resolvedRole(spare, assembleArguments(signature, {}, {})), PortRole::Unwritten);
    EXPECT_EQ(resolvedRole(spare, {}), PortRole::MaybeUnwritten);
}

TEST(Arguments, DoNotGrowWithAnIndexThatADumpClaims) {
    const std::vector<RecordedArgument> recorded{{{.position = 0, .inner = "4000000000"}, "1"}};
    EXPECT_EQ(assembleArguments({}, recorded, {}).at(0).value.text(), "[1]");
}

} // namespace
} // namespace dumpscope::test
