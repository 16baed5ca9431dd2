#include "core/flow/flow.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/graph/outline.h"
#include "core/ops/meaning.h"
#include "core/source/value_source.h"
#include "core/tensor/block_walk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

namespace dumpscope {
namespace {

constexpr std::size_t kMostCandidates = 8;
constexpr std::int64_t kProbedElements = 256;
constexpr int kMostSkippedNodes = 16;

/// Dumps often leave views out.
bool passesInputOn(const GraphNode& node) {
    return meaningOfKernel(node.type).isView && !node.inputs.empty() && node.inputs.front();
}

bool differInSize(const TensorView& a, const TensorView& b) {
    return a.form().count() != b.form().count() && !a.form().mayIncludePadding() && !b.form().mayIncludePadding();
}

/// Zeros, ones and masks are made in many places, so finding the same again proves nothing.
bool isCommonplace(const TensorView& tensor) {
    const auto isRound = [](const std::optional<Number>& n) {
        return !n || !(std::abs(toDouble(*n) * 256 - std::round(toDouble(*n) * 256)) > 0);
    };
    const Statistics& statistics = tensor.statistics();
    const bool isUniform =
        !statistics.min() || !statistics.max() || !(compare(*statistics.min(), *statistics.max()) < 0);
    const bool isMixed = statistics.computed() != nullptr && statistics.computed()->finite() > 0 &&
                         statistics.computed()->finite() < statistics.computed()->count;
    return isUniform && !isMixed && isRound(statistics.max());
}

/// Whether the tensor is an output with its input's elements in another order.
bool rearranges(const TensorView& tensor) {
    return tensor.io() == Direction::Output && tensor.meaning().effect == Effect::Moves && !tensor.meaning().isView;
}

/// A hash of the first elements in logical order, which a reshape keeps and a transposition does not.
std::optional<std::uint64_t> probe(const TensorView& tensor) {
    if (!tensor.hasElements()) {
        return std::nullopt;
    }
    const Result<ElementArray> first =
        valuesOf(tensor).elements(tensor, {0, std::min(kProbedElements, tensor.form().layout().count())});
    return first ? std::optional(Hash().add(asText(first->view().bytes)).value()) : std::nullopt;
}

} // namespace

std::vector<ChunkRange> placesOf(const Catalog& catalog) {
    std::vector<ChunkRange> places;
    for (std::size_t first = 0; first < catalog.chunks().size(); first = places.back().end) {
        places.push_back(chunksOf(catalog, catalog.chunks()[first]->place));
    }
    return places;
}

ChunkRange chunksOf(const Catalog& catalog, const Place& place) {
    const ChunkList& all = catalog.chunks();
    const auto range =
        std::ranges::equal_range(all, place, {}, [](const auto& chunk) -> const Place& { return chunk->place; });
    return {static_cast<std::size_t>(range.begin() - all.begin()), static_cast<std::size_t>(range.end() - all.begin())};
}

std::optional<std::uint64_t> contentOf(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (!statistics.known()) {
        return std::nullopt;
    }
    const auto bitsOf = [](double value) { return std::bit_cast<std::uint64_t>(std::isnan(value) ? NAN : value); };
    Hash hash;
    hash.add(static_cast<std::uint64_t>(tensor.form().originalType()))
        .add(static_cast<std::uint64_t>(tensor.form().count().value_or(-1)));
    hash.add(bitsOf(statistics.minOrNan())).add(bitsOf(statistics.maxOrNan()));
    if (const Summary* summary = statistics.computed()) {
        return hash.add(summary->fingerprint).add(summary->zeros).add(summary->negative).add(summary->nan).value();
    }
    return hash.add(bitsOf(statistics.meanOrNan())).add(bitsOf(statistics.normOrNan())).value();
}

class Flow::Builder {
public:
    Builder(const Catalog& catalog, ChunkRange chunks, Options options, const Job& job)
        : m_catalog(catalog), m_options(options), m_job(job) {
        std::unordered_set<std::string_view> modules;
        StringId lastScope;
        for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
            for (const Execution& op : catalog.chunks()[chunk]->executions) {
                m_flow.m_executions.push_back(catalog.tensorIn(chunk, op.firstTensor).id());
                if (op.scope != StringId() && std::exchange(lastScope, op.scope) != op.scope) {
                    modules.insert(afterLast(catalog.pools().strings[op.scope], '/'));
                }
            }
        }
        for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
            for (const Execution& op : catalog.chunks()[chunk]->executions) {
                m_flow.m_wrappers.push_back(op.kind != CallKind::Api &&
                                            modules.contains(catalog.pools().strings[op.name]));
            }
        }
        m_flow.m_nodes.reserve(m_flow.m_executions.size());
        if (options.usesGraph && chunks.first < chunks.end) {
            m_graphs = catalog.graphs().entriesFor(catalog.chunks()[chunks.first]->place);
        }
    }

    Result<Flow> build() {
        for (ExecutionIndex execution = 0; execution < m_flow.m_executions.size(); ++execution) {
            if (m_job.stopped()) {
                return cancelled();
            }
            const TensorView first = m_catalog[m_flow.m_executions[execution]];
            const std::optional<NodeRef> node = m_flow.m_nodes.emplace_back(
                m_catalog.graphs().find(m_graphs, first.execution().graph, first.op(), m_job));
            const std::vector<TensorView> tensors =
                node || m_options.infers ? first.siblings() : std::vector<TensorView>();
            const std::size_t firstLink = m_flow.m_links.size();
            if (node) {
                linkByGraph(execution, *node, tensors);
                m_latest[&node->node()] = execution;
            }
            if (m_options.infers && !m_flow.m_wrappers[execution]) {
                linkByContent(execution, tensors, firstLink);
            }
        }
        if (m_options.infers && m_options.borrows) {
            RETURN_IF_ERROR(borrowLinks());
        }
        return std::move(m_flow);
    }

