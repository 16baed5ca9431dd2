#include "core/source/remote/joined_hosts.h"

#include "core/source/joined_ranks.h"
#include "core/source/remote/catalog_receiver.h"
#include "core/source/remote/remote_values.h"
#include "core/source/run_folder.h"

namespace dumpscope::remote {
namespace {

/// Where a run of one host goes.
struct RunMove {
    std::string run;
    std::int64_t rankOffset = 0;
};

/// By the run's name on its host.
using RunMoves = std::map<std::string, RunMove>;

/// Those of each place whose chunks no earlier host had.
ChunkList withoutRepeats(const Catalog& catalog, std::set<std::uint64_t>& seen) {
    std::set<Place> newPlaces;
    for (const std::shared_ptr<const Chunk>& chunk : catalog.chunks()) {
        if (seen.insert(RemoteValues::of(*chunk)->chunkKey()).second) {
            newPlaces.insert(chunk->place);
        }
    }
    ChunkList chunks = catalog.chunks();
    std::erase_if(chunks, [&](const auto& chunk) { return !newPlaces.contains(chunk->place); });
    return chunks;
}

class RunJoiner {
public:
    explicit RunJoiner(bool joinsAll) : m_joinsAll(joinsAll) {}

    RunMoves add(const ChunkList& chunks, const std::string& prefix) {
        std::map<std::string, std::set<StepAndRank>> placesByRun;
        for (const std::shared_ptr<const Chunk>& chunk : chunks) {
            placesByRun[chunk->place.run].emplace(chunk->place.step, chunk->place.rank);
        }
        RunMoves moves;
        for (const auto& [run, places] : placesByRun) {
            const std::string path = m_joinsAll ? "" : run.substr(std::min(prefix.size(), run.size()));
            auto& [name, ranks] = m_runs.try_emplace(path, run, JoinedRanks()).first->second;
            const std::optional<std::int64_t> offset = ranks.join(places, true);
            moves[run] = {offset ? name : run, offset.value_or(0)};
        }
        return moves;
    }

private:
    bool m_joinsAll;
    std::map<std::string, std::pair<std::string, JoinedRanks>> m_runs;
};

template <class Item>
void appendTo(std::vector<Item>& all, const std::vector<Item>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

void addNotesOfHost(const CatalogNotes& own, const RunMoves& moves, CatalogNotes& notes) {
    appendTo(notes.paths, own.paths);
    appendTo(notes.problems, own.problems);
    appendTo(notes.logs, own.logs);
    appendTo(notes.bundles, own.bundles);
    appendTo(notes.archives, own.archives);
    notes.folders.insert(own.folders.begin(), own.folders.end());
    for (const auto& [key, steps] : own.histories) {
        if (const auto move = moves.find(key.run); move != moves.end()) {
            notes.histories[{move->second.run, JoinedRanks::shifted(key.rank, move->second.rankOffset), key.graph}] =
                steps;
        }
    }
}

void addGraphsOfHost(const GraphSet& own, const RunMoves& moves, std::vector<GraphSet::Entry>& entries) {
    for (const GraphSet::Entry& entry : own.entries()) {
        if (entry.root.empty() || moves.empty()) {
            entries.push_back(entry);
            continue;
        }
        for (const auto& [run, move] : moves) {
            if (isAtOrBelow(run, entry.root)) {
                entries.push_back(entry);
                entries.back().root = move.run;
                entries.back().rank = JoinedRanks::shifted(entry.rank, move.rankOffset);
            }
        }
    }
}

bool describeSamePlaces(std::span<const GraphSet::Entry> a, std::span<const GraphSet::Entry> b) {
    return std::ranges::equal(a, b, [](const GraphSet::Entry& one, const GraphSet::Entry& other) {
        return one.root == other.root && one.rank == other.rank;
    });
}

} // namespace

Catalog JoinedHosts::join(std::span<const Part> parts, const ReadOptions& options) {
    const auto notes = std::make_shared<CatalogNotes>();
    RunJoiner joiner(
        std::ranges::none_of(parts, [](const Part& part) { return part.catalog && part.catalog->hasSeveralRuns(); }));
    std::set<std::uint64_t> seen;
    decltype(m_moved) moved;
    ChunkList all;
    std::vector<GraphSet::Entry> graphs;
    std::vector<std::shared_ptr<const GraphSet>> graphsOfParts;
    for (const Part& part : parts) {
        if (!part.catalog) {
            notes->problems.push_back(part.catalog.error());
            continue;
        }
        const ChunkList chunks = withoutRepeats(*part.catalog, seen);
        if (chunks.empty() && !part.catalog->chunks().empty()) {
            continue;
        }
        const RunMoves moves = joiner.add(chunks, part.prefix);
        addNotesOfHost(part.catalog->notes(), moves, *notes);
        addGraphsOfHost(part.catalog->graphs(), moves, graphs);
        graphsOfParts.push_back(part.catalog->notes().graphs);
        for (const std::shared_ptr<const Chunk>& chunk : chunks) {
            const RunMove& move = moves.at(chunk->place.run);
            const Place place{move.run, chunk->place.step, JoinedRanks::shifted(chunk->place.rank, move.rankOffset)};
            if (!admits(options, place)) {
                continue;
            }
            std::shared_ptr<const Chunk> there = m_moved.contains(chunk) ? m_moved[chunk] : chunk;
            if (there->place != place) {
                const std::shared_ptr<Chunk> copy = copyOf(*there);
                copy->place = place;
                there = copy;
            }
            all.push_back(moved[chunk] = there);
        }
    }
    m_moved = std::move(moved);
    if (!m_graphs || graphsOfParts != m_graphsOfParts || !describeSamePlaces(graphs, m_graphs->entries())) {
        m_graphs = std::make_shared<const GraphSet>(std::move(graphs));
        m_graphsOfParts = std::move(graphsOfParts);
    }
    notes->graphs = m_graphs;
    std::ranges::stable_sort(all, {}, [](const auto& chunk) -> const Place& { return chunk->place; });
    Catalog catalog(m_pools, notes);
    for (std::shared_ptr<const Chunk>& chunk : all) {
        catalog.append(std::move(chunk));
    }
    return catalog;
}

} // namespace dumpscope::remote
