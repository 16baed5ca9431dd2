#include "core/graph/graph_builder.h"

#include "core/base/hash.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace dumpscope {
namespace {

using Kind = GraphFlaws::Kind;

void renameDuplicates(Graph& graph, GraphFlaws& flaws) {
    std::unordered_map<std::string_view, std::uint32_t> uses(graph.nodes.size());
    std::vector<GraphNode*> duplicates;
    for (GraphNode& node : graph.nodes) {
        if (!uses.emplace(node.name, 1).second) {
            duplicates.push_back(&node);
        }
    }
    for (GraphNode* node : duplicates) {
        std::string name;
        do {
            name = fmt::format("{}#{}", node->name, ++uses[node->name]);
        } while (uses.contains(name));
        flaws.add(Kind::DuplicateName,
                  Message("two nodes are named {}; the later is shown as {}", printable(node->name), printable(name)));
        node->name = std::move(name);
    }
}

/// Counts data inputs first, then control inputs.
std::optional<NodeId> producerAt(const GraphNode& node, std::size_t position) {
    if (position >= node.inputs.size()) {
        return node.controlInputs[position - node.inputs.size()];
    }
    return node.inputs[position] ? std::optional(node.inputs[position]->node) : std::nullopt;
}

/// A depth-first search with a stack of its own, as a chain can be as long as the graph.
void reportCycles(const Graph& graph, GraphFlaws& flaws) {
    enum class State : std::uint8_t { Unseen, Open, Done };
    std::vector<State> states(graph.nodes.size(), State::Unseen);
    std::vector<std::pair<NodeId, std::size_t>> path;
    const auto open = [&](NodeId id) {
        if (states[id.index()] == State::Unseen) {
            states[id.index()] = State::Open;
            path.emplace_back(id, 0);
        }
    };
    for (std::size_t start = 0; start < graph.nodes.size(); ++start) {
        open(NodeId(start));
        while (!path.empty()) {
            const NodeId id = path.back().first;
            const GraphNode& node = graph[id];
            const std::size_t position = path.back().second++;
            if (position == node.inputs.size() + node.controlInputs.size()) {
                states[id.index()] = State::Done;
                path.pop_back();
                continue;
            }
            const std::optional<NodeId> producer = producerAt(node, position);
            if (!producer || graph[*producer].closesLoop) {
                continue;
            }
            if (states[producer->index()] == State::Open) {
                flaws.add(Kind::Cycle, Message("the edge from {} to {} closes a cycle",
                                               printable(graph[*producer].name), printable(node.name)));
            }
            open(*producer);
        }
    }
}

Message unlistedFlaws(Kind kind, std::uint64_t count) {
    switch (kind) {
    case Kind::DanglingEdge:
        return Message::plural("{} more input comes from a node that is not in the graph",
                               "{} more inputs come from nodes that are not in the graph", count);
    case Kind::DuplicateName:
        return Message::plural("{} more node has a name that is already taken",
                               "{} more nodes have names that are already taken", count);
    case Kind::Cycle:
        return Message::plural("{} more edge closes a cycle", "{} more edges close cycles", count);
    case Kind::MissingSubgraph:
        return Message::plural("{} more subgraph is not in the file", "{} more subgraphs are not in the file", count);
    }
    return {};
}

} // namespace

void GraphFlaws::add(Kind kind, Message message) {
    Tally& tally = m_tallies[static_cast<std::size_t>(kind)];
    if (tally.listed.size() < kListedPerKind) {
        tally.listed.push_back(std::move(message));
    } else {
        ++tally.unlisted;
    }
}

std::vector<Error> GraphFlaws::errors(const std::string& path) const {
    std::vector<Error> errors;
    for (std::size_t kind = 0; kind < m_tallies.size(); ++kind) {
        for (const Message& message : m_tallies[kind].listed) {
            errors.push_back({path, message});
        }
        if (m_tallies[kind].unlisted > 0) {
            errors.push_back({path, unlistedFlaws(static_cast<Kind>(kind), m_tallies[kind].unlisted)});
        }
    }
    return errors;
}

std::uint32_t GraphBuilder::intern(const TensorSpec& spec) {
    if (spec == m_graph.specs.front()) {
        return 0;
    }
    // A spec's own hash leaves these out, and a file can vary them without end.
    const std::uint64_t hash =
        Hash().add(spec.hash()).add(spec.groups).add(spec.typeName).add(spec.logicalFormat).value();
    for (auto [it, end] = m_specsByHash.equal_range(hash); it != end; ++it) {
        if (m_graph.specs[it->second] == spec) {
            return it->second;
        }
    }
    m_graph.specs.push_back(spec);
    return m_specsByHash.emplace(hash, static_cast<std::uint32_t>(m_graph.specs.size() - 1))->second;
}

void GraphBuilder::add(std::string key, GraphNode node, std::vector<NamedInput> inputs) {
    m_ids.try_emplace(std::move(key), m_graph.nodes.size());
    m_graph.nodes.push_back(std::move(node));
    m_inputs.push_back(std::move(inputs));
}

void GraphBuilder::resolveInputs(GraphFlaws& flaws, bool isPartial) {
    for (std::size_t index = 0; index < m_inputs.size(); ++index) {
        GraphNode& node = m_graph.nodes[index];
        node.inputs.reserve(m_inputs[index].size());
        for (const NamedInput& input : m_inputs[index]) {
            const auto found = input.producer.empty() ? m_ids.end() : m_ids.find(input.producer);
            const bool isConnected = found != m_ids.end();
            if (!isConnected && !input.producer.empty() && !isPartial) {
                flaws.add(Kind::DanglingEdge, Message("{} has an input from {}, which is not in the graph",
                                                      printable(node.name), printable(input.producer)));
            }
            if (input.slot != NamedInput::kControl) {
                node.inputs.push_back(isConnected ? std::optional(NodeOutput{found->second, input.slot})
                                                  : std::nullopt);
            } else if (isConnected) {
                node.controlInputs.push_back(found->second);
            }
        }
    }
}

Graph& GraphBuilder::link(GraphFlaws& flaws, bool isPartial) {
    renameDuplicates(m_graph, flaws);
    resolveInputs(flaws, isPartial);
    reportCycles(m_graph, flaws);
    return m_graph;
}

} // namespace dumpscope
