#include "core/report/graph_report.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/common_parts.h"
#include "core/report/gap_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {
namespace {

/// As GE spells them: "producer:0", or "producer:-1" for a control edge.
CellList inputsOf(const Graph& graph, const GraphNode& node, const Cell& unconnected = {}) {
    CellList inputs;
    for (const std::optional<NodeOutput>& input : node.inputs) {
        inputs.items.push_back(input ? Cell(fmt::format("{}:{}", graph[input->node].name, input->slot)) : unconnected);
    }
    for (const NodeId control : node.controlInputs) {
        inputs.items.emplace_back(graph[control].name + ":-1");
    }
    return inputs;
}

Table graphsTable(const Networks& networks) {
    const auto fill = [&networks](std::size_t row, std::vector<Cell>& cells) {
        const Network& network = networks.networks[row];
        CellList nodes;
        for (const GraphNode& node : network.graph->nodes) {
            nodes.items.emplace_back(CellRecord{{{"name", std::string_view(node.name)},
                                                 {"type", std::string_view(node.type)},
                                                 {"inputs", inputsOf(*network.graph, node)}}});
        }
        cells = {std::string_view(network.graph->name), textCell(std::string_view(network.file)), network.isInferred()};
        cells.emplace_back(std::move(nodes));
    };
    return {.key = "graphs",
            .columns = {{"name"}, {"file"}, {"inferred"}, {"nodes"}},
            .rows = networks.networks.size(),
            .fill = fill,
            .audience = Audience::Programs};
}

Table nodesTable(const Networks& networks) {
    std::vector<std::size_t> starts{0};
    for (const Network& network : networks.networks) {
        starts.push_back(starts.back() + network.graph->nodes.size());
    }
    const auto fill = [&networks, starts](std::size_t row, std::vector<Cell>& cells) {
        const auto index = static_cast<std::size_t>(std::ranges::upper_bound(starts, row) - starts.begin() - 1);
        const Graph& graph = *networks.networks[index].graph;
        const GraphNode& node = graph.nodes[row - starts[index]];
        cells = {std::string_view(graph.name), std::string_view(node.type), std::string_view(node.name),
                 inputsOf(graph, node, std::string_view("-"))};
    };
    return {.key = "nodes",
            .title = translated("Nodes"),
            .columns = {{"graph", translated("Graph")},
                        {"type", translated("Type")},
                        {"name", translated("Name")},
                        {"inputs", translated("Inputs")}},
            .rows = starts.back(),
            .fill = fill,
            .audience = Audience::People};
}

} // namespace

Report graphReport(const Catalog& catalog, const Networks& networks) {
    Report report = catalog.size() > 0 ? reportOn(catalog, translated("graph"))
                                       : Report{.title = "Dumpscope: " + std::string(translated("graph"))};
    std::vector<Error> problems = catalog.problems();
    problems.insert(problems.end(), networks.problems.begin(), networks.problems.end());
    // Gaps among the tensors do not matter to a graph.
    Completeness completeness;
    completeness.add(problems);
    report.tables = {nodesTable(networks), graphsTable(networks), problemsTable(std::move(problems))};
    report.headline = networks.networks.empty()
                          ? translated("No graph was found, and no dump to infer one from")
                          : translatedPlural("{} graph", "{} graphs", networks.networks.size()) + ", " +
                                translatedPlural("{} node", "{} nodes", report.tables.front().rows);
    if (std::ranges::any_of(networks.networks, &Network::isInferred)) {
        report.remarks.emplace_back(
            translated("The edges are inferred from equal contents of outputs and inputs, in one step of one rank."));
    }
    addCompleteness(report, completeness);
    return report;
}

} // namespace dumpscope
