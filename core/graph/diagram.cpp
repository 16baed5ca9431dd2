#include "core/graph/diagram.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace dumpscope {
namespace {

using ItemId = Outline::ItemId;

// Text is not measured here; the painter shortens what does not fit.
constexpr double kTitleLetter = 7.2;
constexpr double kSmallLetter = 5.9;
constexpr double kWidestBox = 260;
constexpr double kScopeMargin = 16;
constexpr std::size_t kMostRows = 4;
constexpr std::size_t kLongestEdge = 16;
constexpr std::size_t kMostEdgesOfANode = 8;
constexpr std::size_t kMostLabelledEdges = 130;
constexpr std::size_t kBoxesAtAGlance = 32;
constexpr std::size_t kMostNeighbours = 40;

std::string portText(const Graph& graph, Source source, bool withType) {
    const std::vector<Port>& ports = graph[source.node].outputPorts;
    const TensorSpec& spec = graph.specs[source.slot < ports.size() ? ports[source.slot].spec : 0];
    const std::optional<Shape>& shape = spec.logicalShape ? spec.logicalShape : spec.shape;
    const std::string_view type = !spec.typeName.empty() || spec.type == ElementType::Untyped
                                      ? std::string_view(spec.typeName)
                                      : traits(spec.type).name;
    return std::string(trimmed(fmt::format("{} {}", withType ? type : "", shape ? shapeText(*shape) : "")));
}

std::string rowText(const Graph& graph, NodeId id) {
    const GraphNode& node = graph[id];
    const auto value = std::ranges::find(node.attributes, "value", &Attribute::name);
    if (value != node.attributes.end() && value->value.size() <= 24) {
        return "= " + value->value;
    }
    const std::string_view name = node.role == NodeRole::Constant ? "constant" : afterLast(node.name, '/');
    return fmt::format("{}  {}", name.size() > 24 ? "…" + validUtf8(name.substr(name.size() - 22)) : std::string(name),
                       portText(graph, {id}, false));
}

void fitBox(Diagram::Box& box) {
    double width = static_cast<double>(box.title.size()) * kTitleLetter + (box.kind == Diagram::Kind::Node ? 24 : 40);
    for (const std::string& row : box.rows) {
        width = std::max(width, static_cast<double>(row.size()) * kSmallLetter + 18);
    }
    box.rect.width = std::clamp(width, 64.0, kWidestBox);
    box.rect.height = Diagram::kHeaderHeight + static_cast<double>(box.rows.size()) * Diagram::kRowHeight +
                      (box.rows.empty() ? 0 : 6);
}

void shift(Diagram& diagram, double x, double y) {
    for (Diagram::Box& box : diagram.boxes) {
        box.rect.x += x;
        box.rect.y += y;
    }
    for (Diagram::Line& line : diagram.lines) {
        line.route.label = {line.route.label.x + x, line.route.label.y + y};
        for (Point& point : line.route.points) {
            point = {point.x + x, point.y + y};
        }
    }
}

struct Connection {
    std::size_t from;
    std::size_t to;
    Outline::Edge first;
    std::size_t count = 0;
};

/// Long edges, and all but the nearest of a hub's, are what makes a layout slow and a picture a tangle.
std::vector<Connection> dropLongEdges(std::vector<Connection> connections, std::vector<Diagram::Box>& boxes) {
    std::vector<std::size_t> ranks(boxes.size());
    std::vector<std::size_t> nearestConsumer(boxes.size(), SIZE_MAX);
    std::ranges::sort(connections, {}, [](const Connection& c) { return std::pair(c.to, c.from); });
    for (const Connection& c : connections) {
        ranks[c.to] = std::max(ranks[c.to], c.from < c.to ? ranks[c.from] + 1 : 0);
    }
    // A node without inputs sinks to its first consumer.
    for (const Connection& c : connections) {
        nearestConsumer[c.from] = std::min(nearestConsumer[c.from], ranks[c.to]);
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        ranks[i] = ranks[i] == 0 && nearestConsumer[i] != SIZE_MAX ? std::max<std::size_t>(nearestConsumer[i], 1) - 1
                                                                   : ranks[i];
    }
    const auto lengthOf = [&](const Connection& c) {
        return std::max(ranks[c.from], ranks[c.to]) - std::min(ranks[c.from], ranks[c.to]);
    };
    std::ranges::stable_sort(connections, {}, lengthOf);
    std::vector<std::uint32_t> outgoing(boxes.size());
    std::vector<std::uint32_t> incoming(boxes.size());
    std::erase_if(connections, [&](const Connection& c) {
        const bool hidden =
            lengthOf(c) > kLongestEdge || outgoing[c.from] >= kMostEdgesOfANode || incoming[c.to] >= kMostEdgesOfANode;
        ++(hidden ? boxes[c.from].hiddenOutputs : outgoing[c.from]);
        ++(hidden ? boxes[c.to].hiddenInputs : incoming[c.to]);
        return hidden;
    });
    return connections;
}

class Drawer {
public:
    Drawer(const Graph& graph, const Outline& outline, const OpenScopes& open, const std::stop_token& stop)
        : m_graph(graph), m_outline(outline), m_open(open), m_stop(stop) {}