private:
    /// Infers the links that the graph has not given since `firstLink`.
    void linkByContent(ExecutionIndex execution, const std::vector<TensorView>& tensors, std::size_t firstLink) {
        const bool isInGraph = m_flow.m_nodes[execution].has_value();
        const auto isLinked = [&](const TensorView& tensor) {
            return std::ranges::count(std::span(m_flow.m_links).subspan(firstLink), tensor.id(), &Link::input) > 0;
        };
        for (const TensorView& tensor : tensors) {
            if (isLinked(tensor)) {
                continue;
            }
            matchContent(execution, tensor, !isInGraph);
            const bool isBadInput = tensor.io() == Direction::Input && tensor.statistics().hasNonFinite() == true;
            if (!isInGraph && isBadInput && !isLinked(tensor)) {
                m_unlinked.push_back(tensor);
            }
        }
    }

    /// Another step of this rank, or else another rank.
    std::optional<ChunkRange> findDonor(const Place& own) const {
        std::optional<ChunkRange> donor;
        for (const ChunkRange chunks : placesOf(m_catalog)) {
            if (const Place& place = m_catalog.chunks()[chunks.first]->place; place != own && place.run == own.run) {
                if (place.rank == own.rank) {
                    return chunks;
                }
                if (!donor) {
                    donor = chunks;
                }
            }
        }
        return donor;
    }

    /// Tensors that are all NaN look alike. Their links are taken from another place, where the contents bear them out.
    Result<> borrowLinks() {
        const auto donor = m_unlinked.empty() ? std::nullopt : findDonor(m_unlinked.front().place());
        if (!donor) {
            return {};
        }
        ASSIGN_OR_RETURN(const Flow other,
                         Flow::of(m_catalog, *donor, {.usesGraph = m_options.usesGraph, .borrows = false}, m_job));
        const auto keyOf = [](const TensorView& t) {
            const Execution& op = t.execution();
            return Hash()
                .add(op.name.index())
                .add(op.occurrence)
                .add(static_cast<std::uint64_t>(t.io()))
                .add(t.slot())
                .value();
        };
        std::unordered_map<std::uint64_t, std::uint64_t> producerKeys;
        for (const Link& link : other.links()) {
            if (link.input && link.output) {
                producerKeys[keyOf(m_catalog[*link.input])] = keyOf(m_catalog[*link.output]);
            }
        }
        std::unordered_map<std::uint64_t, TensorId> ours;
        for (const TensorId first : m_flow.m_executions) {
            for (const TensorView& tensor : m_catalog[first].siblings()) {
                ours.emplace(keyOf(tensor), tensor.id());
            }
        }
        for (const TensorView& input : m_unlinked) {
            if (const auto output = ours.find(producerKeys[keyOf(input)]);
                output != ours.end() && output->second < input.id() &&
                contentOf(m_catalog[output->second]) == contentOf(input)) {
                m_flow.m_links.push_back({m_flow.executionOf(output->second), m_flow.executionOf(input.id()),
                                          output->second, input.id(), true});
            }
        }
        std::ranges::stable_sort(m_flow.m_links, {}, &Link::consumer);
        return {};
    }

    struct Candidate {
        TensorId tensor;
        /// Absent for what came from outside, such as a weight.
        std::optional<ExecutionIndex> producer;
        bool isConsumed = false;
    };

    void linkByGraph(ExecutionIndex execution, const NodeRef& ref, const std::vector<TensorView>& tensors) {
        const GraphNode& node = ref.node();
        std::uint32_t slot = 0;
        for (std::size_t port = 0; port < node.inputs.size(); ++port) {
            if (!node.inputs[port] || (port < node.inputPorts.size() && node.inputPorts[port].isInL1)) {
                continue;
            }
            for (const NodeOutput source : realSources(*ref.graph, *node.inputs[port])) {
                const auto input = std::ranges::find(tensors, std::pair(Direction::Input, slot++),
                                                     [](const TensorView& t) { return std::pair(t.io(), t.slot()); });
                linkFrom(*ref.graph, source, execution, input == tensors.end() ? nullptr : &*input);
            }
        }
    }

    void linkFrom(const Graph& graph, NodeOutput source, ExecutionIndex consumer, const TensorView* input) {
        for (int skipped = 0; !m_latest.contains(&graph[source.node]); ++skipped) {
            if (!passesInputOn(graph[source.node])) {
                return;
            }
            const std::vector<NodeOutput> before = realSources(graph, *graph[source.node].inputs.front());
            if (before.size() != 1 || skipped == kMostSkippedNodes) {
                return;
            }
            source = before.front();
        }
        Link link{m_latest.at(&graph[source.node]),
                  consumer,
                  {},
                  input != nullptr ? std::optional(input->id()) : std::nullopt,
                  false};
        for (const TensorView& output : m_catalog[m_flow.m_executions[link.producer]].siblings()) {
            if (output.io() == Direction::Output &&
                portOfSlot(graph[source.node], Direction::Output, output.slot()).value_or(output.slot()) ==
                    source.slot) {
                link.output = output.id();
                // Kernels may drop or reorder inputs, and then the slot is another port's.
                if (input != nullptr && differInSize(*input, output)) {
                    link.input.reset();
                }
            }
        }
        m_flow.m_links.push_back(link);
    }

    void matchContent(ExecutionIndex execution, const TensorView& tensor, bool mayInfer) {
        const std::optional<std::uint64_t> content =
            isPort(tensor.io()) && !isCommonplace(tensor) ? contentOf(tensor) : std::nullopt;
        if (!content) {
            return;
        }
        std::vector<Candidate>& candidates = m_candidates[*content];
        Candidate* match = tensor.io() == Direction::Input ? choose(candidates, tensor) : nullptr;
        if (match != nullptr && match->producer && mayInfer) {
            m_flow.m_links.push_back({*match->producer, execution, match->tensor, tensor.id(), true});
        }
        if (match != nullptr) {
            match->isConsumed = true;
        } else if (tensor.io() == Direction::Output || candidates.empty()) {
            if (candidates.size() == kMostCandidates) {
                candidates.erase(candidates.begin());
            }
            candidates.push_back({tensor.id(),
                                  tensor.io() == Direction::Output ? std::optional(execution) : std::nullopt,
                                  tensor.io() == Direction::Input});
        }
    }

    /// Of several equal tensors, an output that nothing has taken yet was made for this consumer. Else it is ambiguous.
    Candidate* choose(std::vector<Candidate>& candidates, const TensorView& input) {
        std::vector<Candidate*> fitting;
        std::ranges::transform(candidates, std::back_inserter(fitting),
                               [](Candidate& candidate) { return &candidate; });
        const auto narrow = [&](auto keeps) {
            if (fitting.size() > 1 && std::ranges::any_of(fitting, keeps)) {
                std::erase_if(fitting, std::not_fn(keeps));
            }
        };
        if (input.hasElements()) {
            narrow([&](const Candidate* c) { return probeOf(m_catalog[c->tensor]) == probeOf(input); });
        }
        const auto hasSameShape = [&](const Candidate* c) {
            return m_catalog[c->tensor].form().shape() == input.form().shape();
        };
        // Without values, a square tensor cannot be told from its transpose.
        const auto isRearranged = [&](const Candidate* c) {
            return hasSameShape(c) && rearranges(m_catalog[c->tensor]);
        };
        if (!input.hasElements() && std::ranges::count_if(fitting, hasSameShape) > 1 &&
            std::ranges::any_of(fitting, isRearranged)) {
            return nullptr;
        }
        narrow([](const Candidate* c) { return !c->isConsumed; });
        narrow(hasSameShape);
        return fitting.size() == 1 ? fitting.front() : nullptr;
    }

    std::optional<std::uint64_t> probeOf(const TensorView& tensor) {
        const auto [known, isNew] = m_probes.try_emplace(tensor.id());
        if (isNew) {
            known->second = probe(tensor);
        }
        return known->second;
    }

    const Catalog& m_catalog;
    Options m_options;
    const Job& m_job;
    Flow m_flow;
    std::vector<std::size_t> m_graphs;
    std::vector<TensorView> m_unlinked;
    std::unordered_map<const GraphNode*, ExecutionIndex> m_latest;
    std::unordered_map<std::uint64_t, std::vector<Candidate>> m_candidates;
    std::unordered_map<TensorId, std::optional<std::uint64_t>> m_probes;
};

