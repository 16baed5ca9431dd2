#include "core/formats/graph_reading.h"
#include "proto/ge_graph.pb.h"
#include "tests/support/graph_fixture.h"

namespace dumpscope::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using GeGraph = GraphFixture;
namespace ge = proto::ge;

const std::string kText = R"(name: "model"  # a comment
graph {
  name: "root"
  op { name: "w:a" type: "Const"
    attr { key: "value" value { t { desc { dtype: DT_INT16 shape { dim: 2 } } data: "\003\000\376\377" } } }
    output_desc { dtype: DT_FLOAT16 shape { dim: [9, 1, 16, 16] } layout: "FRACTAL_Z" }
  }
  op { name: "conv" type: "Conv2D" input: "" input: "w:a:0" input: "late:-1" future { x: "}" y { } }
    attr { key: "strides" value { list { i: 1 i: 2 val_type: VT_LIST_INT } } }
    attr { key: "groups" value { i: 4 } }
    attr { key: "alpha" value { f: -inf } }
    attr { key: "to" value { dt: 3 } }
    attr { key: "tvm_magic" value { s: "ELF" } }
    attr { key: "conv_kernelname" value { s: "te_conv" } }
    attr { key: "_datadump_original_op_names" value { list { s: "c1" s: "relu" } } }
    attr { key: "_output_memory_type" value { list { i: 2 i: 65536 } } }
    input_desc { }
    input_desc { dtype: DT_FLOAT16 shape { dim: [9, 1, 16, 16] } layout: "FRACTAL_Z" }
    output_desc { dtype: DT_FLOAT shape { dim: 7 } layout: "FRACTAL_Z:96"
      attr { key: "origin_shape" value { list { i: 5 } } }
      attr { key: "origin_format" value { s: "NHWC" } }
      attr { key: "_datadump_origin_name" value { s: "relu" } }
      attr { key: "_datadump_origin_output_index" value { i: 2 } } }
    output_desc { shape { dim: -2 } attr { key: "_datadump_ref" value { s: "w:a:output:0" } } }
  }
  op { name: "late" type: "NoOp" }
  op { name: "call" type: "If" input: "conv:1" subgraph_name: "then" }
}
graph { name: "then" op { name: "conv" type: "Data" } }
)";

const std::string kJson = R"({"attr": [{"key": "x", "value": null}], "graph": [{"name": "root", "op": [
  {"attr": [{"key": "eps", "value": {"f": "0.500000"}}, {"key": "on", "value": {"b": true}},
            {"key": "pads", "value": {"list_list_int": {"list_list_i": [{"list_i": [1, 2]}, null]}}}],
   "name": "\u00e9\ud83d\ude00\/x", "type": "Data",
   "output_desc": [null, {"dtype": 2, "layout": "ND", "shape": {"dim": [2, 3]}}]},
  {"input": ["", "é😀/x:1"], "name": "out", "type": "NetOutput"}]}]})";

const std::string kOnnx = R"(producer_name: "GE" graph {
  node { name: "k" op_type: "ge:Const"
    attribute { name: "output_desc_dtype:0" s: "DT_FLOAT16" type: STRING }
    attribute { name: "output_desc_shape:0" ints: 1 ints: 16 type: INTS }
    attribute { name: "output_desc_origin_shape:0" type: INTS }
    attribute { name: "output_desc_origin_layout:0" s: "NCHW" type: STRING }
    attribute { name: "output_desc_attr__datadump_origin_name:0" s: "old" type: STRING }
    attribute { name: "output_desc_dtype:99999" s: "DT_FLOAT" type: STRING }
    attribute { name: "axis" type: INT }
    attribute { name: "value_desc_dtype" s: "DT_FLOAT" type: STRING }
    attribute { name: "value_data" s: "\000\000\300?" type: STRING } }
  node { input: "k:0" name: "part_PartitionedCall_0" op_type: "ge:PartitionedCall" }
  node { name: "part" op_type: "subgraph"
    attribute { name: "graph" g { node { name: "in" op_type: "ge:Data" } name: "part" } type: GRAPH } }
  name: "root" })";

ge::AttrDef& addAttribute(auto& owner, const std::string& key) {
    ge::AttrEntry& entry = *owner.add_attr();
    entry.set_key(key);
    return *entry.mutable_value();
}

