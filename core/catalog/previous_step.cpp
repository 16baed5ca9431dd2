#include "core/catalog/previous_step.h"

#include "core/base/hash.h"
#include "core/base/pool.h"

#include <algorithm>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

std::uint64_t identityOf(const TensorView& tensor, std::int64_t step) {
    const Execution& op = tensor.execution();
    Hash hash;
    hash.add(static_cast<std::uint64_t>(step)).add(op.name.index()).add(op.graph.value_or(kNone)).add(op.occurrence);
    return hash.add(static_cast<std::uint64_t>(tensor.io()) << 32 | tensor.slot()).value();
}

/// For each step of a history, the one before its first occurrence.
using Predecessors = std::unordered_map<std::int64_t, std::optional<std::int64_t>>;

std::map<GraphKey, Predecessors> predecessorsIn(const CatalogNotes& notes) {
    std::map<GraphKey, Predecessors> all;
    for (const auto& [graph, steps] : notes.histories) {
        Predecessors& predecessors = all[graph];
        for (std::size_t i = 0; i < steps.size(); ++i) {
            predecessors.try_emplace(steps[i], i == 0 ? std::nullopt : std::optional(steps[i - 1]));
        }
    }
    return all;
}

} // namespace

PreviousSteps::PreviousSteps(const Catalog& catalog) : m_previous(catalog.size(), kNone) {
    std::map<Place, std::vector<std::size_t>> chunksByPlace;
    for (std::size_t chunk = 0; chunk < catalog.chunks().size(); ++chunk) {
        chunksByPlace[catalog.chunks()[chunk]->place].push_back(chunk);
    }
    std::map<GraphKey, Predecessors> histories = predecessorsIn(catalog.notes());
    std::map<GraphKey, std::optional<std::int64_t>> lastDumped;
    std::vector<const Place*> places;
    for (const auto& [place, chunks] : chunksByPlace) {
        std::set<std::optional<std::uint32_t>> graphs;
        for (const std::size_t chunk : chunks) {
            for (const Execution& op : catalog.chunks()[chunk]->executions) {
                graphs.insert(op.graph);
            }
        }
        std::vector<Step> steps;
        for (const std::optional<std::uint32_t> graph : graphs) {
            const GraphKey key{place.run, place.rank, graph};
            const std::optional<std::int64_t> dumped = std::exchange(lastDumped[key], place.step);
            const bool inHistory = place.step && histories[key].contains(*place.step);
            steps.push_back({graph, inHistory ? histories[key][*place.step] : dumped, inHistory, !dumped});
        }
        for (const std::size_t chunk : chunks) {
            m_steps[&catalog.chunks()[chunk]->place] = steps;
        }
        places.push_back(&place);
    }
    parallelFor(places.size(), [&](std::size_t i) { link(catalog, chunksByPlace, *places[i]); });
}

void PreviousSteps::link(const Catalog& catalog, const std::map<Place, std::vector<std::size_t>>& chunksByPlace,
                         const Place& place) {
    const std::vector<std::size_t>& chunks = chunksByPlace.at(place);
    std::set<std::int64_t> steps;
    for (const Step& step : m_steps.at(&catalog.chunks()[chunks.front()]->place)) {
        if (step.previous && chunksByPlace.contains({place.run, step.previous, place.rank})) {
            steps.insert(*step.previous);
        }
    }
    std::unordered_map<std::uint64_t, std::uint32_t> earlier;
    for (const std::int64_t step : steps) {
        for (const std::size_t chunk : chunksByPlace.at({place.run, step, place.rank})) {
            catalog.forEachIn(chunk,
                              [&](const TensorView& t) { earlier.emplace(identityOf(t, step), t.id().index()); });
        }
    }
    for (const std::size_t chunk : chunks) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) {
            const std::optional<std::int64_t> step = stepOf(tensor).previous;
            if (const auto found = step ? earlier.find(identityOf(tensor, *step)) : earlier.end();
                found != earlier.end()) {
                m_previous[tensor.id().index()] = found->second;
            }
        });
    }
}

const PreviousSteps::Step& PreviousSteps::stepOf(const TensorView& tensor) const {
    return *std::ranges::lower_bound(m_steps.at(&tensor.place()), tensor.execution().graph, {}, &Step::graph);
}

Previous PreviousSteps::of(const TensorView& tensor) const {
    const Step& step = stepOf(tensor);
    const std::uint32_t previous = m_previous[tensor.id().index()];
    return {step.previous, step.fromHistory, previous == kNone ? std::nullopt : std::optional(TensorId(previous))};
}

} // namespace dumpscope