    /// Lays out items of one depth, or else nodes, with the edges among them.
    Result<Diagram> draw(const std::vector<ItemId>& items, bool countsOutside = false) const {
        std::vector<Diagram::Box> boxes;
        std::vector<Diagram> contents(items.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            ASSIGN_OR_RETURN(boxes.emplace_back(), boxOf(items[i], contents[i]));
        }
        const std::vector<Connection> connections = dropLongEdges(connect(items, boxes, countsOutside), boxes);
        PlacementRequest request;
        std::vector<Diagram::Line> lines;
        for (const Diagram::Box& box : boxes) {
            request.sizes.push_back({box.rect.width, box.rect.height});
        }
        for (const auto& [from, to, first, count] : connections) {
            const bool isLabelled = connections.size() <= kMostLabelledEdges && !first.isControl;
            lines.push_back({{},
                             !isLabelled ? ""
                             : count > 1 ? countText(count, translated("tensor"))
                                         : portText(m_graph, first.from, true),
                             first.isControl,
                             items[from],
                             items[to]});
            request.edges.push_back(
                {from, to,
                 lines.back().label.empty() ? 0 : static_cast<double>(lines.back().label.size()) * kSmallLetter + 6});
        }
        ASSIGN_OR_RETURN(Placement placement, placeWithDot(request, m_stop));

        Diagram diagram{.size = placement.size, .lines = std::move(lines)};
        for (std::size_t i = 0; i < diagram.lines.size(); ++i) {
            diagram.lines[i].route = std::move(placement.edges[i]);
        }
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const Rect rect = boxes[i].rect = placement.nodes[i];
            diagram.boxes.push_back(std::move(boxes[i]));
            shift(contents[i], rect.x + (rect.width - contents[i].size.x) / 2,
                  rect.y + Diagram::kHeaderHeight + kScopeMargin);
            std::ranges::move(contents[i].boxes, std::back_inserter(diagram.boxes));
            std::ranges::move(contents[i].lines, std::back_inserter(diagram.lines));
        }
        return diagram;
    }

private:
    Result<Diagram::Box> boxOf(ItemId id, Diagram& content) const {
        const Outline::Item& item = m_outline[id];
        Diagram::Box box{.kind = item.node             ? Diagram::Kind::Node
                                 : m_open.contains(id) ? Diagram::Kind::OpenScope
                                                       : Diagram::Kind::ClosedScope,
                         .item = id,
                         .title = item.title};
        if (item.node) {
            const GraphNode& node = m_graph[*item.node];
            const std::span<const NodeId> rows = m_outline.rowsOf(*item.node);
            box.family = familyOf(node);
            box.title = node.type.empty() || node.role == NodeRole::Input ? afterLast(node.name, '/') : node.type;
            for (std::size_t i = 0; i < std::min(rows.size(), kMostRows); ++i) {
                box.rows.push_back(i + 1 == kMostRows && rows.size() > kMostRows
                                       ? translated("and {} more", rows.size() - i)
                                       : rowText(m_graph, rows[i]));
            }
        } else if (box.kind == Diagram::Kind::ClosedScope) {
            box.rows = {countText(item.nodeCount, translated("operator"))};
        }
        fitBox(box);
        if (box.kind == Diagram::Kind::OpenScope) {
            ASSIGN_OR_RETURN(content, draw(item.children));
            box.rect.width = std::max(box.rect.width, content.size.x + 2 * kScopeMargin);
            box.rect.height += content.size.y + 2 * kScopeMargin;
        }
        return box;
    }

