#include "core/graph/redirection.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {

const Port* redirected(const Graph& graph, const Port& port) {
    if (port.redirection.empty()) {
        return &port;
    }
    const std::vector<std::string_view> fields = split(port.redirection, ':');
    const std::string_view side = fields.size() < 3 ? std::string_view() : fields[fields.size() - 2];
    if (side != "input" && side != "output") {
        return nullptr;
    }
    const std::string_view name(port.redirection.data(), side.data() - 1);
    const auto node = std::ranges::find(graph.nodes, name, &GraphNode::name);
    if (node == graph.nodes.end()) {
        return nullptr;
    }
    const std::vector<Port>& ports = side == "input" ? node->inputPorts : node->outputPorts;
    const std::size_t index = parseNumber<std::size_t>(fields.back()).value_or(SIZE_MAX);
    return index < ports.size() ? &ports[index] : nullptr;
}

} // namespace dumpscope
