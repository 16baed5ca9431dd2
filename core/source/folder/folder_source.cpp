#include "core/source/folder/folder_source.h"

#include "core/base/file_wait.h"
#include "core/base/hash.h"
#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/formats/graph_choice.h"
#include "core/source/folder/chunk_builder.h"
#include "core/source/folder/converted_copies.h"
#include "core/source/folder/discovery.h"
#include "core/source/folder/index_file.h"
#include "core/source/folder/log_search.h"
#include "core/source/folder/passed_over.h"
#include "core/source/folder/side_files.h"
#include "core/source/folder/unit_stamps.h"
#include "core/source/folder/unread_places.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kTensorsPerChunk = 1024;
/// The signature of a chunk that more follow. A place that ends with one is only good for its summaries.
constexpr std::uint64_t kSignatureOfPart = 1;

std::vector<std::span<PlannedExecution>> batchesOf(std::span<PlannedExecution> executions, std::size_t mostFiles) {
    std::vector<std::span<PlannedExecution>> batches;
    while (!executions.empty()) {
        std::size_t count = 0;
        std::size_t tensors = 0;
        std::size_t files = 0;
        for (; count < executions.size() && tensors < kTensorsPerChunk && files < mostFiles; ++count) {
            const PlannedExecution& execution = executions[count];
            tensors += std::max<std::size_t>(execution.tensors.size() + execution.listed.size(), 1);
            files += execution.parts.size() + (execution.file != nullptr ? 1 : 0);
            files += std::ranges::count_if(execution.tensors, [](const PlannedTensor& t) { return t.file != nullptr; });
        }
        batches.push_back(executions.first(count));
        executions = executions.subspan(count);
    }
    return batches;
}

void addNotesOfGraph(const PlacedFolder& folder, const GraphKey& key, CatalogNotes& notes) {
    for (const DumpFormat* format : dumpFormats()) {
        if (std::optional<Error> sampling = format->findSampling(folder)) {
            notes.problems.push_back(std::move(*sampling));
        }
        auto history = format->stepHistory(folder);
        if (!history) {
            notes.problems.push_back(history.error());
        } else if (*history) {
            notes.histories[key] = std::move(**history);
        }
    }
}

std::shared_ptr<CatalogNotes> notesOf(Discovery& discovery, const std::vector<Unit>& units) {
    auto notes = std::make_shared<CatalogNotes>(
        CatalogNotes{.paths = std::move(discovery.paths), .problems = std::move(discovery.problems)});
    std::set<GraphKey> tried;
    std::vector<std::pair<const PlacedFolder*, GraphKey>> graphs;
    for (const Unit& unit : units) {
        for (const PlacedFolder& folder : unit.folders) {
            notes->folders.emplace(folder.folder.path,
                                   unit.place.step || unit.place.rank || !folder.folder.filesWereChosen);
            const GraphKey key{unit.place.run, unit.place.rank, folder.graph};
            if (!folder.rankFolder.empty() && tried.insert(key).second) {
                graphs.emplace_back(&folder, key);
            }
        }
    }
    std::vector<CatalogNotes> ofGraphs(graphs.size());
    parallelFor(graphs.size(),
                [&](std::size_t i) { addNotesOfGraph(*graphs[i].first, graphs[i].second, ofGraphs[i]); });
    for (CatalogNotes& ofGraph : ofGraphs) {
        std::ranges::move(ofGraph.problems, std::back_inserter(notes->problems));
        notes->histories.merge(ofGraph.histories);
    }
    return notes;
}

/// Takes chunks as threads finish them, and appends them to the catalog in order.
class Assembly {
public:
    Assembly(Catalog catalog, std::size_t units, const FolderSource::SnapshotHandler& onSnapshot)
        : m_catalog(std::move(catalog)), m_units(units), m_onSnapshot(onSnapshot) {}

