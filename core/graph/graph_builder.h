#pragma once

#include "core/graph/graph.h"

#include <array>
#include <limits>
#include <unordered_map>

namespace dumpscope {

/// The flaws in the graphs of one file: the first few of each kind in full, the rest as a count.
class GraphFlaws {
public:
    enum class Kind : std::uint8_t { DanglingEdge, DuplicateName, Cycle, MissingSubgraph };
    static constexpr std::size_t kListedPerKind = 3;

    void add(Kind kind, Message message);
    std::vector<Error> errors(const std::string& path) const;

private:
    struct Tally {
        std::vector<Message> listed;
        std::uint64_t unlisted = 0;
    };
    std::array<Tally, 4> m_tallies;
};

/// An input as a file gives it.
struct NamedInput {
    static constexpr std::uint32_t kControl = std::numeric_limits<std::uint32_t>::max();

    /// The key of its producer. Empty for a port to which nothing is connected.
    std::string producer;
    /// Or `kControl` for a control edge, which takes no port.
    std::uint32_t slot = 0;
};

/// Gathers the nodes of one graph, in any order, and then joins them.
class GraphBuilder {
public:
    /// The value for `Port::spec`.
    std::uint32_t intern(const TensorSpec& spec);

    /// Inputs refer to the node by `key`. Of several nodes with one key, they get the first.
    void add(std::string key, GraphNode node, std::vector<NamedInput> inputs = {});
    bool contains(const std::string& key) const { return m_ids.contains(key); }

    /// Resolves inputs, and renames later nodes of the same name to "name#2" and so on. Call it once, last; specs can
    /// still be interned into the graph that it gives. A partial graph is expected to have dangling edges.
    Graph& link(GraphFlaws& flaws, bool isPartial);

private:
    void resolveInputs(GraphFlaws& flaws, bool isPartial);

    Graph m_graph;
    std::vector<std::vector<NamedInput>> m_inputs;
    std::unordered_map<std::string, NodeId> m_ids;
    std::unordered_multimap<std::uint64_t, std::uint32_t> m_specsByHash;
};

} // namespace dumpscope
