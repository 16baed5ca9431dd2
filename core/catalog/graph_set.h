#pragma once

#include "core/base/job.h"
#include "core/catalog/chunk.h"
#include "core/graph/graph.h"

#include <condition_variable>
#include <map>

namespace dumpscope {

struct NodeRef {
    const Graph* graph;
    NodeId id;

    const GraphNode& node() const { return (*graph)[id]; }
};

/// A graph file whose nodes can be found by every spelling of their names.
class IndexedGraphs {
public:
    explicit IndexedGraphs(GraphFile file);

    const GraphFile& file() const { return m_file; }
    std::optional<NodeRef> find(std::string_view name) const;

private:
    GraphFile m_file;
    mutable std::once_flag m_indexed;
    /// By the hash of a spelling. A null graph marks one that several nodes share.
    mutable std::unordered_map<std::uint64_t, NodeRef> m_nodes;
};

/// The graph files of a dump. Each is read when it is first needed, by any thread; equal files are read once.
class GraphSet {
public:
    struct Entry {
        std::string path;
        /// The rank whose folder holds it, if any.
        std::optional<std::int64_t> rank;
        /// The folder above which it says nothing about runs. Empty for a file that the user chose.
        std::string root;
        std::function<Result<GraphFile>(const Job&)> read;
        /// For a file that others may equal, as every rank has its own copy of what is mostly the same graph.
        std::function<Result<std::uint64_t>(const Job&)> checksum;
    };

    explicit GraphSet(std::vector<Entry> entries = {});

    const std::vector<Entry>& entries() const { return m_entries; }
    /// The entries that may describe a place.
    std::vector<std::size_t> entriesFor(const Place& place) const;
    /// An error other than a cancellation is remembered. Stopping the job also ends a wait for another thread.
    Result<std::shared_ptr<const IndexedGraphs>> load(std::size_t entry, const Job& job) const;

    /// Looks in the given entries, first in a graph with this number.
    std::optional<NodeRef> find(std::span<const std::size_t> entries, std::optional<std::uint32_t> number,
                                std::string_view name, const Job& job) const;

private:
    using Loaded = Result<std::shared_ptr<const IndexedGraphs>>;

    Loaded read(const Entry& entry, const Job& job) const;

    std::vector<Entry> m_entries;
    mutable std::mutex m_mutex;
    /// One thread reads at a time, and the others wait here.
    mutable bool m_isReading = false;
    mutable std::condition_variable_any m_readingEnded;
    mutable std::vector<std::optional<Loaded>> m_loaded;
    mutable std::map<std::uint64_t, std::shared_ptr<const IndexedGraphs>> m_byContent;
};

/// Fills in the logical shape, axis order and groups that the dump lacks. True if the graph had anything to add.
bool completeFromGraph(const NodeRef& node, Direction io, std::uint32_t slot, TensorSpec& spec);

/// The port whose tensor a dump lists in this slot: unconnected ports and those in L1 memory are not listed.
std::optional<std::size_t> portOfSlot(const GraphNode& node, Direction io, std::uint32_t slot);

} // namespace dumpscope
