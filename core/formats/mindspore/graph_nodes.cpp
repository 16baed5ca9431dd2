#include "core/formats/mindspore/graph_nodes.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace dumpscope::mindspore {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

NodeRole roleOf(std::string_view type) {
    using enum NodeRole;
    static const std::unordered_map<std::string_view, NodeRole> kRoles{
        {"tuplegetitem", TupleItem}, {"listgetitem", TupleItem},  {"maketuple", Tuple},
        {"makelist", Tuple},         {"load", PassThrough},       {"depend", PassThrough},
        {"updatestate", Ordering},   {"controldepend", Ordering}, {"return", Output},
    };
    std::string plain = lowerCase(type);
    std::erase(plain, '_');
    const auto found = kRoles.find(plain);
    return found == kRoles.end() ? Operator : found->second;
}

struct Frame {
    std::string_view path;
    std::string_view line;
    std::string_view source;
    bool hasColumns = false;
};

/// Takes "<path>(<line>)/<source>/" and "<path>:<line>[~<line>][, <column>~<column>]/<source>/".
std::optional<Frame> parseFrame(std::string_view text) {
    text = text.substr(0, text.find("<~~"));
    for (std::size_t at = text.find_first_of(":("); at != kNowhere; at = text.find_first_of(":(", at + 1)) {
        std::string_view rest = text.substr(at + 1);
        const std::string_view line = rest.substr(0, rest.find_first_not_of("0123456789"));
        const std::string_view place = rest.substr(0, rest.find_first_not_of("0123456789~, )"));
        rest.remove_prefix(place.size());
        const bool bracketsMatch = (text[at] == '(') == place.ends_with(')');
        const bool sourceOrNothingFollows = rest.empty() || rest.starts_with('/');
        if (line.empty() || !bracketsMatch || !sourceOrNothingFollows) {
            continue;
        }
        if (!rest.empty()) {
            rest.remove_prefix(1);
        }
        if (rest.ends_with('/')) {
            rest.remove_suffix(1);
        }
        return Frame{text.substr(0, at), line, trimmed(rest), place.find(',') != kNowhere};
    }
    return std::nullopt;
}

void appendStack(std::vector<Frame>& stack, std::string& lines) {
    // The releases that give columns list the outermost frame first, a line once for each expression on it, and the
    // heading of each function.
    if (!stack.empty() && stack.front().hasColumns) {
        std::ranges::reverse(stack);
        const auto isHeading = [](const Frame& f) { return f.source.starts_with("def ") || f.source.starts_with('@'); };
        if (!std::ranges::all_of(stack, isHeading)) {
            std::erase_if(stack, isHeading);
        }
    }
    const auto isSameLine = [](const Frame& a, const Frame& b) { return a.line == b.line && a.path == b.path; };
    stack.erase(std::unique(stack.begin(), stack.end(), isSameLine), stack.end());
    stack.resize(std::min(stack.size(), kMaxSourceFrames));
    for (const Frame& frame : stack) {
        lines += fmt::format("{}{}:{}{}{}", lines.empty() ? "" : "\n", printable(frame.path), frame.line,
                             frame.source.empty() ? "" : ": ", printable(frame.source.substr(0, kMaxAttributeSize)));
    }
    stack.clear();
}

/// A node that picks by a computed or missing index is left as an ordinary operator, since no edge can be followed.
void resolveSelection(GraphNode& node, const Graph& graph) {
    std::optional<Shape> index;
    if (node.inputs.size() > 1 && node.inputs[1] && graph[node.inputs[1]->node].role == NodeRole::Constant) {
        index = parseShape(attributeOf(graph[node.inputs[1]->node], kValueAttribute));
    }
    if (index && index->size() == 1 && std::in_range<std::uint32_t>(index->front())) {
        node.selectedOutput = static_cast<std::uint32_t>(index->front());
    } else {
        node.role = NodeRole::Operator;
    }
}

} // namespace

GraphNode parameterNode(std::string name) {
    return {.name = std::move(name), .type = "Parameter", .role = NodeRole::Parameter};
}

GraphNode constantNode(std::string name, std::string_view value, bool isMonad) {
    GraphNode node{.name = std::move(name), .type = "Const", .role = isMonad ? NodeRole::Ordering : NodeRole::Constant};
    addAttribute(node, kValueAttribute, value);
    return node;
}

void completeOperator(GraphNode& node, std::string_view scope, std::string_view key) {
    node.role = roleOf(node.type);
    // Some releases give a Load the name of the parameter that it loads.
    if (node.name.empty() || (node.role == NodeRole::PassThrough && node.name.find("-op") == kNowhere)) {
        node.name = fmt::format("{}{}{}-op{}", scope, scope.empty() ? "" : "/", node.type, key);
    }
    // Their order in a file is that of a hash table.
    std::ranges::sort(node.attributes, {}, &Attribute::name);
}

bool isBookkeeping(std::string_view attribute) {
    static const auto kList =
        split("HasRunMindIR IsFeatureMapInputList IsFeatureMapOutput atomic_output_clean_indexs "
              "atomic_workspace_clean_indexs comm cust_aicpu input_names is_AICPU_kernel is_backed_cast "
              "is_backend_cast is_kernel_dynamic_impl label_for_insert_stream_active me_op_name no_eliminate "
              "op_adaptation_processed output_names output_used_num pri_format side_effect_mem side_effect_propagate "
              "stream_id tbe_fusion_type visited",
              ' ');
    static const std::unordered_set<std::string_view> kNames(kList.begin(), kList.end());
    return attribute.starts_with('_') || kNames.contains(attribute);
}

std::string sourceLinesOf(std::string_view listing) {
    constexpr std::string_view kOpening = "In file ";
    std::string lines;
    std::vector<Frame> stack;
    for (const std::string_view line : split(listing, '\n')) {
        const std::size_t opening = line.find(kOpening);
        // A heading or a dash starts the stack of another of the nodes that this one was made from.
        if (opening == kNowhere || line.substr(0, opening).find('-') != kNowhere) {
            appendStack(stack, lines);
        }
        if (opening == kNowhere) {
            continue;
        }
        if (const std::optional<Frame> frame = parseFrame(trimmed(line.substr(opening + kOpening.size())))) {
            stack.push_back(*frame);
        }
    }
    appendStack(stack, lines);
    return lines;
}

TensorSpec logicalSpec(std::string_view type, std::optional<Shape> shape) {
    TensorSpec spec;
    spec.setType(type);
    if (shape && shape->size() <= kMaxRank && std::ranges::all_of(*shape, [](auto extent) { return extent >= -1; })) {
        spec.shape = shape;
        spec.logicalShape = std::move(shape);
    }
    return spec;
}

Graph finishGraph(GraphBuilder& builder, std::string name, GraphFlaws& flaws, bool isPartial) {
    Graph& graph = builder.link(flaws, isPartial);
    graph.number = name.starts_with("kernel_graph") ? graphNumberIn(name) : std::nullopt;
    graph.name = std::move(name);
    for (GraphNode& node : graph.nodes) {
        if (node.role == NodeRole::TupleItem) {
            resolveSelection(node, graph);
        }
    }
    return std::move(graph);
}

} // namespace dumpscope::mindspore