    void expect(std::size_t unit, std::size_t chunks) {
        const std::scoped_lock lock(m_mutex);
        m_units[unit].resize(chunks);
    }

    void put(std::size_t unit, std::size_t index, std::shared_ptr<const Chunk> chunk) {
        const std::scoped_lock lock(m_mutex);
        m_units[unit][index] = std::move(chunk);
        const std::size_t before = m_catalog.size();
        while (m_unit < m_units.size() && m_index < m_units[m_unit].size() && m_units[m_unit][m_index]) {
            m_catalog.append(m_units[m_unit][m_index]);
            if (++m_index == m_units[m_unit].size()) {
                ++m_unit;
                m_index = 0;
            }
        }
        if (m_onSnapshot && m_catalog.size() > before) {
            m_onSnapshot(m_catalog);
        }
    }

    // For when all threads are done:
    const Catalog& catalog() const { return m_catalog; }
    const ChunkList& chunksOf(std::size_t unit) const { return m_units[unit]; }

private:
    std::mutex m_mutex;
    Catalog m_catalog;
    std::vector<ChunkList> m_units;
    const FolderSource::SnapshotHandler& m_onSnapshot;
    std::size_t m_unit = 0;
    std::size_t m_index = 0;
};

/// Gives a hash of the places that all shards keep together.
std::uint64_t keepChosen(std::vector<Unit>& units, const ReadOptions& options) {
    Hash plan;
    std::vector<Unit> kept;
    std::size_t turn = 0;
    for (Unit& unit : units) {
        if (const Place& place = unit.place; admits(options, place)) {
            plan.add(afterLast(place.run, '/')).add(place.step.value_or(-1)).add(place.rank.value_or(-1));
            if (turn++ % options.shard.count == options.shard.index) {
                kept.push_back(std::move(unit));
            }
        }
    }
    units = std::move(kept);
    return plan.value();
}

void keepUntilExit(std::shared_ptr<const void> object) {
    static std::mutex mutex;
    static auto* const kObjects = new std::vector<std::shared_ptr<const void>>;
    const std::scoped_lock lock(mutex);
    kObjects->push_back(std::move(object));
}

std::uint64_t fileCount(const Unit& unit) {
    std::uint64_t count = 0;
    for (const PlacedFolder& placed : unit.folders) {
        count += placed.folder.names.size();
    }
    return count;
}

} // namespace

/// One reading of all units.
class FolderSource::Reading {
public:
    Reading(const FolderSource& source, Assembly& assembly, const Job& job, std::uint64_t files)
        : m_source(source), m_assembly(assembly), m_job(job), m_files(files),
          m_meter(job, translated("Reading headers"), files) {}

