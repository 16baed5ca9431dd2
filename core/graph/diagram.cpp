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
constexpr double kMaxBoxWidth = 260;
constexpr double kScopeMargin = 16;
constexpr std::size_t kMaxRows = 4;
constexpr std::size_t kMaxEdgeLength = 16;
constexpr std::size_t kMaxEdgesOfNode = 8;
constexpr std::size_t kMaxLabelledEdges = 130;
constexpr std::size_t kBoxesAtAGlance = 32;
constexpr std::size_t kMaxNeighbours = 40;

std::string portText(const Graph& graph, NodeOutput source, bool withType) {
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
    box.rect.width = std::clamp(width, 64.0, kMaxBoxWidth);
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

/// The layer of each box, counted from the top.
std::vector<std::size_t> ranksOf(const std::vector<Connection>& sortedByConsumer, std::size_t boxCount) {
    std::vector<std::size_t> ranks(boxCount);
    for (const Connection& c : sortedByConsumer) {
        if (c.from < c.to) {
            ranks[c.to] = std::max(ranks[c.to], ranks[c.from] + 1);
        }
    }
    // A node without inputs sinks to its first consumer.
    std::vector<std::size_t> nearestConsumer(boxCount, SIZE_MAX);
    for (const Connection& c : sortedByConsumer) {
        nearestConsumer[c.from] = std::min(nearestConsumer[c.from], ranks[c.to]);
    }
    for (std::size_t i = 0; i < boxCount; ++i) {
        if (ranks[i] == 0 && nearestConsumer[i] != SIZE_MAX) {
            ranks[i] = std::max<std::size_t>(nearestConsumer[i], 1) - 1;
        }
    }
    return ranks;
}

/// Long edges, and all but the nearest of a hub's, are what makes a layout slow and a picture a tangle.
std::vector<Connection> dropLongEdges(std::vector<Connection> connections, std::vector<Diagram::Box>& boxes) {
    std::ranges::sort(connections, {}, [](const Connection& c) { return std::pair(c.to, c.from); });
    const std::vector<std::size_t> ranks = ranksOf(connections, boxes.size());
    const auto lengthOf = [&](const Connection& c) {
        return std::max(ranks[c.from], ranks[c.to]) - std::min(ranks[c.from], ranks[c.to]);
    };
    std::ranges::stable_sort(connections, {}, lengthOf);
    std::vector<std::uint32_t> outgoing(boxes.size());
    std::vector<std::uint32_t> incoming(boxes.size());
    std::vector<Connection> kept;
    for (const Connection& c : connections) {
        const bool isCrowded = outgoing[c.from] >= kMaxEdgesOfNode || incoming[c.to] >= kMaxEdgesOfNode;
        if (isCrowded || lengthOf(c) > kMaxEdgeLength) {
            ++boxes[c.from].hiddenOutputs;
            ++boxes[c.to].hiddenInputs;
        } else {
            ++outgoing[c.from];
            ++incoming[c.to];
            kept.push_back(c);
        }
    }
    return kept;
}

std::string labelOf(const Graph& graph, const Connection& connection) {
    if (connection.first.isControl) {
        return {};
    }
    if (connection.count > 1) {
        return translatedPlural("{} tensor", "{} tensors", connection.count);
    }
    return portText(graph, connection.first.from, true);
}

std::vector<std::string> rowTexts(const Graph& graph, std::span<const NodeId> rows) {
    const std::size_t shown = rows.size() > kMaxRows ? kMaxRows - 1 : rows.size();
    std::vector<std::string> texts;
    texts.reserve(shown + 1);
    for (const NodeId row : rows.first(shown)) {
        texts.push_back(rowText(graph, row));
    }
    if (shown < rows.size()) {
        texts.push_back(translated("and {} more", rows.size() - shown));
    }
    return texts;
}

class DiagramBuilder {
public:
    DiagramBuilder(const Graph& graph, const Outline& outline, const OpenScopes& open, const std::stop_token& stop)
        : m_graph(graph), m_outline(outline), m_open(open), m_stop(stop) {}

    /// Lays out items of one depth, or else nodes, with the edges among them.
    Result<Diagram> draw(const std::vector<ItemId>& items, bool countsOutside = false) const {
        std::vector<Diagram::Box> boxes(items.size());
        std::vector<Diagram> contents(items.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            ASSIGN_OR_RETURN(boxes[i], boxOf(items[i], contents[i]));
        }
        const Members members = membersOf(items);
        if (countsOutside) {
            countEdgesToOutside(members, boxes);
        }
        const std::vector<Connection> connections = dropLongEdges(connect(members), boxes);
        PlacementRequest request;
        std::vector<Diagram::Line> lines;
        lines.reserve(connections.size());
        for (const Diagram::Box& box : boxes) {
            request.sizes.push_back({box.rect.width, box.rect.height});
        }
        for (const Connection& connection : connections) {
            std::string label = connections.size() <= kMaxLabelledEdges ? labelOf(m_graph, connection) : "";
            const double width = label.empty() ? 0 : static_cast<double>(label.size()) * kSmallLetter + 6;
            request.edges.push_back({.from = connection.from, .to = connection.to, .labelWidth = width});
            lines.push_back({.label = std::move(label),
                             .isControl = connection.first.isControl,
                             .from = items[connection.from],
                             .to = items[connection.to]});
        }
        ASSIGN_OR_RETURN(Placement placement, placeWithDot(request, m_stop));

        Diagram diagram{.size = placement.size, .lines = std::move(lines)};
        for (std::size_t i = 0; i < diagram.lines.size(); ++i) {
            diagram.lines[i].route = std::move(placement.edges[i]);
        }
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const Rect rect = placement.nodes[i];
            boxes[i].rect = rect;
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
        Diagram::Box box{.kind = Diagram::Kind::OpenScope, .item = id, .title = item.title};
        if (item.node) {
            const GraphNode& node = m_graph[*item.node];
            box.kind = Diagram::Kind::Node;
            box.title = node.type.empty() || node.role == NodeRole::Input ? afterLast(node.name, '/') : node.type;
            box.rows = rowTexts(m_graph, m_outline.rowsOf(*item.node));
        } else if (!m_open.contains(id)) {
            box.kind = Diagram::Kind::ClosedScope;
            box.rows = {translatedPlural("{} operator", "{} operators", item.nodeCount)};
        }
        fitBox(box);
        if (box.kind == Diagram::Kind::OpenScope) {
            ASSIGN_OR_RETURN(content, draw(item.children));
            box.rect.width = std::max(box.rect.width, content.size.x + 2 * kScopeMargin);
            box.rect.height += content.size.y + 2 * kScopeMargin;
        }
        return box;
    }

    /// The nodes inside some items, and for each the position of the item that holds it.
    struct Members {
        std::vector<NodeId> nodes;
        std::unordered_map<NodeId, std::size_t> owners;
    };

    Members membersOf(const std::vector<ItemId>& items) const {
        Members members;
        for (std::size_t i = 0; i < items.size(); ++i) {
            std::vector<ItemId> stack{items[i]};
            while (!stack.empty()) {
                const Outline::Item& item = m_outline[stack.back()];
                stack.pop_back();
                stack.insert(stack.end(), item.children.begin(), item.children.end());
                if (item.node) {
                    members.nodes.push_back(*item.node);
                    members.owners.emplace(*item.node, i);
                }
            }
        }
        return members;
    }

    void countEdgesToOutside(const Members& members, std::vector<Diagram::Box>& boxes) const {
        const auto isOutside = [&](NodeId node) { return !members.owners.contains(node); };
        const auto comesFromOutside = [&](const Outline::Edge& edge) { return isOutside(edge.from.node); };
        for (const auto& [node, owner] : members.owners) {
            boxes[owner].hiddenInputs +=
                static_cast<std::uint32_t>(std::ranges::count_if(m_outline.edgesInto(node), comesFromOutside));
            boxes[owner].hiddenOutputs +=
                static_cast<std::uint32_t>(std::ranges::count_if(m_outline.consumersOf(node), isOutside));
        }
    }

    std::vector<Connection> connect(const Members& members) const {
        std::map<std::pair<std::size_t, std::size_t>, Connection> connections;
        std::set<std::pair<NodeOutput, std::size_t>> tensors;
        for (const NodeId node : members.nodes) {
            const std::size_t to = members.owners.at(node);
            for (const Outline::Edge& edge : m_outline.edgesInto(node)) {
                const auto from = members.owners.find(edge.from.node);
                if (from == members.owners.end() || from->second == to) {
                    continue;
                }
                Connection& connection =
                    connections.try_emplace({from->second, to}, Connection{from->second, to, edge}).first->second;
                if (connection.first.isControl) {
                    connection.first = edge;
                }
                if (!edge.isControl && tensors.emplace(edge.from, to).second) {
                    ++connection.count;
                }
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
    return DiagramBuilder(graph, outline, open, stop).draw(outline[{}].children);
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
    const std::size_t limit = kMaxNeighbours * static_cast<std::size_t>(std::max(hops / 2, 1));
    const auto reach = [&](NodeId node, std::vector<NodeId>& front) {
        if (items.size() < limit && items.insert(*outline.itemOf(node)).second) {
            front.push_back(node);
        }
    };
    for (int hop = 0; hop < hops; ++hop) {
        for (const NodeId node : std::exchange(above, {})) {
            for (const Outline::Edge& edge :
                 outline.edgesInto(node).first(std::min(outline.edgesInto(node).size(), kMaxEdgesOfNode))) {
                reach(edge.from.node, above);
            }
        }
        for (const NodeId node : std::exchange(below, {})) {
            for (const NodeId consumer :
                 outline.consumersOf(node).first(std::min(outline.consumersOf(node).size(), kMaxEdgesOfNode))) {
                reach(consumer, below);
            }
        }
    }
    return DiagramBuilder(graph, outline, {}, stop).draw({items.begin(), items.end()}, true);
}

} // namespace dumpscope
