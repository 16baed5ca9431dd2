#include "core/catalog/graph_set.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/graph/outline.h"
#include "core/graph/redirection.h"
#include "core/ops/names.h"

#include <algorithm>

namespace dumpscope {
namespace {

const Port* findPort(const NodeRef& ref, Direction io, std::uint32_t slot) {
    const std::vector<Port>& ports = io == Direction::Input ? ref.node().inputPorts : ref.node().outputPorts;
    const std::optional<std::size_t> port = portOfSlot(ref.node(), io, slot);
    return port && *port < ports.size() ? &ports[*port] : nullptr;
}

/// A position in the graph's specs. An input that is not described is like the output that feeds it.
std::uint32_t specOfSlot(const NodeRef& node, Direction io, std::uint32_t slot) {
    const Port* listed = findPort(node, io, slot);
    const Port* port = listed != nullptr ? redirected(*node.graph, *listed) : nullptr;
    if (port != nullptr && port->spec != 0) {
        return port->spec;
    }
    const std::optional<std::size_t> input = portOfSlot(node.node(), io, slot);
    if (!input || io != Direction::Input) {
        return 0;
    }
    const auto sources = realSources(*node.graph, *node.node().inputs[*input]);
    if (sources.size() != 1) {
        return 0;
    }
    const std::vector<Port>& outputs = (*node.graph)[sources[0].node].outputPorts;
    return sources[0].slot < outputs.size() ? outputs[sources[0].slot].spec : 0;
}

} // namespace

IndexedGraphs::IndexedGraphs(GraphFile file) : m_file(std::move(file)) {}

std::optional<NodeRef> IndexedGraphs::find(std::string_view name) const {
    std::call_once(m_indexed, [this] {
        const auto forEachNode = [this](auto use) {
            for (const Graph& graph : m_file.graphs) {
                for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
                    use(graph.nodes[i].name, NodeRef{&graph, NodeId(i)});
                }
            }
        };
        forEachNode([this](const std::string& full, NodeRef ref) {
            for (const std::uint64_t key :
                 {Hash().add(afterLast(full, '/')).value(), Hash().add(fileSpelling(full)).value()}) {
                NodeRef& known = m_nodes.try_emplace(key, ref).first->second;
                if (known.graph != ref.graph || known.id != ref.id) {
                    known.graph = nullptr;
                }
            }
        });
        forEachNode(
            [this](const std::string& full, NodeRef ref) { m_nodes.insert_or_assign(Hash().add(full).value(), ref); });
    });
    const auto found = m_nodes.find(Hash().add(name).value());
    return found == m_nodes.end() || found->second.graph == nullptr ? std::nullopt : std::optional(found->second);
}

GraphSet::GraphSet(std::vector<Entry> entries) : m_entries(std::move(entries)), m_loaded(m_entries.size()) {}

std::vector<std::size_t> GraphSet::entriesFor(const Place& place) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        const Entry& entry = m_entries[i];
        if ((place.run + "/").starts_with(entry.root + "/") && (!entry.rank || entry.rank == place.rank)) {
            found.push_back(i);
        }
    }
    return found;
}

Result<std::shared_ptr<const IndexedGraphs>> GraphSet::load(std::size_t entry, const Job& job) const {
    std::unique_lock lock(m_mutex);
    if (m_loaded[entry]) {
        return *m_loaded[entry];
    }
    if (!m_readingEnded.wait(lock, job.stop, [this] { return !m_isReading; })) {
        return cancelled();
    }
    if (m_loaded[entry]) {
        return *m_loaded[entry];
    }
    m_isReading = true;
    lock.unlock();
    Loaded loaded = read(m_entries[entry], job);
    lock.lock();
    m_isReading = false;
    m_readingEnded.notify_all();
    if (loaded || !loaded.error().cancelled) {
        m_loaded[entry] = loaded;
    }
    return loaded;
}

GraphSet::Loaded GraphSet::read(const Entry& entry, const Job& job) const {
    std::optional<std::uint64_t> checksum;
    if (entry.checksum) {
        ASSIGN_OR_RETURN(checksum, entry.checksum(job));
        if (const auto equal = m_byContent.find(*checksum); equal != m_byContent.end()) {
            return equal->second;
        }
    }
    ASSIGN_OR_RETURN(GraphFile file, entry.read(job));
    auto graphs = std::make_shared<const IndexedGraphs>(std::move(file));
    if (checksum) {
        m_byContent.emplace(*checksum, graphs);
    }
    return graphs;
}

std::optional<NodeRef> GraphSet::find(std::span<const std::size_t> entries, std::optional<std::uint32_t> number,
                                      std::string_view name, const Job& job) const {
    std::optional<NodeRef> best;
    for (const std::size_t entry : entries) {
        const Loaded graphs = load(entry, job);
        const std::optional<NodeRef> found = graphs ? (*graphs)->find(name) : std::nullopt;
        if (found && (m_entries[entry].root.empty() || (*graphs)->file().graphs.front().number == number)) {
            return found;
        }
        if (!best) {
            best = found;
        }
    }
    return best;
}

std::optional<std::size_t> portOfSlot(const GraphNode& node, Direction io, std::uint32_t slot) {
    const std::vector<Port>& ports = io == Direction::Input ? node.inputPorts : node.outputPorts;
    const std::size_t count = io == Direction::Input ? node.inputs.size() : std::max<std::size_t>(ports.size(), 1);
    for (std::size_t port = 0; port < count && isPort(io); ++port) {
        const bool isListed =
            (port >= ports.size() || !ports[port].isInL1) && (io == Direction::Output || node.inputs[port]);
        if (!isListed) {
            continue;
        }
        if (slot == 0) {
            return port;
        }
        --slot;
    }
    return std::nullopt;
}

bool completeFromGraph(const NodeRef& node, Direction io, std::uint32_t slot, TensorSpec& spec) {
    const TensorSpec& known = node.graph->specs[specOfSlot(node, io, slot)];
    TensorSpec completed = spec;
    if (!spec.logicalShape) {
        completed.logicalShape = known.logicalShape;
    }
    if (spec.logicalFormat.empty()) {
        completed.logicalFormat = known.logicalFormat;
    }
    if (spec.groups <= 1) {
        completed.groups = known.groups;
    }
    // A graph from another run must not make things worse.
    if (completed == spec) {
        return false;
    }
    const LayoutUncertainty left = TensorForm(completed).uncertainty();
    const bool helps = left == LayoutUncertainty::None || left == LayoutUncertainty::AxisOrderAssumed;
    if (helps) {
        spec = std::move(completed);
    }
    return helps;
}

} // namespace dumpscope