    std::vector<Connection> connect(const std::vector<ItemId>& items, std::vector<Diagram::Box>& boxes,
                                    bool countsOutside) const {
        std::unordered_map<NodeId, std::size_t> owners;
        std::vector<NodeId> nodes;
        for (std::size_t i = 0; i < items.size(); ++i) {
            for (std::vector<ItemId> stack{items[i]}; !stack.empty();) {
                const Outline::Item& item = m_outline[stack.back()];
                stack.pop_back();
                stack.insert(stack.end(), item.children.begin(), item.children.end());
                if (item.node) {
                    owners.emplace(nodes.emplace_back(*item.node), i);
                }
            }
        }
        std::map<std::pair<std::size_t, std::size_t>, Connection> connections;
        std::set<std::pair<Source, std::size_t>> tensors;
        for (const NodeId node : nodes) {
            const std::size_t to = owners.at(node);
            for (const Outline::Edge& edge : m_outline.edgesInto(node)) {
                const auto from = owners.find(edge.from.node);
                boxes[to].hiddenInputs += countsOutside && from == owners.end() ? 1 : 0;
                if (from != owners.end() && from->second != to) {
                    Connection& connection =
                        connections.try_emplace({from->second, to}, Connection{from->second, to, edge}).first->second;
                    connection.first = connection.first.isControl ? edge : connection.first;
                    connection.count += !edge.isControl && tensors.emplace(edge.from, to).second ? 1 : 0;
                }
            }
            if (countsOutside) {
                boxes[to].hiddenOutputs += static_cast<std::uint32_t>(
                    std::ranges::count_if(m_outline.consumersOf(node), [&](NodeId n) { return !owners.contains(n); }));
            }
        }
        std::vector<Connection> all;
        std::ranges::transform(connections, std::back_inserter(all), [](const auto& entry) { return entry.second; });
        return all;
    }

    const Graph& m_graph;
    const Outline& m_outline;
    const OpenScopes& m_open;
    const std::stop_token& m_stop;
};

} // namespace

OperatorFamily familyOf(const GraphNode& node) {
    using enum OperatorFamily;
    static const std::vector<std::pair<OperatorFamily, std::vector<std::string_view>>> kWords{
        {Communication,
         split("allreduce all_reduce allgather all_gather reducescatter reduce_scatter hcom alltoall all_to_all", ' ')},
        {Matrix, split("conv matmul gemm linear dense fullyconn attention embedding bmm", ' ')},
        {Activation, split("relu gelu sigmoid tanh softmax silu swish", ' ')},
        {Normalisation, split("norm bntrain bninfer dropout", ' ')},
        {Pooling, split("pool reduce mean sum", ' ')},
        {Rearrangement,
         split("trans reshape cast concat split slice gather squeeze expand broadcast tile flatten view permute "
               "pad stack",
               ' ')},
    };
    if (node.role != NodeRole::Operator) {
        return Data;
    }
    const std::string type = lowerCase(node.type);
    for (const auto& [family, words] : kWords) {
        if (std::ranges::any_of(words, [&](std::string_view word) { return type.find(word) != std::string::npos; })) {
            return family;
        }
    }
    return Other;
}

OpenScopes scopesToOpenFirst(const Outline& outline) {
    OpenScopes open;
    std::vector<ItemId> queue = outline[{}].children;
    std::size_t boxes = queue.size();
    for (std::size_t i = 0; i < queue.size(); ++i) {
        if (const std::vector<ItemId>& children = outline[queue[i]].children;
            !children.empty() && boxes + children.size() <= kBoxesAtAGlance) {
            boxes += children.size();
            open.insert(queue[i]);
            queue.insert(queue.end(), children.begin(), children.end());
        }
    }
    return open;
}

Result<Diagram> drawScopes(const Graph& graph, const Outline& outline, const OpenScopes& open,
                           const std::stop_token& stop) {
    return Drawer(graph, outline, open, stop).draw(outline[{}].children);
}

Result<Diagram> drawNeighbourhood(const Graph& graph, const Outline& outline, NodeId centre, int hops,
                                  const std::stop_token& stop) {
    const std::optional<ItemId> start = outline.itemOf(centre);
    if (!start) {
        return drawScopes(graph, outline, {}, stop);
    }
    std::set<ItemId> items{*start};
    std::vector<NodeId> above{*outline[*start].node};
    std::vector<NodeId> below = above;
    const std::size_t limit = kMostNeighbours * static_cast<std::size_t>(std::max(hops / 2, 1));
    const auto reach = [&](NodeId node, std::vector<NodeId>& front) {
        if (items.size() < limit && items.insert(*outline.itemOf(node)).second) {
            front.push_back(node);
        }
    };
    for (int hop = 0; hop < hops; ++hop) {
        for (const NodeId node : std::exchange(above, {})) {
            for (const Outline::Edge& edge :
                 outline.edgesInto(node).first(std::min(outline.edgesInto(node).size(), kMostEdgesOfANode))) {
                reach(edge.from.node, above);
            }
        }
        for (const NodeId node : std::exchange(below, {})) {
            for (const NodeId consumer :
                 outline.consumersOf(node).first(std::min(outline.consumersOf(node).size(), kMostEdgesOfANode))) {
                reach(consumer, below);
            }
        }
    }
    return Drawer(graph, outline, {}, stop).draw({items.begin(), items.end()}, true);
}

} // namespace dumpscope