    /// If it is cancelled, it gives what is worth keeping of the unit.
    ChunkList read(std::size_t index, const Unit& unit) {
        const ReadOptions& options = m_source.m_options;
        ChunkList earlier = earlierChunks(unit.place);
        // Each file is stamped before it is read, so that one that changes meanwhile is read again the next time.
        const bool isSigned = m_source.m_index || options.willReadAgain;
        const std::uint64_t ofTables =
            isSigned ? stampsOf(unit, FileGroup::Tables, m_job) + m_source.settingsSignature() : 0;
        const auto sign = [&](const Plan* plan) {
            return isSigned ? (ofTables + stampsOf(unit, FileGroup::Tensors, m_job, plan)) | 1 : 0;
        };
        const std::uint64_t files = fileCount(unit);
        const bool wasDeleted = unit.folders.empty();
        const auto isUnchanged = [&] {
            return std::ranges::all_of(earlier, mayBeKept) && earlier.back()->signature == sign(nullptr);
        };
        if (!earlier.empty() && (wasDeleted || isUnchanged())) {
            m_assembly.expect(index, earlier.size());
            for (std::size_t i = 0; i < earlier.size() && !m_job.stopped(); ++i) {
                m_assembly.put(index, i, earlier[i]);
            }
            m_meter.advance(files);
            return {};
        }
        if (m_job.stopped()) {
            return {};
        }
        const KnownSummaries known(std::move(earlier));
        BuildContext context{.pools = *m_source.m_pools,
                             .place = unit.place,
                             .signature = isSigned ? kSignatureOfPart : 0,
                             .known = known,
                             .reinterpretations = options.reinterpretations,
                             .whileOpen = options.whileOpen,
                             .willScanAll = options.willScanAll,
                             .graphs = *m_source.m_graphs,
                             .stop = m_job.stop};
        Plan plan = planUnit(unit, {*m_source.m_pools, m_cache, m_job.stop});
        const auto batches = batchesOf(plan.executions, filesPerChunk());
        const auto put = [&](std::size_t i, std::shared_ptr<const Chunk> chunk) {
            if (!m_job.stopped()) {
                m_assembly.put(index, i, std::move(chunk));
                m_meter.advance(files / (batches.size() + 1));
            }
        };
        m_assembly.expect(index, batches.size() + 1);
        ChunkList built(batches.size());
        parallelFor(batches.size(), [&](std::size_t i) {
            built[i] = buildChunk(batches[i], context);
            put(i, built[i]);
            for (PlannedExecution& done : batches[i]) {
                done.listed = std::vector<ListedTensor>();
            }
        });
        if (m_job.stopped() && isSigned && KnownSummaries(built).size() > known.size()) {
            std::erase_if(built, [](const auto& chunk) { return chunk->tensors.empty(); });
            built.push_back(buildClosingChunk({}, context));
            return built;
        }
        context.signature = sign(&plan);
        put(batches.size(), buildClosingChunk(plan, context));
        return {};
    }

private:
    /// One thread opens the files of a chunk in turn, while at the end the others have nothing left to do. Where
    /// opening is slow, there must be chunks for many threads.
    std::size_t filesPerChunk() const {
        constexpr std::uint64_t kLeastChunks = 512;
        constexpr std::uint64_t kLeastFiles = 8;
        constexpr std::uint64_t kLeastFastFiles = 256;
        return std::clamp<std::uint64_t>(m_files / kLeastChunks, filesAreSlow() ? kLeastFiles : kLeastFastFiles,
                                         kTensorsPerChunk);
    }

    ChunkList earlierChunks(const Place& place) const {
        if (const auto found = m_source.m_whole.find(place); found != m_source.m_whole.end()) {
            return found->second;
        }
        return m_source.m_index ? m_source.m_index->load(place, *m_source.m_pools) : ChunkList();
    }

    static bool mayBeKept(const std::shared_ptr<const Chunk>& chunk) {
        const std::scoped_lock lock(chunk->readFailureMutex);
        return chunk->signature != 0 && chunk->readFailures.empty();
    }

    const FolderSource& m_source;
    Assembly& m_assembly;
    const Job& m_job;
    std::uint64_t m_files;
    ProgressMeter m_meter;
    ReadingCache m_cache;
};

FolderSource::FolderSource(std::vector<std::string> paths, ReadOptions options)
    : m_paths(std::move(paths)), m_options(std::move(options)) {}

FolderSource::~FolderSource() {
    if (m_options.lastsUntilExit) {
        keepUntilExit(m_pools);
        keepUntilExit(std::make_shared<std::map<Place, ChunkList>>(std::move(m_whole)));
    }
}

struct FolderSource::Listing {
    std::shared_ptr<CatalogNotes> notes;
    std::vector<Unit> units;
};

Result<Discovery> FolderSource::discoverFiles(std::span<const std::string> paths, const ReadOptions& /*options*/,
                                              const Job& job) {
    return discover(paths, job);
}

std::vector<Unit> FolderSource::placeAll(std::vector<Folder> folders) const {
    return placeFolders(std::move(folders));
}

