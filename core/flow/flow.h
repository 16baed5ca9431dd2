#pragma once

#include "core/base/job.h"
#include "core/catalog/catalog.h"
#include "core/catalog/graph_set.h"

namespace dumpscope {

/// The chunks of one place: from `first` up to, but without, `end`.
struct ChunkRange {
    std::size_t first = 0;
    std::size_t end = 0;
};

std::vector<ChunkRange> placesOf(const Catalog& catalog);
/// Empty if the catalog lacks the place.
ChunkRange chunksOf(const Catalog& catalog, const Place& place);

/// A hash of a tensor's content that ignores shape and order, from its summary or its recorded statistics.
/// Nothing if it has no statistics.
std::optional<std::uint64_t> contentOf(const TensorView& tensor);

/// An execution, by its position in its place.
using ExecutionIndex = std::uint32_t;

/// Which output feeds which operator, in one step of one rank.
class Flow {
public:
    struct Link {
        ExecutionIndex producer;
        ExecutionIndex consumer;
        /// Either is absent if it was not dumped.
        std::optional<TensorId> output;
        std::optional<TensorId> input;
        bool isInferred;
    };

    struct Options {
        bool usesGraph = true;
        bool infers = true;
        /// From another step or rank, for tensors that NaN has made alike.
        bool borrows = true;
    };

    /// Takes links from the graph, and infers those that it lacks by matching inputs to earlier outputs.
    static Result<Flow> of(const Catalog& catalog, ChunkRange chunks, Options options, const Job& job);

    /// The first tensor of each execution, in order.
    const std::vector<TensorId>& executions() const { return m_executions; }
    ExecutionIndex executionOf(TensorId tensor) const;
    const std::optional<NodeRef>& nodeOf(ExecutionIndex execution) const { return m_nodes[execution]; }

    /// Sorted by consumer.
    const std::vector<Link>& links() const { return m_links; }
    std::span<const Link> linksInto(ExecutionIndex consumer) const;

    /// A module whose inner calls were dumped too, so that its tensors repeat theirs.
    bool isWrapper(ExecutionIndex execution) const { return m_wrappers[execution]; }

private:
    class Builder;

    std::vector<TensorId> m_executions;
    std::vector<std::optional<NodeRef>> m_nodes;
    std::vector<bool> m_wrappers;
    std::vector<Link> m_links;
};

/// Keeps the flows of the places that were looked at last. Safe for any number of threads.
class FlowCache {
public:
    Result<std::shared_ptr<const Flow>> get(const Catalog& catalog, const Place& place, const Job& job);

private:
    struct Entry {
        Catalog catalog;
        Place place;
        std::shared_ptr<const Flow> flow;
    };

    std::mutex m_mutex;
    std::vector<Entry> m_entries;
};

} // namespace dumpscope
