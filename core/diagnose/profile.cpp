#include "core/diagnose/profile.h"

#include "core/flow/flow.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kTightestListed = 5;

Stretch stretchOf(const Trace& trace, const TensorView& tensor) {
    const Mark* mark = trace.markOf(tensor.id());
    if (mark != nullptr && mark->role == Role::Expected) {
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
std::vector<Stretch> stretchesOf(const Diagnosis& diagnosis, ChunkRange chunks,
                                 std::unordered_map<StringId, Stretch>& tightest) {
    const Catalog& catalog = diagnosis.catalog;
    std::size_t count = 0;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        count += catalog.chunks()[chunk]->tensors.size();
    }
    std::vector<Stretch> stretches(std::min(count, Profile::kStretches));
    std::size_t at = 0;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) {
            const Stretch one = stretchOf(*diagnosis.trace, tensor);
            merge(stretches[at++ * stretches.size() / count], one);
            if (one.health == Health::Clean && one.headroom && tensor.io() == Direction::Output) {
                merge(tightest[tensor.execution().name], one);
            }
        });
    }
    return stretches;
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
    std::unordered_map<StringId, Stretch> tightest;
    for (const ChunkRange chunks : placesOf(catalog)) {
        const Place& place = catalog.chunks()[chunks.first]->place;
        if (place.run != shown.run) {
            continue;
        }
        if (profile.steps.empty() || profile.steps.back().place.step != place.step) {
            profile.steps.push_back({{place.run, place.step}, {Stretch()}});
        }
        std::vector<Stretch> stretches = stretchesOf(diagnosis, chunks, tightest);
        for (const Stretch& stretch : stretches) {
            merge(profile.steps.back().stretches.front(), stretch);
        }
        if (place.step == shown.step) {
            profile.ranks.push_back({place, std::move(stretches)});
        }
    }
    for (const auto& [name, stretch] : tightest) {
        profile.leastHeadroom.push_back(stretch);
    }
    std::ranges::sort(profile.leastHeadroom, {},
                      [](const Stretch& stretch) { return std::pair(stretch.headroom, stretch.tensor); });
    profile.leastHeadroom.resize(std::min(profile.leastHeadroom.size(), kTightestListed));
    return profile;
}

} // namespace dumpscope
