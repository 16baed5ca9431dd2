#include "core/formats/mindspore/graph_nodes.h"
#include "proto/mindspore_graph.pb.h"
#include "tests/support/graph_fixture.h"

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using MindSporeGraph = GraphFixture;
namespace ms = proto::mindspore;

constexpr int kInt64 = 5;
constexpr int kFloat16 = 10;
constexpr int kFloat32 = 11;

ms::NodeProto& addNode(ms::GraphProto& graph, const std::string& type, const std::string& fullName,
                       const std::vector<std::string>& inputs) {
    ms::NodeProto& node = *graph.add_node();
    node.set_name(std::to_string(graph.node_size()));
    node.set_op_type(type);
    node.set_scope("Default");
    node.set_full_name(fullName);
    for (const std::string& input : inputs) {
        node.add_input()->set_name(input);
    }
    return node;
}

ms::ValueProto& addAttribute(ms::NodeProto& node, const std::string& name) {
    ms::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    return *attribute.mutable_value();
}

ms::NamedValueProto& addConstant(ms::GraphProto& graph) {
    ms::NamedValueProto& constant = *graph.add_const_vals();
    constant.set_key("cst" + std::to_string(graph.const_vals_size()));
    return constant;
}

ms::ModelProto model() {
    ms::ModelProto result;
    result.set_ir_version(1);
    ms::GraphProto& graph = *result.mutable_graph();
    graph.set_name("kernel_graph_3");
    addNode(graph, "Load", "fc.weight", {"fc.weight", "cst1"});
    ms::NodeProto& split = addNode(graph, "Split", "Default/Split-op7", {"1", "cst3"});
    split.mutable_output_type()->mutable_sequence_type()->add_elem_types()->mutable_tensor_type()->set_elem_type(
        kFloat16);
    split.set_source_address("  # In file /a/nn.py(12)/  y = x / 2/\n  # In file net.py(3)/\n");
    addAttribute(split, "visited").set_bool_val(true);
    addAttribute(split, "scale").set_float_val(0.5F);
    ms::ValueProto& axes = addAttribute(split, "axes");
    axes.add_values()->set_int_val(-1);
    axes.add_values()->add_double_vals(2.5);
    addAttribute(split, "_datadump_original_names").add_values()->set_str_val("Default/Old-op1");
    addNode(graph, "tuple_getitem", "", {"2", "cst2", "1"}).mutable_input(2)->set_type(1);
    addNode(graph, "TupleGetItem", "Default/TupleGetItem-op9", {"2", "3"});

    ms::ParameterProto& weight = *graph.add_parameters();
    weight.set_name("fc.weight");
    ms::TensorType& type = *weight.mutable_type()->mutable_tensor_type();
    type.set_elem_type(kFloat32);
    type.mutable_shape()->add_dim()->set_size(4);
    addConstant(graph).mutable_value()->set_str_val("U");
    ms::ValueProto& index = *addConstant(graph).mutable_value();
    index.set_dtype(kInt64);
    index.set_int_val(2);
    addConstant(graph).set_full_name("Default--data-7");
    return result;
}

const std::string kJson = R"({"irVersion": "1", "graph": {"node": [
  {"input": [{"name": "cst1", "type": "DATA_EDGE"}], "name": "1", "opType": "Neg", "fullName": "Default/Neg-op0",
   "attribute": [{"name": "n", "value": {"dtype": "DT_UINT64", "uintVal": "18446744073709551615"}}],
   "outputType": {"dataType": "DT_TENSOR", "tensorType": {"elemType": "DT_INT8", "shape": {"dim": [{"size": "3"}]}}}}],
  "name": "net", "constVals": [{"key": "cst1", "value": {"dtype": "DT_TENSOR",
   "tensorVal": {"tensorContent": "Af8D", "dims": ["3"], "dataType": "DT_INT8"}}}]}})";

const std::string kIr = R"ir(# IR entry: @kernel_graph2
# Total subgraphs: 1
%para1_fc.weight: <Ref[Tensor[Float32]], (4, 3), ref_key=fc.weight>  :  has_default  :  <Float16xFRACTAL_NZ[const vector]{1, 1, 16, 16}>  :  IsWeight: true
%para2__77: <Tensor[Int32], ()>

