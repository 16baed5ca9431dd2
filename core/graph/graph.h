#pragma once

#include "core/base/attribute.h"
#include "core/base/error.h"
#include "core/base/id.h"
#include "core/tensor/tensor_spec.h"

#include <vector>

// The one model for every graph format.
namespace dumpscope {

struct GraphNode;
using NodeId = Id<GraphNode>;

enum class NodeRole : std::uint8_t {
    Operator,
    /// Data that is fed in.
    Input,
    /// A weight or a variable. MindSpore does not tell these from inputs.
    Parameter,
    Constant,
    /// Passes its first input on and launches no kernel: Load, Depend, and the like.
    PassThrough,
    /// Picks output `selectedOutput` of its first input.
    TupleItem,
    /// Gathers its inputs into one value.
    Tuple,
    /// Only orders other nodes, and carries no tensor: UpdateState, NoOp.
    Ordering,
    /// Where the graph's results end.
    Output,
};

/// One output of a node.
struct NodeOutput {
    NodeId node;
    std::uint32_t slot = 0;

    auto operator<=>(const NodeOutput&) const = default;
};

/// What a graph says about one input or output of a node.
struct Port {
    /// A position in `Graph::specs`, whose entries have no size.
    std::uint32_t spec = 0;
    /// The output that it equals in the graph from before fusion: "conv1/Relu:0".
    std::string original;
    /// "node:output:0": the dump holds that tensor in this slot.
    std::string redirection;
    /// In on-chip memory, so it is dumped as a buffer and later tensors move up in the list.
    bool isInL1 = false;
};

struct GraphNode {
    /// The full name, with its scopes. Unique in its graph.
    std::string name;
    std::string type;
    NodeRole role = NodeRole::Operator;
    /// By port; absent where nothing is connected.
    std::vector<std::optional<NodeOutput>> inputs;
    std::vector<NodeId> controlInputs;
    std::uint32_t selectedOutput = 0;
    /// Either may be shorter than the real list, or empty.
    std::vector<Port> inputPorts;
    std::vector<Port> outputPorts;
    /// Short texts for people. The value of a small constant is the attribute "value"; large ones are never kept.
    std::vector<Attribute> attributes;
    /// One line for each frame, innermost first.
    std::string sourceLines;
    /// The operators that were fused into this one.
    std::vector<std::string> originalNames;
    /// Names of graphs in the same file.
    std::vector<std::string> subgraphs;
    /// Its output feeds the next round of a loop, so a cycle through it is no flaw. Only `GraphBuilder` reads this.
    bool closesLoop = false;
};

struct Graph {
    std::string name;
    /// The number that dump folders know it by, if the file gives one.
    std::optional<std::uint32_t> number;
    std::vector<GraphNode> nodes;
    /// The first is the spec of a port about which nothing is known.
    std::vector<TensorSpec> specs{1};

    const GraphNode& operator[](NodeId id) const { return nodes[id.index()]; }
};

struct ModelName {
    std::string text;
    /// An offline model's header keeps only the start of a long name.
    bool mayBeCut = false;
};

struct GraphFile {
    std::string path;
    /// The root graph first, then its subgraphs.
    std::vector<Graph> graphs;
    /// Why the graphs are partial or doubtful: a cut-off file, dangling edges, duplicate names, cycles.
    std::vector<Error> problems;
    /// Set where the file is not at hand; otherwise it is read when it is needed.
    std::optional<ModelName> modelName;
};

} // namespace dumpscope
