#include "core/source/bundle/run_reader.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/catalog/graph_set.h"
#include "core/catalog/spec_codec.h"
#include "core/source/bundle/merge.h"
#include "core/source/bundle/side_codec.h"

#include <algorithm>

namespace dumpscope {
namespace {

using namespace bundle;

/// Up to this size in all, bundles are checked whole when they are opened. Beyond it, values are checked as they are
/// read.
constexpr std::uint64_t kMostCheckedAtOnce = 512 * kMiB;

/// Gives a tensor another form, as the user asks. Its statistics are then computed again.
void reinterpretAll(Chunk& chunk, Pools& pools, std::span<const Reinterpretation> wishes, const std::string& path) {
    std::vector<StatisticsSlot> statistics(chunk.tensors.size());
    for (std::size_t i = 0; i < chunk.tensors.size(); ++i) {
        TensorRecord& tensor = chunk.tensors[i];
        const FormId before = tensor.form;
        TensorEntry entry{tensor.io, tensor.slot,    pools.strings[tensor.argument],
                          {},        tensor.content, {pools.forms[before].spec()}};
        if (const Result<> applied = reinterpret(wishes, pools.strings[chunk.executions[tensor.execution].name], entry);
            !applied) {
            chunk.problems.push_back({path, applied.error().message.text()});
        }
        tensor.form = pools.formOf(entry.array.spec);
        if (tensor.form == before && chunk.statistics[i].settled()) {
            statistics[i].settle(chunk.statistics[i].statistics());
        }
    }
    chunk.statistics = std::move(statistics);
}

Result<std::shared_ptr<Chunk>> readPart(const Member& member, const pb::StoredUnit& unit, const pb::Part& part,
                                        Pools& pools) {
    const std::shared_ptr<const Container>& container = member.container;
    ASSIGN_OR_RETURN(const std::string packed, container->packed(part.chunk()));
    std::shared_ptr<Chunk> chunk = decodeChunk(packed, member.placeOf(unit), pools);
    if (!chunk) {
        return container->damaged(translated("its records make no sense"));
    }
    std::unordered_map<const TensorRecord*, const pb::Values*> values;
    for (const pb::Values& kept : part.values()) {
        if (kept.tensor() >= chunk->tensors.size() || chunk->tensors[kept.tensor()].offset > UINT64_MAX - kept.size()) {
            return container->damaged(translated("it has values of no tensor"));
        }
        values.emplace(&chunk->tensors[kept.tensor()], &kept);
    }
    for (TensorRecord& tensor : chunk->tensors) {
        if (tensor.content == Content::Values && !values.contains(&tensor) && pools.forms[tensor.form].count() != 0) {
            tensor.content = Content::SummaryOnly;
        }
    }
    // Results are cached by a tensor's file, and files of different bundles may have one name.
    for (FileRecord& file : chunk->files) {
        file.stamp = {container->identity()};
    }
    chunk->openBundled = [container, values = std::move(values)](const TensorRecord& tensor) {
        const pb::Values& kept = values.contains(&tensor) ? *values.at(&tensor) : pb::Values::default_instance();
        return File::unpacking(
            container->path(), tensor.offset + kept.size(),
            [container, &kept, first = tensor.offset](std::uint64_t offset, std::span<std::byte> target) {
                return offset < first ? container->damaged(translated("a tensor begins before its values"))
                                      : container->readValues(kept, offset - first, target);
            });
    };
    return chunk;
}

Result<ChunkList> readChunks(const Member& member, Pools& pools, const ReadOptions& options, const Job& job) {
    std::vector<std::pair<const pb::StoredUnit*, const pb::Part*>> parts;
    for (const pb::StoredUnit& unit : member.container->manifest().units()) {
        const Place place = member.placeOf(unit);
        for (const pb::Part& part : unit.parts()) {
            if (admits(options, place)) {
                parts.emplace_back(&unit, &part);
            }
        }
    }
    ProgressMeter meter(job, translated("Reading the bundle"), parts.size());
    std::vector<Result<std::shared_ptr<Chunk>>> read(parts.size());
    parallelFor(parts.size(), [&](std::size_t i) {
        read[i] = job.stopped() ? cancelled() : readPart(member, *parts[i].first, *parts[i].second, pools);
        if (read[i] && !options.reinterpretations.empty()) {
            reinterpretAll(**read[i], pools, options.reinterpretations, member.container->path());
        }
        meter.advance(1);
    });
    ChunkList chunks;
    for (Result<std::shared_ptr<Chunk>>& chunk : read) {
        ASSIGN_OR_RETURN(chunks.emplace_back(), std::move(chunk));
    }
    return chunks;
}

void addGraphs(const Member& member, std::vector<GraphSet::Entry>& entries) {
    for (const pb::GraphEntry& graph : member.container->manifest().graphs()) {
        const auto unpack = [container = member.container, &graph]() -> Result<GraphFile> {
            ASSIGN_OR_RETURN(const std::string bytes, container->unpacked(graph.content(), kMaxSectionBytes));
            std::optional<GraphFile> file = decodeGraphs(bytes, graph.path());
            return file ? Result<GraphFile>(std::move(*file))
                        : container->damaged(translated("a graph in it makes no sense"));
        };
        for (int i = 0; i < std::max(graph.runs_size(), 1); ++i) {
            const GraphSet::Entry entry{graph.path(), member.rankOf(GET_OPTIONAL(graph, rank)),
                                        graph.runs().empty() ? "" : member.runs[graph.runs(i)], unpack,
                                        graph.content().checksum()};
            if (std::ranges::none_of(entries, [&](const GraphSet::Entry& known) {
                    return known.content == entry.content && known.rank == entry.rank && known.root == entry.root;
                })) {
                entries.push_back(entry);
            }
        }
    }
}

void addNotes(const Member& member, CatalogNotes& notes) {
    const pb::Manifest& manifest = member.container->manifest();
    for (const pb::History& history : manifest.histories()) {
        std::vector<std::int64_t>& steps = notes.histories[{
            member.runs[history.run()], member.rankOf(GET_OPTIONAL(history, rank)), GET_OPTIONAL(history, graph)}];
        steps.assign(history.steps().begin(), history.steps().end());
        std::ranges::sort(steps);
    }
    for (const pb::Log& log : manifest.logs()) {
        auto& incidents = notes.logs.emplace_back(HostLog{log.path()}).incidents.emplace();
        std::ranges::transform(log.incidents(), std::back_inserter(incidents), decodeIncident);
    }
    for (const pb::Problem& problem : manifest.problems()) {
        notes.problems.push_back({problem.file(), problem.message()});
    }
}

/// `found` has what discovery saw beside the bundles: logs and graphs.
Result<Catalog> readBundles(const Catalog& found, const ReadOptions& options, const Job& job) {
    const auto notes = std::make_shared<CatalogNotes>(found.notes());
    std::vector<Error> failures;
    std::vector<std::shared_ptr<const Container>> containers;
    std::uint64_t bytes = 0;
    for (const std::string& path : notes->bundles) {
        const auto container = Container::open(path);
        bytes += container ? (*container)->size() : 0;
        const Result<> outcome = container.and_then(
            [&](const auto& open) { return bytes <= kMostCheckedAtOnce ? open->verify(job.stop) : Result<>(); });
        outcome ? containers.push_back(*container) : failures.push_back(outcome.error());
    }
    Merge merge = mergeBundles(containers);
    const auto pools = std::make_shared<Pools>();
    std::vector<GraphSet::Entry> graphs = found.graphs().entries();
    ChunkList chunks;
    for (const Member& member : merge.members) {
        if (const Result<ChunkList> own = readChunks(member, *pools, options, job)) {
            chunks.insert(chunks.end(), own->begin(), own->end());
            addGraphs(member, graphs);
            addNotes(member, *notes);
        } else {
            failures.push_back(own.error());
        }
    }
    if (job.stopped() || failures.size() == notes->bundles.size()) {
        return job.stopped() ? cancelled() : tl::make_unexpected(failures.front());
    }
    notes->problems.insert(notes->problems.end(), failures.begin(), failures.end());
    notes->problems.insert(notes->problems.end(), merge.problems.begin(), merge.problems.end());
    notes->graphs = std::make_shared<const GraphSet>(std::move(graphs));
    std::ranges::stable_sort(chunks, {}, [](const auto& chunk) -> const Place& { return chunk->place; });
    Catalog catalog(pools, notes);
    for (auto& chunk : chunks) {
        catalog.append(std::move(chunk));
    }
    return catalog;
}

} // namespace

Result<Catalog> RunReader::read(const Job& job, const DumpReader::SnapshotHandler& onSnapshot) {
    ASSIGN_OR_RETURN(Catalog dump, m_dump.read(job, onSnapshot));
    const CatalogNotes& notes = dump.notes();
    if (notes.folders.empty() && !notes.bundles.empty()) {
        return m_options.shard.count > 1
                   ? fail(notes.bundles.front(), translated("a bundle cannot be shared out again"))
                   : readBundles(dump, m_options, job);
    }
    if (const auto chosen = std::ranges::find_first_of(notes.bundles, notes.paths); chosen != notes.bundles.end()) {
        return fail(*chosen, translated("a bundle cannot be opened together with a dump"));
    }
    return dump;
}

} // namespace dumpscope
