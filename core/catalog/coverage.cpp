#include "core/catalog/coverage.h"

#include "core/base/language.h"
#include "core/catalog/query.h"

#include <algorithm>
#include <array>
#include <set>

namespace dumpscope {
namespace {

constexpr std::array kCounts{
    &Coverage::executions,        &Coverage::exceptions, &Coverage::overflowRecords, &Coverage::tensors,
    &Coverage::scanned,           &Coverage::unscanned,  &Coverage::statisticsOnly,  &Coverage::notDumped,
    &Coverage::unreadable,        &Coverage::untyped,    &Coverage::empty,           &Coverage::guessedType,
    &Coverage::mayIncludePadding, &Coverage::nonFinite,  &Coverage::saturated,       &Coverage::summaryOnly};

std::uint64_t& counterFor(Coverage& coverage, const TensorView& tensor) {
    if (tensor.form().count() == 0) {
        return coverage.empty;
    }
    switch (tensor.content()) {
    case Content::Statistics:
        return coverage.statisticsOnly;
    case Content::NotDumped:
        return coverage.notDumped;
    case Content::Unreadable:
        return coverage.unreadable;
    case Content::SummaryOnly:
        if (tensor.statistics().known()) {
            return coverage.scanned;
        }
        return tensor.form().hasElements() ? coverage.unscanned : coverage.untyped;
    case Content::Values:
        break;
    }
    if (!tensor.hasElements()) {
        return coverage.untyped;
    }
    return tensor.awaitsScan() ? coverage.unscanned : coverage.scanned;
}

Coverage countChunk(const Catalog& catalog, std::size_t index) {
    const Chunk& chunk = *catalog.chunks()[index];
    Coverage coverage{
        .executions = chunk.executions.size(),
        .exceptions = static_cast<std::uint64_t>(std::ranges::count(chunk.executions, true, &Execution::isException)),
        .overflowRecords = chunk.overflows.size(),
        .tensors = chunk.tensors.size()};
    catalog.forEachIn(index, [&](const TensorView& tensor) {
        ++counterFor(coverage, tensor);
        const Health health = healthOf(tensor);
        if (tensor.content() == Content::SummaryOnly) {
            ++coverage.summaryOnly;
        }
        if (tensor.form().spec().typeSource == TypeSource::Guess) {
            ++coverage.guessedType;
        }
        if (tensor.form().mayIncludePadding()) {
            ++coverage.mayIncludePadding;
        }
        if (health == Health::Saturated) {
            ++coverage.saturated;
        } else if (isBad(health)) {
            ++coverage.nonFinite;
        }
        coverage.hasModules |= tensor.execution().module != StringId();
    });
    return coverage;
}

void findGaps(const std::map<std::int64_t, std::set<std::int64_t>>& stepsByRank, Coverage& coverage) {
    std::set<std::int64_t> allSteps;
    for (const auto& [rank, steps] : stepsByRank) {
        allSteps.insert(steps.begin(), steps.end());
    }
    for (const auto& [rank, steps] : stepsByRank) {
        NumberSet missing;
        for (const std::int64_t step : allSteps) {
            if (!steps.contains(step)) {
                missing.add(step);
            }
        }
        if (!missing.empty()) {
            coverage.missingSteps[rank] = missing;
        }
    }
}

} // namespace

Coverage coverageOf(const Catalog& catalog) {
    std::vector<Coverage> parts(catalog.chunks().size());
    parallelFor(parts.size(), [&](std::size_t chunk) { parts[chunk] = countChunk(catalog, chunk); });

    Coverage all{.problems = catalog.problems().size()};
    std::map<std::int64_t, std::set<std::int64_t>> stepsByRank;
    for (std::size_t chunk = 0; chunk < parts.size(); ++chunk) {
        if (parts[chunk].tensors == 0 && parts[chunk].overflowRecords == 0) {
            continue;
        }
        for (const auto count : kCounts) {
            all.*count += parts[chunk].*count;
        }
        all.hasModules |= parts[chunk].hasModules;
        const Place& place = catalog.chunks()[chunk]->place;
        if (all.runs.empty() || all.runs.back() != place.run) {
            all.runs.push_back(place.run);
        }
        if (place.rank) {
            all.ranks.add(*place.rank);
        }
        if (place.step) {
            all.steps.add(*place.step);
        }
        if (place.rank && place.step) {
            stepsByRank[*place.rank].insert(*place.step);
        }
    }
    findGaps(stepsByRank, all);
    return all;
}

} // namespace dumpscope
