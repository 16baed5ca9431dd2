#include "core/config/producers.h"

#include "core/config/choice.h"
#include "core/flow/flow.h"
#include "core/graph/outline.h"
#include "core/source/scan.h"

#include <algorithm>

namespace dumpscope::config {
namespace {

std::vector<OperatorId> sourcesOf(const Inventory& inventory, const NodeRef& ref) {
    std::vector<OperatorId> sources;
    for (const std::optional<NodeOutput>& input : ref.node().inputs) {
        if (!input) {
            continue;
        }
        for (const NodeOutput source : realSources(*ref.graph, *input)) {
            sources.push_back(inventory.idOf(*ref.graph, source.node));
        }
    }
    return sources;
}

class Upstream {
public:
    Upstream(const Inventory& inventory, const ConfigRequest& request, const Job& job)
        : m_inventory(inventory), m_request(request), m_job(job) {}

    Result<std::vector<OperatorId>> of(OperatorId id) {
        if (const std::optional<NodeRef>& node = m_inventory[id].node) {
            return sourcesOf(m_inventory, *node);
        }
        const Place& place = placeOf(id);
        if (!m_inferred.contains(place)) {
            RETURN_IF_ERROR(infer(place));
        }
        return m_inferred[place][id];
    }

private:
    /// msprobe numbers its calls, and ranks differ, so the edges are taken from a place that is asked for.
    const Place& placeOf(OperatorId id) const {
        for (const KnownPlace& known : m_inventory.places()) {
            if (m_request.steps.admits(known.place.step) && m_request.ranks.admits(known.place.rank) &&
                std::ranges::binary_search(known.operators, id)) {
                return known.place;
            }
        }
        return m_inventory.catalog()[*m_inventory[id].dumped].place();
    }

    Result<> infer(const Place& place) {
        const Catalog& catalog = m_inventory.catalog();
        const ChunkRange chunks = chunksOf(catalog, place);
        std::vector<TensorId> tensors;
        for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
            catalog.forEachIn(chunk, [&](const TensorView& tensor) { tensors.push_back(tensor.id()); });
        }
        ASSIGN_OR_RETURN(const Catalog scanned, scan(catalog, tensors, m_job));
        ASSIGN_OR_RETURN(const Flow flow, Flow::of(scanned, chunks, {}, m_job));
        const auto operatorsAt = [&](ExecutionIndex execution) {
            return m_inventory.named(catalog[flow.executions()[execution]].op());
        };
        Edges& edges = m_inferred[place];
        for (const Flow::Link& link : flow.links()) {
            for (const OperatorId consumer : operatorsAt(link.consumer)) {
                std::ranges::copy_if(
                    operatorsAt(link.producer), std::back_inserter(edges[consumer]),
                    [&](OperatorId id) { return m_inventory[id].model == m_inventory[consumer].model; });
            }
        }
        return {};
    }

    using Edges = std::map<OperatorId, std::vector<OperatorId>>;

    const Inventory& m_inventory;
    const ConfigRequest& m_request;
    const Job& m_job;
    std::map<Place, Edges> m_inferred;
};

} // namespace

std::vector<OperatorId> consumersOf(const Inventory& inventory, const NodeRef& node, ConfigKind kind) {
    const OperatorId producer = inventory.idOf(*node.graph, node.id);
    std::vector<OperatorId> consumers;
    for (std::size_t i = 0; i < node.graph->nodes.size(); ++i) {
        const OperatorId id = inventory.idOf(*node.graph, NodeId(i));
        if (canBeDumped(inventory[id], kind) &&
            std::ranges::count(sourcesOf(inventory, *inventory[id].node), producer) > 0) {
            consumers.push_back(id);
        }
    }
    return consumers;
}

Result<> addProducers(const Inventory& inventory, const ConfigRequest& request, ConfigKind kind,
                      std::set<OperatorId>& operators, const Job& job) {
    Upstream upstream(inventory, request, job);
    std::set<OperatorId> seen = operators;
    std::vector<OperatorId> level(operators.begin(), operators.end());
    for (std::uint32_t depth = 0; depth < request.producers && !level.empty(); ++depth) {
        std::vector<OperatorId> next;
        while (!level.empty()) {
            ASSIGN_OR_RETURN(const std::vector<OperatorId> sources, upstream.of(level.back()));
            level.pop_back();
            for (const OperatorId id : sources) {
                const KnownOperator& op = inventory[id];
                // Weights and graph inputs come with the inputs of their consumers.
                const bool isKernel = canBeDumped(op, kind) && !isView(op, kind) && !op.isStored();
                if (!seen.insert(id).second) {
                    continue;
                }
                if (isKernel) {
                    next.push_back(id);
                } else {
                    level.push_back(id);
                }
            }
        }
        operators.insert(next.begin(), next.end());
        level = std::move(next);
    }
    return {};
}

} // namespace dumpscope::config
