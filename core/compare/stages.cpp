#include "core/compare/stages.h"

#include "core/base/pool.h"
#include "core/catalog/call_facts.h"
#include "core/compare/operators.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace dumpscope {
namespace {

/// A split changes the sizes of many calls. Data, such as the tokens of an expert, changes those of a few.
constexpr std::size_t kCallsPerSplitCall = 20;

/// How a rank begins its step. The first stage of a pipeline begins as no other does.
struct Beginning {
    StringId module;
    std::optional<bool> sendsFirst;

    bool operator==(const Beginning&) const = default;
};

Beginning beginningOf(const Catalog& catalog, ChunkRange place) {
    Beginning beginning;
    forEachCall(catalog, place, [&](const TensorView& call) {
        if (beginning.module == StringId() && call.callKind() == CallKind::Module) {
            beginning.module = call.execution().name;
        }
        if (!beginning.sendsFirst) {
            beginning.sendsFirst = isSend(call);
        }
    });
    return beginning;
}

struct Workload {
    std::size_t calls = 0;
    std::uint64_t elements = 0;

    bool operator==(const Workload&) const = default;
};

Workload workloadOf(const Catalog& catalog, ChunkRange place) {
    Workload workload;
    for (const std::shared_ptr<const Chunk>& chunk :
         std::span(catalog.chunks()).first(place.end).subspan(place.first)) {
        workload.calls += chunk->executions.size();
        for (const FormId form : chunk->forms) {
            workload.elements += static_cast<std::uint64_t>(catalog.pools().forms[form].count().value_or(0));
        }
    }
    return workload;
}

/// Of the process groups in which the first rank of each stage communicates.
std::set<std::size_t> groupSizesOf(const Catalog& catalog, const Pipeline& pipeline) {
    std::set<std::size_t> sizes;
    for (const Stage& stage : pipeline) {
        forEachCall(catalog, stage.front(), [&](const TensorView& call) {
            if (call.meaning().effect == Effect::Communicates && !isSend(call)) {
                sizes.insert(processGroupOf(call).size());
            }
        });
    }
    sizes.erase(0);
    return sizes;
}

/// The number of ranks that share each call, dumped or not.
std::int64_t widthOf(const Catalog& catalog, const Pipeline& pipeline) {
    std::set<std::size_t> sizes = groupSizesOf(catalog, pipeline);
    sizes.insert(pipeline.front().size());
    return static_cast<std::int64_t>(*sizes.rbegin());
}

std::unordered_map<std::uint64_t, Shape> sizesByName(const Catalog& catalog, const Pipeline& pipeline) {
    NameCache names(catalog.pools().strings, {});
    const Operators operators(catalog, pipeline, names);
    std::unordered_map<std::uint64_t, Shape> sizes;
    for (const OperatorTraits& call : operators.traits()) {
        sizes[call.name.stem].push_back(call.elements);
    }
    return sizes;
}

/// Whether the results of the same calls differ in size by factors that the numbers of ranks explain.
bool haveShards(const Catalog& subject, const Pipeline& ours, const Catalog& reference, const Pipeline& theirs) {
    const std::int64_t ourWidth = widthOf(subject, ours);
    const std::int64_t theirWidth = widthOf(reference, theirs);
    if (ourWidth == 1 && theirWidth == 1) {
        return false;
    }
    const auto ofReference = sizesByName(reference, theirs);
    std::size_t calls = 0;
    std::size_t explained = 0;
    std::size_t unexplained = 0;
    for (const auto& [name, sizes] : sizesByName(subject, ours)) {
        const auto other = ofReference.find(name);
        if (other == ofReference.end() || other->second.size() != sizes.size()) {
            continue;
        }
        calls += sizes.size();
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const std::int64_t a = sizes[i];
            const std::int64_t b = other->second[i];
            if (a == b || a <= 0 || b <= 0) {
                continue;
            }
            const std::int64_t common = std::gcd(a, b);
            if (ourWidth % (b / common) == 0 && theirWidth % (a / common) == 0) {
                ++explained;
            } else {
                ++unexplained;
            }
        }
    }
    return explained > unexplained && explained * kCallsPerSplitCall >= calls;
}

} // namespace

std::optional<bool> isSend(const TensorView& call) {
    if (call.meaning().family == Family::Send || call.meaning().family == Family::Receive) {
        return call.meaning().family == Family::Send;
    }
    const auto transfer = call.meaning().effect == Effect::Communicates ? transferOf(call) : std::nullopt;
    return transfer ? std::optional(transfer->isSend) : std::nullopt;
}

Pipeline pipelineOf(const Catalog& catalog, std::span<const ChunkRange> ranks) {
    if (ranks.size() <= 1) {
        return Pipeline(ranks.size(), Stage(ranks.begin(), ranks.end()));
    }
    std::vector<Beginning> beginnings(ranks.size());
    parallelFor(ranks.size(), [&](std::size_t rank) { beginnings[rank] = beginningOf(catalog, ranks[rank]); });
    std::vector<bool> isInFirst;
    std::ranges::transform(beginnings, std::back_inserter(isInFirst),
                           [&](const Beginning& beginning) { return beginning == beginnings.front(); });
    // The stages follow each other in blocks of ranks, once or for each data-parallel group.
    const auto endOfFirst = std::find(isInFirst.begin(), isInFirst.end(), false);
    const auto width = static_cast<std::size_t>(endOfFirst - isInFirst.begin());
    const auto period = static_cast<std::size_t>(std::find(endOfFirst, isInFirst.end(), true) - isInFirst.begin());
    if (period % width != 0 || ranks.size() % period != 0) {
        return {Stage(ranks.begin(), ranks.end())};
    }
    Pipeline pipeline(period / width);
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        pipeline[rank % period / width].push_back(ranks[rank]);
    }
    return pipeline;
}

std::vector<std::size_t> innerSizesOf(const Catalog& catalog, const Pipeline& pipeline) {
    const std::size_t width = pipeline.front().size();
    std::vector<std::size_t> divisors;
    std::vector<std::size_t> suggested;
    const std::set<std::size_t> groups = groupSizesOf(catalog, pipeline);
    for (std::size_t size = 2; size < width; ++size) {
        if (width % size != 0) {
            continue;
        }
        divisors.push_back(size);
        if (groups.contains(size) || groups.contains(width / size)) {
            suggested.push_back(size);
        }
    }
    return suggested.empty() ? divisors : suggested;
}

bool areSplitDifferently(const Catalog& subject, const Pipeline& ours, const Catalog& reference,
                         const Pipeline& theirs) {
    if (ours.empty() || theirs.empty()) {
        return false;
    }
    const Workload a = workloadOf(subject, ours.front().front());
    const Workload b = workloadOf(reference, theirs.front().front());
    if (a == b) {
        return false;
    }
    const bool hasFewerLayers = ours.size() > theirs.size() ? a.calls < b.calls : b.calls < a.calls;
    return (ours.size() != theirs.size() && hasFewerLayers) || haveShards(subject, ours, reference, theirs);
}

} // namespace dumpscope