/// Operators "op0", "op1"... of one type, each fed by the one before.
ge::GraphDef& addChain(ge::ModelDef& model, const std::string& name, const std::string& type, int length) {
    ge::GraphDef& graph = *model.add_graph();
    graph.set_name(name);
    for (int index = 0; index < length; ++index) {
        ge::OpDef& op = *graph.add_op();
        op.set_name("op" + std::to_string(index));
        op.set_type(type);
        op.add_input(index == 0 ? "" : "op" + std::to_string(index - 1) + ":0");
        op.add_output_desc()->mutable_shape()->add_dim(300);
    }
    return graph;
}

std::string littleEndian(std::uint64_t value, std::size_t size) {
    return {reinterpret_cast<const char*>(&value), size};
}

/// Each model has five bytes of weights before its graph.
std::string offlineModel(const std::vector<ge::ModelDef>& models, bool isWide) {
    std::string file = "IMOD" + littleEndian(256, 4) + littleEndian(0x20000000, 4) + std::string(244, '\0');
    file.replace(156, 4, littleEndian(models.size(), 4));
    for (const ge::ModelDef& model : models) {
        for (const std::uint64_t word : std::initializer_list<std::uint64_t>{2, 1, 0, 5, 0, 5, model.ByteSizeLong()}) {
            file += littleEndian(word, isWide ? 8 : 4);
        }
        file += "wwwww" + model.SerializeAsString();
    }
    return file.replace(isWide ? 184 : 76, 4, littleEndian(file.size() - 256, 4));
}

std::string chainModel() {
    ge::ModelDef model;
    addChain(model, "root", "Relu", 4);
    return offlineModel({model}, true);
}

TEST(GraphFileName, TellsGraphsFromOtherFiles) {
    for (const char* name : {"ge_proto_1_Build.txt", "ge_onnx_1.pbtxt", "a.om", "ms_output.pb", "ms_output_1.ir"}) {
        EXPECT_TRUE(isGraphFileName(name)) << name;
    }
    for (const char* name : {"", "notes.txt", "ge_proto_1.pbtxt", "model.pb", "Add.om.1.2.3", "ms_output.csv"}) {
        EXPECT_FALSE(isGraphFileName(name)) << name;
    }
}

TEST_F(GeGraph, ReadsEdgesAndSubgraphsFromText) {
    for (const std::string& text : {kText, withMarkAndCrLf(kText)}) {
        const GraphFile file = must(read(text, "ge_proto_00007_graph_12_Build.txt"));
        EXPECT_THAT(problemsOf(file), IsEmpty());
        const Graph& root = file.graphs.at(0);
        EXPECT_THAT(outline(root),
                    ElementsAre("w:a Const()", "conv Conv2D(-, w:a:0, ^late)", "late NoOp()", "call If(conv:1)"));
        EXPECT_EQ(root.number, 12);
        EXPECT_EQ(root.nodes[2].role, NodeRole::Ordering);
        EXPECT_THAT(root.nodes[3].subgraphs, ElementsAre(file.graphs.at(1).name));
        EXPECT_THAT(outline(file.graphs[1]), ElementsAre("conv Data()"));
    }
}

TEST_F(GeGraph, ReadsPortsAndTheAttributesThatMatter) {
    const Graph graph = must(read(kText)).graphs.at(0);
    const GraphNode& conv = graph.nodes.at(1);
    EXPECT_THAT(graph.nodes[0].attributes, ElementsAre(Attribute{"value", "[3, -2]"}));
    EXPECT_THAT(conv.attributes,
                ElementsAre(Attribute{"alpha", "-Inf"}, Attribute{"groups", "4"}, Attribute{"kernel", "te_conv"},
                            Attribute{"strides", "[1, 2]"}, Attribute{"to", "int32"}));
    EXPECT_THAT(conv.originalNames, ElementsAre("c1", "relu"));
    EXPECT_EQ(graph.specs[conv.outputPorts.at(0).spec], (TensorSpec{.type = ElementType::Float32,
                                                                    .format = "FRACTAL_Z",
                                                                    .shape = Shape{7},
                                                                    .logicalShape = Shape{5},
                                                                    .logicalFormat = "NHWC",
                                                                    .groups = 96}));
    EXPECT_EQ(conv.outputPorts[0].original, "relu:2");
    EXPECT_FALSE(conv.outputPorts[0].isInL1);
    EXPECT_TRUE(conv.outputPorts.at(1).isInL1);
    EXPECT_EQ(conv.outputPorts[1].redirection, "w:a:output:0");
    EXPECT_EQ(conv.outputPorts[1].spec, 0);
    EXPECT_EQ(graph.nodes[0].outputPorts.at(0).spec, conv.inputPorts[1].spec);
}