Result<Flow> Flow::of(const Catalog& catalog, ChunkRange chunks, Options options, const Job& job) {
    return Builder(catalog, chunks, options, job).build();
}

ExecutionIndex Flow::executionOf(TensorId tensor) const {
    return static_cast<ExecutionIndex>(std::ranges::upper_bound(m_executions, tensor) - m_executions.begin() - 1);
}

std::span<const Flow::Link> Flow::linksInto(ExecutionIndex consumer) const {
    return std::ranges::equal_range(m_links, consumer, {}, &Link::consumer);
}

Result<std::shared_ptr<const Flow>> FlowCache::get(const Catalog& catalog, const Place& place, const Job& job) {
    constexpr std::size_t kMostKept = 4;
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_entries, [&](const Entry& entry) { return !entry.catalog.isSameAs(catalog); });
        if (const auto found = std::ranges::find(m_entries, place, &Entry::place); found != m_entries.end()) {
            return found->flow;
        }
    }
    const ChunkRange chunks = chunksOf(catalog, place);
    bool isScanned = true;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) { isScanned &= !tensor.awaitsScan(); });
    }
    ASSIGN_OR_RETURN(Flow made, Flow::of(catalog, chunks, {}, job));
    auto flow = std::make_shared<const Flow>(std::move(made));
    if (const std::scoped_lock lock(m_mutex); isScanned) {
        m_entries.insert(m_entries.begin(), {catalog, place, flow});
        m_entries.resize(std::min(m_entries.size(), kMostKept));
    }
    return flow;
}

} // namespace dumpscope