Result<FolderSource::Listing> FolderSource::list(const Job& job) {
    ASSIGN_OR_RETURN(Discovery discovery, discoverFiles(m_paths, m_options, job));
    std::vector<std::string> bundles = takeBundlesFrom(discovery.folders);
    std::vector<HostLog> logs = takeLogsFrom(discovery.folders, job);
    std::vector<GraphSet::Entry> graphs = takeGraphsFrom(discovery.folders);
    for (const std::string& path : m_options.graphs) {
        ASSIGN_OR_RETURN(const std::string real, realPathOf(path));
        graphs.insert(graphs.begin(), graphEntryOf(real));
    }
    std::vector<Error> unread = findUnreadData(discovery);
    std::erase_if(unread,
                  [&](const Error& item) { return isOfOtherPlace(item.file, m_options.steps, m_options.ranks); });
    const std::vector<ListedFolder> listed = listedFoldersOf(discovery);
    std::vector<Unit> units = placeAll(std::move(discovery.folders));
    if (!bundles.empty()) {
        std::ranges::move(dropLooseArrays(units), std::back_inserter(discovery.problems));
        std::ranges::move(findUnreadBundles(bundles, units, m_options), std::back_inserter(discovery.problems));
    }
    // Beside logs or graphs alone, an archive is as likely to be what they came in.
    if (!units.empty() || !bundles.empty() || (logs.empty() && graphs.empty())) {
        std::ranges::move(keepThoseInRuns(std::move(unread), units), std::back_inserter(discovery.problems));
    }
    // A step or a rank that was asked for and gave nothing is named as absent.
    if (m_options.steps.empty() && m_options.ranks.empty()) {
        std::ranges::move(findUnreadPlaces(listed, units, discovery.problems), std::back_inserter(discovery.problems));
    }
    addGraphsBeside(units, graphs);
    Hash graphsSignature;
    for (const GraphSet::Entry& entry : graphs) {
        graphsSignature.add(stampHash({}, entry.path, stampOf(entry.path)));
    }
    for (const GraphSet::Entry& entry : m_options.sentGraphs) {
        graphsSignature.add(entry.checksum(job).value_or(0));
        graphs.insert(graphs.begin(), entry);
    }
    if (!m_graphs || m_graphsSignature != graphsSignature.value()) {
        m_graphsSignature = graphsSignature.value();
        m_graphs = std::make_shared<const GraphSet>(std::move(graphs));
    }
    const std::shared_ptr<CatalogNotes> notes = notesOf(discovery, units);
    dropCopiesInOtherFolders(units, job.stop);
    notes->graphs = m_graphs;
    notes->bundles = std::move(bundles);
    notes->logs = std::move(logs);
    notes->archives = std::move(discovery.archives);
    notes->mounts = std::move(discovery.mounts);
    return Listing{notes, std::move(units)};
}

std::uint64_t FolderSource::settingsSignature() const {
    Hash settings;
    for (const Reinterpretation& reinterpretation : m_options.reinterpretations) {
        settings.add(reinterpretation.text());
    }
    return settings.add(m_graphsSignature).value();
}

Catalog FolderSource::recall(const Job& job) {
    const auto notes = std::make_shared<CatalogNotes>();
    for (const std::string& path : m_paths) {
        notes->paths.push_back(realPathOf(path).value_or(path));
    }
    Catalog catalog(m_pools, notes);
    if (m_index || m_options.cacheFolder.empty()) {
        return catalog;
    }
    m_index = std::make_unique<IndexFile>(m_options.cacheFolder, notes->paths);
    const std::vector<Place> places = m_index->places();
    std::vector<ChunkList> loaded(places.size());
    parallelFor(places.size(), [&](std::size_t i) {
        if (!job.stopped()) {
            loaded[i] = m_index->load(places[i], *m_pools);
        }
    });
    std::set<StringId> folders;
    std::erase_if(loaded, [](const ChunkList& chunks) {
        return !chunks.empty() && chunks.back()->signature == kSignatureOfPart;
    });
    for (const ChunkList& chunks : loaded) {
        for (const auto& chunk : chunks) {
            m_whole[chunk->place].push_back(chunk);
            catalog.append(chunk);
            std::ranges::transform(chunk->files, std::inserter(folders, folders.end()), &FileRecord::folder);
        }
    }
    for (const StringId folder : folders) {
        notes->folders.emplace(m_pools->strings[folder], true);
    }
    return catalog;
}