TEST_F(GeGraph, GivesAFilterTheGroupsOfItsConvolutionButNotOfARegrouping) {
    const Graph graph = must(read(R"(graph {
        op { name: "w1" output_desc { layout: "FRACTAL_Z" } } op { name: "w2" output_desc { layout: "FRACTAL_Z" } }
        op { name: "conv" input: "w1:0" attr { key: "groups" value { i: 4 } } input_desc { layout: "FRACTAL_Z" } }
        op { name: "regroup" input: "w2:0" attr { key: "groups" value { i: 8 } }
             input_desc { layout: "FRACTAL_Z" } output_desc { layout: "FRACTAL_Z:8" } } })"))
                            .graphs.at(0);
    EXPECT_EQ(graph.specs[graph.nodes.at(0).outputPorts.at(0).spec].groups, 4);
    EXPECT_EQ(graph.nodes.at(2).inputPorts.at(0).spec, graph.nodes[0].outputPorts[0].spec);
    EXPECT_EQ(graph.specs[graph.nodes[1].outputPorts.at(0).spec].groups, 1);
}

TEST_F(GeGraph, ReadsJson) {
    const Graph graph = must(read(kJson)).graphs.at(0);
    EXPECT_THAT(outline(graph), ElementsAre("é😀/x Data()", "out NetOutput(-, é😀/x:1)"));
    EXPECT_THAT(graph.nodes[0].attributes,
                ElementsAre(Attribute{"eps", "0.5"}, Attribute{"on", "true"}, Attribute{"pads", "[[1, 2], []]"}));
    EXPECT_EQ(graph.specs[graph.nodes[0].outputPorts.at(1).spec],
              (TensorSpec{.type = ElementType::Float16, .format = "ND", .shape = Shape{2, 3}}));
}

TEST_F(GeGraph, ReadsOnnxText) {
    const GraphFile file = must(read(kOnnx));
    const Graph& root = file.graphs.at(0);
    EXPECT_THAT(outline(root), ElementsAre("k Const()", "part_PartitionedCall_0 PartitionedCall(k:0)"));
    EXPECT_THAT(root.nodes[0].attributes, ElementsAre(Attribute{"axis", "0"}, Attribute{"value", "1.5"}));
    ASSERT_EQ(root.nodes[0].outputPorts.size(), 1);
    EXPECT_EQ(root.nodes[0].outputPorts[0].original, "old:0");
    EXPECT_EQ(root.specs[root.nodes[0].outputPorts[0].spec],
              (TensorSpec{.type = ElementType::Float16, .shape = Shape{1, 16}, .logicalFormat = "NCHW"}));
    EXPECT_THAT(root.nodes[1].subgraphs, ElementsAre("part"));
    EXPECT_THAT(outline(file.graphs.at(1)), ElementsAre("in Data()"));
}

TEST_F(GeGraph, ReadsOfflineModelsWithEitherTableAndCompiledSubgraphs) {
    std::vector<ge::ModelDef> models(2);
    addChain(models[0], "root", "Relu", 2);
    addChain(models[0], "part", "Abs", 1);
    addChain(models[1], "part", "FusedAbs", 1);
    for (const bool isWide : {false, true}) {
        const GraphFile file = must(read(offlineModel(models, isWide)));
        EXPECT_THAT(problemsOf(file), IsEmpty());
        ASSERT_EQ(file.graphs.size(), 2);
        EXPECT_THAT(outline(file.graphs[0]), ElementsAre("op0 Relu(-)", "op1 Relu(op0:0)"));
        EXPECT_THAT(outline(file.graphs[1]), ElementsAre("op0 FusedAbs(-)"));
        EXPECT_EQ(file.graphs[0].specs.at(1).shape, Shape{300});
    }
}

TEST_F(GeGraph, ExpandsCompressedAttributes) {
    ge::ModelDef model;
    ge::OpDef& op = *addChain(model, "root", "Pad", 1).mutable_op(0);
    addAttribute(op, "\0\x03"s).mutable_list()->add_f(0.25F);
    addAttribute(op, "\0\x02\x02"s).set_i(1); // 1 + 1 * 127
    addAttribute(op, "\0\x7F\x7F"s).set_i(1);
    addAttribute(model, "om_compress_version").set_i(1);
    ge::ListValue& names = *addAttribute(model, "attr_name_enum").mutable_list();
    ge::ListValue& usesStrings = *addAttribute(model, "attrs_use_string_value").mutable_list();
    for (int index = 0; index <= 128; ++index) {
        names.add_s("name" + std::to_string(index));
        usesStrings.add_b(index == 128);
    }
    ge::ListValue& strings = *addAttribute(model, "attr_value_enum").mutable_list();
    strings.add_s("SAME");
    strings.add_s("VALID");
    const std::string file = offlineModel({model}, false);
    EXPECT_THAT(must(read(file)).graphs.at(0).nodes.at(0).attributes,
                ElementsAre(Attribute{"name128", "VALID"}, Attribute{"name2", "[0.25]"}));
    expectSoundAfterMutations(file);
}

