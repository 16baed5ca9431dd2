#include "core/diagnose/profile.h"

#include "core/base/pool.h"
#include "core/flow/flow.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kTightestListed = 5;

using StretchByOperator = std::unordered_map<StringId, Stretch>;

/// `marks` are those from this tensor on, and lose its own.
Stretch stretchOf(const TensorView& tensor, std::span<const Mark>& marks) {
    const bool isExpected =
        !marks.empty() && marks.front().tensor == tensor.id() && marks.front().role == Role::Expected;
    while (!marks.empty() && marks.front().tensor == tensor.id()) {
        marks = marks.subspan(1);
    }
    if (isExpected) {
        return {tensor.id(), Health::Clean};
    }
    const Health health = healthOf(tensor);
    return {tensor.id(), health, isBad(health) ? 0.0 : headroomBits(tensor)};
}

void merge(Stretch& whole, const Stretch& part) {
    const bool isTighter = part.headroom.value_or(HUGE_VAL) < whole.headroom.value_or(HUGE_VAL);
    if (!whole.tensor || part.health > whole.health || (isTighter && part.health == whole.health)) {
        whole.tensor = part.tensor;
        whole.health = part.health;
    }
    if (isTighter) {
        whole.headroom = part.headroom;
    }
}

/// Also notes the clean output of each operator that has the least headroom.
std::vector<Stretch> stretchesOf(const Diagnosis& diagnosis, ChunkRange chunks, StretchByOperator& tightest) {
    const Catalog& catalog = diagnosis.catalog;
    std::size_t count = 0;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        count += catalog.chunks()[chunk]->tensors.size();
    }
    std::vector<Stretch> stretches(std::min(count, Profile::kStretches));
    const std::vector<Mark>& allMarks = diagnosis.trace->marks;
    const TensorId first = catalog.tensorIn(chunks.first, 0).id();
    std::span<const Mark> marks(std::ranges::lower_bound(allMarks, first, {}, &Mark::tensor), allMarks.end());
    std::size_t at = 0;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) {
            const Stretch one = stretchOf(tensor, marks);
            merge(stretches[at++ * stretches.size() / count], one);
            if (one.health == Health::Clean && one.headroom && tensor.io() == Direction::Output) {
                merge(tightest[tensor.execution().name], one);
            }
        });
    }
    return stretches;
}

/// One for each operator. The parts are in the order of the catalog.
std::vector<Stretch> tightestOf(std::span<const StretchByOperator> parts) {
    StretchByOperator all;
    for (const StretchByOperator& part : parts) {
        for (const auto& [name, stretch] : part) {
            merge(all[name], stretch);
        }
    }
    std::vector<Stretch> tightest;
    std::ranges::transform(all, std::back_inserter(tightest), [](const auto& entry) { return entry.second; });
    std::ranges::sort(tightest, {}, [](const Stretch& stretch) { return std::pair(stretch.headroom, stretch.tensor); });
    tightest.resize(std::min(tightest.size(), kTightestListed));
    return tightest;
}

} // namespace

Profile profileOf(const Diagnosis& diagnosis, const TensorFilter& filter) {
    const Catalog& catalog = diagnosis.catalog;
    Profile profile;
    if (catalog.size() == 0) {
        return profile;
    }
    Place shown =
        catalog[diagnosis.findings.empty() ? TensorId(catalog.size() - 1) : diagnosis.findings.front().tensor].place();
    if (!filter.steps.admits(shown.step)) {
        shown.step = filter.steps.first();
    }
    const auto placeOf = [&](ChunkRange chunks) -> const Place& { return catalog.chunks()[chunks.first]->place; };
    std::vector<ChunkRange> places = placesOf(catalog);
    std::erase_if(places, [&](ChunkRange chunks) { return placeOf(chunks).run != shown.run; });
    const std::size_t placesPerTask = places.size() / (4 * threadCount()) + 1;
    std::vector<std::vector<Stretch>> ofPlaces(places.size());
    std::vector<StretchByOperator> tightestOfTasks(places.size() / placesPerTask + 1);
    parallelForRanges(places.size(), placesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) {
            ofPlaces[at] = stretchesOf(diagnosis, places[at], tightestOfTasks[begin / placesPerTask]);
        }
    });
    for (std::size_t at = 0; at < places.size(); ++at) {
        const Place& place = placeOf(places[at]);
        if (profile.steps.empty() || profile.steps.back().place.step != place.step) {
            profile.steps.push_back({{place.run, place.step}, {Stretch()}});
        }
        for (const Stretch& stretch : ofPlaces[at]) {
            merge(profile.steps.back().stretches.front(), stretch);
        }
        if (place.step == shown.step) {
            profile.ranks.push_back({place, std::move(ofPlaces[at])});
        }
    }
    profile.leastHeadroom = tightestOf(tightestOfTasks);
    return profile;
}

} // namespace dumpscope