subgraph attr:
subgraph @kernel_graph2() {
  %0(w) = Load(%para1_fc.weight, UMonad[U])
      : (<Ref[Tensor[Float32]], (4, 3), ref_key=fc.weight>, <UMonad, NoShape>) -> (<Tensor[Float32], (4, 3)>)
      # Fullname with scope: (Default/Load-op0)
  %1(y) = PrimFunc_Split(%0, (I64(1), Bool(0)), %para2_x) {instance name: s} primitive_attrs: {visited: Bool(1), mode: "a, b)", eps: F32(0.5)} cnode_attrs: {checkpoint: Bool(1)}
      : (<Tensor[Float32], (4, 3)>, <Tuple[Int64,Bool], TupleShape(NoShape, NoShape)>, <Tensor[Int32], ()>) -> (<Tuple[Tensor[Float32]*2,Tensor[Bool]], TupleShape((4, 1), (4, 2), (-1))>)
      : (Tensor, Tuple, Tensor) -> (TupleUnfold)
      # Fullname with scope: (Default/net-Net/Split-op0)
      # In file train.py:7~9, 0~23/def step(x):/
      # In file train.py:8, 4~20/    y = net(x)/
      # In file train.py:8, 8~11/    y = net(x)/<~~This line of code can be shared by multiple nodes./
      # In file /lib/nn.py:40~41, 8~30/        return split(x / 2,/
  %2(z) = TupleGetItem(%1, I64(1))
  %3(z) = Add(%2, Tensor(shape=[2, 1], dtype=Int32, value=
[[1]
 [2]]))
      # Fullname with scope: (Default/Add-op0)
  Return(%3)
      # Fullname with scope: (Default/Return-op0)
}
)ir";

TensorSpec logical(ElementType type, const std::optional<Shape>& shape) {
    return {.type = type, .shape = shape, .logicalShape = shape};
}

TensorSpec outputOf(const Graph& graph, std::size_t node, std::size_t slot = 0) {
    return graph.specs.at(graph.nodes.at(node).outputPorts.at(slot).spec);
}

TEST_F(MindSporeGraph, NamesNodesAsDumpFilesDoWithOrWithoutTheModelAround) {
    for (const std::string& content : {model().SerializeAsString(), model().graph().SerializeAsString()}) {
        const GraphFile file = must(read(content, "ms_output_trace_code_graph_8.pb"));
        EXPECT_THAT(problemsOf(file), IsEmpty());
        EXPECT_EQ(file.graphs.at(0).number, 3);
        EXPECT_THAT(
            outline(file.graphs[0]),
            ElementsAre("Default/Load-op1 Load(fc.weight:0, cst1:0)",
                        "Default/Split-op7 Split(Default/Load-op1:0, Default/data-7:0)",
                        "Default/tuple_getitem-op3 tuple_getitem(Default/Split-op7:0, cst2:0, ^Default/Load-op1)",
                        "Default/TupleGetItem-op9 TupleGetItem(Default/Split-op7:0, Default/tuple_getitem-op3:0)",
                        "fc.weight Parameter()", "cst1 Const()", "cst2 Const()", "Default/data-7 Const()"));
    }
}

TEST_F(MindSporeGraph, ReadsRolesTypesAndAttributes) {
    using enum NodeRole;
    const Graph graph = must(read(model().SerializeAsString())).graphs.at(0);
    std::vector<NodeRole> roles(graph.nodes.size());
    std::ranges::transform(graph.nodes, roles.begin(), &GraphNode::role);
    EXPECT_THAT(roles,
                ElementsAre(PassThrough, Operator, TupleItem, Operator, Parameter, Ordering, Constant, Constant));
    EXPECT_EQ(graph.nodes.at(2).selectedOutput, 2);
    EXPECT_EQ(outputOf(graph, 1), logical(ElementType::Float16, std::nullopt));
    EXPECT_EQ(outputOf(graph, 4), logical(ElementType::Float32, Shape{4}));
    EXPECT_THAT(graph.nodes[1].attributes, ElementsAre(Attribute{"axes", "[-1, [2.5]]"}, Attribute{"scale", "0.5"}));
    EXPECT_THAT(graph.nodes[1].originalNames, ElementsAre("Default/Old-op1"));
    EXPECT_EQ(graph.nodes[1].sourceLines, "/a/nn.py:12: y = x / 2\nnet.py:3");
}

TEST_F(MindSporeGraph, ReadsJson) {
    const Graph graph = must(read(kJson, "ms_output_trace_code_graph_8.pb")).graphs.at(0);
    EXPECT_THAT(outline(graph), ElementsAre("Default/Neg-op0 Neg(cst1:0)", "cst1 Const()"));
    EXPECT_EQ(graph.number, 8);
    EXPECT_EQ(outputOf(graph, 0), logical(ElementType::Int8, Shape{3}));
    EXPECT_THAT(graph.nodes[0].attributes, ElementsAre(Attribute{"n", "18446744073709551615"}));
    EXPECT_THAT(graph.nodes[1].attributes, ElementsAre(Attribute{"value", "[1, -1, 3]"}));
}

