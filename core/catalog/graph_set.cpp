#include "core/catalog/graph_set.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/formats/cann/file_name.h"
#include "core/formats/graph_file.h"
#include "core/graph/outline.h"
#include "core/graph/redirection.h"

#include <algorithm>

namespace dumpscope {
namespace {

Result<std::uint64_t> contentHash(const std::string& path) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    Hash hash;
    hash.add(afterLast(path, '/'));
    Buffer scratch;
    for (std::uint64_t at = 0; at < file.size(); at += kMiB) {
        ASSIGN_OR_RETURN(const Bytes block, file.view(at, std::min(kMiB, file.size() - at), scratch));
        hash.add(asText(block));
    }
    return hash.value();
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The digits after the last "graph_", which tell the graphs of one compilation apart.
std::string_view graphNumber(std::string_view name) {
    const std::string_view rest = contains(name, "graph_") ? name.substr(name.rfind("graph_") + 6) : "";
    return rest.substr(0, rest.find_first_not_of("0123456789"));
}

/// The stage that runs counts most, and then the form that says most.
int meritOf(std::string_view name) {
    const bool runs = contains(name, "_Build.") || contains(name, "trace_code") || name.ends_with(".om");
    return (runs ? 4 : 0) + (name.starts_with("ge_proto") || name.ends_with(".pb") ? 2 : name.ends_with(".om") ? 0 : 1);
}

const Port* findPort(const NodeRef& ref, Direction io, std::uint32_t slot) {
    const std::vector<Port>& ports = io == Direction::Input ? ref.node().inputPorts : ref.node().outputPorts;
    const std::optional<std::size_t> port = portOfSlot(ref.node(), io, slot);
    return port && *port < ports.size() ? &ports[*port] : nullptr;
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
                 {Hash().add(afterLast(full, '/')).value(), Hash().add(cann::fileSpelling(full)).value()}) {
                NodeRef& known = m_nodes.try_emplace(key, ref).first->second;
                known.graph = known.graph == ref.graph && known.id == ref.id ? ref.graph : nullptr;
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
    const std::scoped_lock lock(m_mutex);
    if (!m_loaded[entry]) {
        const Entry& wanted = m_entries[entry];
        // Every rank has its own copy of what is mostly the same graph.
        const std::uint64_t key = wanted.unpack ? wanted.content
                                  : wanted.rank ? contentHash(wanted.path).value_or(entry)
                                                : entry;
        std::shared_ptr<const IndexedGraphs>& shared = m_byContent[key];
        Loaded loaded =
            shared ? Loaded(shared)
                   : (wanted.unpack ? wanted.unpack() : readGraphFile(wanted.path, job)).map([&](GraphFile file) {
                         return shared = std::make_shared<const IndexedGraphs>(std::move(file));
                     });
        if (!loaded && loaded.error().cancelled) {
            return loaded;
        }
        m_loaded[entry] = std::move(loaded);
    }
    return *m_loaded[entry];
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
        best = best ? best : found;
    }
    return best;
}

std::vector<std::string> chooseGraphFiles(std::span<const std::string_view> names) {
    std::vector<std::string_view> candidates;
    std::ranges::copy_if(names, std::back_inserter(candidates), isGraphFileName);
    const int best = candidates.empty() ? 0 : meritOf(std::ranges::max(candidates, {}, meritOf));
    std::map<std::string_view, std::string_view> latest;
    for (const std::string_view name : candidates) {
        if (meritOf(name) == best) {
            // Stages are numbered, so the last by name is the last one made.
            std::string_view& known = latest[best >= 4 ? name : graphNumber(name)];
            known = std::max(known, name);
        }
    }
    std::vector<std::string> chosen;
    std::ranges::transform(latest, std::back_inserter(chosen),
                           [](const auto& entry) { return std::string(entry.second); });
    return chosen;
}

bool isChosenGraph(const std::string& path) {
    const std::string extension = lowerCase(afterLast(path, '.'));
    if (extension != "json") {
        return extension == "pb" || extension == "ir" || extension == "om" || extension == "pbtxt" ||
               extension == "txt";
    }
    Buffer scratch;
    const Result<File> file = File::open(path);
    const std::string_view head =
        asText(file ? file->view(0, std::min(file->size(), 4 * kKiB), scratch).value_or(Bytes()) : Bytes());
    const std::string_view name = afterLast(path, '/');
    return name != "dump.json" && name != "debug.json" &&
           !cann::FileName{.type = name.substr(0, name.find('.'))}.isOverflowRecord() &&
           !contains(head, "\"dump_data_dir\"") && !contains(head, "\"input_args\"");
}

std::optional<std::size_t> portOfSlot(const GraphNode& node, Direction io, std::uint32_t slot) {
    const std::vector<Port>& ports = io == Direction::Input ? node.inputPorts : node.outputPorts;
    const std::size_t count = io == Direction::Input ? node.inputs.size() : std::max<std::size_t>(ports.size(), 1);
    for (std::size_t port = 0; port < count && io <= Direction::Output; ++port) {
        const bool isListed =
            (port >= ports.size() || !ports[port].isInL1) && (io == Direction::Output || node.inputs[port]);
        if (isListed && slot-- == 0) {
            return port;
        }
    }
    return std::nullopt;
}

bool completeFromGraph(const NodeRef& node, Direction io, std::uint32_t slot, TensorSpec& spec) {
    const Port* port = findPort(node, io, slot);
    port = port != nullptr ? redirected(*node.graph, *port) : nullptr;
    std::uint32_t described = port != nullptr ? port->spec : 0;
    if (const std::optional<std::size_t> input = portOfSlot(node.node(), io, slot);
        described == 0 && input && io == Direction::Input) {
        const std::vector<Source> sources = realSources(*node.graph, *node.node().inputs[*input]);
        const std::vector<Port>* outputs = sources.size() == 1 ? &(*node.graph)[sources[0].node].outputPorts : nullptr;
        described = outputs != nullptr && sources[0].slot < outputs->size() ? (*outputs)[sources[0].slot].spec : 0;
    }
    const TensorSpec& known = node.graph->specs[described];
    TensorSpec completed = spec;
    completed.logicalShape = spec.logicalShape ? spec.logicalShape : known.logicalShape;
    completed.logicalFormat = spec.logicalFormat.empty() ? known.logicalFormat : spec.logicalFormat;
    completed.groups = spec.groups > 1 ? spec.groups : known.groups;
    // A graph from another run must not make things worse.
    const bool helps = completed != spec && TensorForm(completed).doubt() <= Doubt::AxisOrderAssumed;
    if (helps) {
        spec = std::move(completed);
    }
    return helps;
}

} // namespace dumpscope