TEST_F(GeGraph, ReportsFlawsButNotLoops) {
    const GraphFile file = must(read(R"(graph {
        op { name: "a" input: ["x1:0", "x2:0", "x3:-1", "x4:0", "x5:0"] subgraph_name: "gone" }
        op { name: "a" } op { name: "a#2" }
        op { name: "p" input: "q:0" } op { name: "q" input: "p:-1" }
        op { name: "merge" input: "next:0" } op { name: "next" type: "NextIteration" input: "merge:0" } })"));
    EXPECT_THAT(problemsOf(file),
                ElementsAre(HasSubstr("x1"), HasSubstr("x2"), HasSubstr("x3"),
                            "2 more inputs come from nodes that are not in the graph", HasSubstr("shown as a#3"),
                            "the edge from p to q closes a cycle", HasSubstr("gone")));
    EXPECT_EQ(outline(file.graphs.at(0)).at(0), "a (-, -, -, -)");
    EXPECT_THAT(file.graphs[0].nodes[0].subgraphs, IsEmpty());
}

TEST_F(GeGraph, KeepsAttributesShortWhereverABlockEnds) {
    std::string attributes;
    for (std::size_t index = 0; index < 2 * kMaxAttributes; ++index) {
        attributes += R"(attr { key: "n" value { i: 1 } })";
    }
    std::string escapes;
    while (escapes.size() < 2 * ByteStream::kBlockSize) {
        escapes += R"(x\\\")";
    }
    for (std::size_t shift = 0; shift < 5; ++shift) {
        std::string text(shift, ' ');
        text.append(R"(graph { op { name: "a" attr { key: "long" value { s: ")").append(escapes);
        text.append(R"(\\" } })").append(attributes).append(R"(} op { name: "b" } })");
        const Graph graph = must(read(text)).graphs.at(0);
        ASSERT_THAT(outline(graph), ElementsAre("a ()", "b ()"));
        ASSERT_EQ(graph.nodes[0].attributes.size(), kMaxAttributes);
        EXPECT_THAT(graph.nodes[0].attributes[0].value, testing::StartsWith(R"(x\"x\")"));
        EXPECT_EQ(graph.nodes[0].attributes[0].value.size(), kMaxAttributeSize + 3);
    }
}

TEST_F(GeGraph, SaysWhyAFileCannotBeRead) {
    for (const char* content : {"", "some words", R"({"graph": 3})", "\x08\x07\x3A\x02\x0A\x01"}) {
        EXPECT_THAT(errorOf(read(content, "a.om")), HasSubstr("a.om: not a graph file"));
    }
    EXPECT_THAT(errorOf(read(chainModel().replace(80, 1, "\x01"))), HasSubstr("encrypted"));
    EXPECT_THAT(errorOf(read(chainModel().replace(256, 4, "\xFF\xFF\xFF\x7F"))), HasSubstr("table is damaged"));
    std::string nested = "graph {";
    for (int depth = 0; depth < 10'000; ++depth) {
        nested += R"(node { op_type: "ge:If" attribute { g {)";
    }
    EXPECT_THAT(errorOf(read(nested)), HasSubstr("nest more than 64 deep"));
}

TEST_F(GeGraph, StopsWhenAsked) {
    std::stop_source source;
    const Job job{source.get_token(), [&](const Progress&) { source.request_stop(); }};
    const Result<GraphFile> file = readGraphFile(folder.write("g", kText), job);
    ASSERT_FALSE(file);
    EXPECT_TRUE(file.error().cancelled);
}

TEST_F(GeGraph, GivesTheWholeNodesOfACutOffFile) {
    expectWholeNodesAtEveryCut(kText, kText.rfind("}\ngraph"));
    expectWholeNodesAtEveryCut(kJson, kJson.size());
    expectWholeNodesAtEveryCut(kOnnx, kOnnx.size());
    expectWholeNodesAtEveryCut(chainModel(), chainModel().size());
}

TEST_F(GeGraph, SurvivesMutations) {
    for (const std::string& content : {kText, kJson, kOnnx, chainModel()}) {
        expectSoundAfterMutations(content);
    }
}

} // namespace
} // namespace dumpscope::test