TEST_F(MindSporeGraph, ReadsIrText) {
    for (const std::string& text : {kIr, withMarkAndCrLf(kIr)}) {
        const GraphFile file = must(read(text));
        EXPECT_THAT(problemsOf(file), IsEmpty());
        const Graph& graph = file.graphs.at(0);
        ASSERT_THAT(outline(graph), ElementsAre("fc.weight Parameter()", "_77 Parameter()", "UMonad[U] Const()",
                                                "Default/Load-op0 Load(fc.weight:0, UMonad[U]:0)", "const-1 Const()",
                                                "Default/net-Net/Split-op0 Split(Default/Load-op0:0, const-1:0, _77:0)",
                                                "const-2 Const()",
                                                "TupleGetItem-op2 TupleGetItem(Default/net-Net/Split-op0:0, const-2:0)",
                                                "const-3 Const()", "Default/Add-op0 Add(TupleGetItem-op2:0, const-3:0)",
                                                "Default/Return-op0 Return(Default/Add-op0:0)"));
        EXPECT_EQ(graph.number, 2);
        EXPECT_EQ(graph.nodes[2].role, NodeRole::Ordering);
        EXPECT_EQ(graph.nodes[7].selectedOutput, 1);
        EXPECT_EQ(outputOf(graph, 0), (TensorSpec{.type = ElementType::Float16,
                                                  .format = "FRACTAL_NZ",
                                                  .shape = Shape{1, 1, 16, 16},
                                                  .logicalShape = Shape{4, 3}}));
        EXPECT_EQ(outputOf(graph, 1), logical(ElementType::Int32, Shape()));
        EXPECT_EQ(outputOf(graph, 5, 1), logical(ElementType::Float32, Shape{4, 2}));
        EXPECT_EQ(outputOf(graph, 5, 2), logical(ElementType::Bool, Shape{-1}));
        EXPECT_THAT(graph.nodes[4].attributes, ElementsAre(Attribute{"value", "(1, false)"}));
        EXPECT_THAT(graph.nodes[8].attributes, ElementsAre(Attribute{"value", "[[1] [2]]"}));
        EXPECT_THAT(graph.nodes[5].attributes, ElementsAre(Attribute{"eps", "0.5"}, Attribute{"mode", "a, b)"}));
        EXPECT_EQ(graph.nodes[5].sourceLines, "/lib/nn.py:40: return split(x / 2,\ntrain.py:8: y = net(x)");
    }
}

TEST_F(MindSporeGraph, ReadsOlderIrTextWithSubgraphs) {
    const GraphFile file = must(read(R"(#IR entry      : @kernel_graph_0
%para1_x : <Ref[Tensor(F32)]x[const vector][6, 5]>
subgraph @kernel_graph_1(%para2_y) {
  %0(a) = Mul(%para2_y, %para1_x)
      : (<Tensor[Float32]x[const vector][6, 5]>) -> (<Tensor[Float16]x[const vector][1, 3, 2, 2]>)
      : (<Float32xDefaultFormat[const vector][6, 5]>) -> (<Float16xNC1HWC0[const vector][1, 1, 2, 2, 16]>)
      : (Default/Mul-op4)
}
subgraph @kernel_graph_0() {
  %0(b) = call @kernel_graph_1(%para1_x)
}
)"));
    EXPECT_THAT(outline(file.graphs.at(0)), ElementsAre("x Parameter()", "Call-op0 Call(x:0)"));
    EXPECT_EQ(outputOf(file.graphs[0], 0), logical(ElementType::Float32, Shape{6, 5}));
    EXPECT_THAT(file.graphs[0].nodes[1].subgraphs, ElementsAre("kernel_graph_1"));
    EXPECT_THAT(outline(file.graphs.at(1)),
                ElementsAre("y Parameter()", "x Parameter()", "Default/Mul-op4 Mul(y:0, x:0)"));
    EXPECT_EQ(outputOf(file.graphs[1], 2), (TensorSpec{.type = ElementType::Float16,
                                                       .format = "NC1HWC0",
                                                       .shape = Shape{1, 1, 2, 2, 16},
                                                       .logicalShape = Shape{1, 3, 2, 2}}));
}

TEST(MindSporeSource, KeepsTheStacksOfFusedNodesApart) {
    EXPECT_EQ(mindspore::sourceLinesOf("# Corresponding code candidate:\n"
                                       "# - In file a.py:1, 0~5/outer()/\n"
                                       "#   In file run(2)x/b.py:2, 0~5/inner()/\n"
                                       "# - In file c.py:3/other()/\n"),
              "run(2)x/b.py:2: inner()\na.py:1: outer()\nc.py:3: other()");
}

TEST_F(MindSporeGraph, GivesTheWholeNodesOfACutOffFile) {
    const std::string binary = model().SerializeAsString();
    expectWholeNodesAtEveryCut(binary, binary.size());
    expectWholeNodesAtEveryCut(kJson, kJson.size());
    expectWholeNodesAtEveryCut(kIr, kIr.rfind('}'));
}

TEST_F(MindSporeGraph, SurvivesMutations) {
    for (const std::string& content : {model().SerializeAsString(), kJson, kIr}) {
        expectSoundAfterMutations(content);
    }
}

} // namespace
} // namespace dumpscope::test