Result<Survey> FolderSource::survey(const Job& job) {
    ASSIGN_OR_RETURN(Listing listing, list(job));
    Hash signature;
    const std::uint64_t plan = keepChosen(listing.units, m_options);
    for (const Unit& unit : listing.units) {
        signature.add(stampsOf(unit, FileGroup::Tables, job)).add(stampsOf(unit, FileGroup::Tensors, job));
    }
    for (const HostLog& log : listing.notes->logs) {
        signature.add(stampHash({}, log.path, stampOf(log.path)));
    }
    if (listing.notes->folders.empty()) {
        for (const std::string& bundle : listing.notes->bundles) {
            signature.add(stampHash({}, bundle, stampOf(bundle)));
        }
    }
    if (job.stopped()) {
        return cancelled();
    }
    return Survey{.plan = plan, .signature = signature.add(settingsSignature()).add(plan).value()};
}

Result<Catalog> FolderSource::read(const Job& job, const SnapshotHandler& onSnapshot) {
    ASSIGN_OR_RETURN(Listing listing, list(job));
    const std::shared_ptr<CatalogNotes>& notes = listing.notes;
    std::vector<Unit>& units = listing.units;
    if (!m_index && !m_options.cacheFolder.empty()) {
        m_index = std::make_unique<IndexFile>(m_options.cacheFolder, notes->paths);
    }
    std::set<Place> present;
    for (const Unit& unit : units) {
        present.insert(unit.place);
    }
    for (const auto& [place, chunks] : m_whole) {
        // A run gets another name when a second node appears, and its files are then read under that.
        const auto isStillListed = [&](const auto& chunk) {
            return !chunk->files.empty() && notes->folders.contains(m_pools->strings[chunk->files.front().folder]);
        };
        if (m_options.keepsDeletedSteps && !present.contains(place) && std::ranges::none_of(chunks, isStillListed)) {
            present.insert(place);
            units.insert(std::ranges::upper_bound(units, place, {}, &Unit::place), {place});
        }
    }
    std::erase_if(m_whole, [&](const auto& entry) { return !present.contains(entry.first); });
    if (m_index) {
        m_index->keepOnly(present);
    }
    keepChosen(units, m_options);

    Assembly assembly(Catalog(m_pools, notes), units.size(), onSnapshot);
    Reading reading(*this, assembly, job,
                    std::transform_reduce(units.begin(), units.end(), std::uint64_t{0}, std::plus(), fileCount));
    std::vector<ChunkList> unfinished(units.size());
    m_unfinished.clear();
    parallelFor(units.size(), [&](std::size_t i) {
        if (!job.stopped()) {
            unfinished[i] = reading.read(i, units[i]);
        }
        units[i].folders = {};
    });
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (const ChunkList& chunks = assembly.chunksOf(i);
            !chunks.empty() && std::ranges::count(chunks, nullptr) == 0) {
            m_whole[units[i].place] = chunks;
        } else if (!unfinished[i].empty()) {
            m_unfinished[units[i].place] = std::move(unfinished[i]);
        }
    }
    if (job.stopped()) {
        return cancelled();
    }
    return assembly.catalog();
}

Result<> FolderSource::saveIndex() {
    if (!m_index) {
        return {};
    }
    std::map<Place, ChunkList> places = m_unfinished;
    places.insert(m_whole.begin(), m_whole.end());
    return m_index->save(places, *m_pools);
}

} // namespace dumpscope
