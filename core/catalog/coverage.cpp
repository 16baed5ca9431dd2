#include "core/catalog/coverage.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/catalog/graph_set.h"
#include "core/catalog/query.h"
#include "core/formats/dump_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace dumpscope {
namespace {

constexpr std::size_t kMaxGapsListed = 5;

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

std::string stepsText(const NumberSet& steps) {
    return steps.size() == 1 ? translated("step {}", steps.text()) : translated("steps {}", steps.text(", "));
}

std::string ranksText(const NumberSet& ranks) {
    return ranks.size() == 1 ? translated("rank {}", ranks.text()) : translated("ranks {}", ranks.text(", "));
}

void findGaps(const std::map<std::int64_t, std::set<std::int64_t>>& stepsByRank, Coverage& coverage) {
    for (const auto& [textOf, numbers] :
         {std::pair(&stepsText, coverage.steps.gaps()), {&ranksText, coverage.ranks.gaps()}}) {
        if (!numbers.empty()) {
            coverage.gaps.push_back(textOf(numbers) + translated(" not dumped"));
        }
    }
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
            coverage.gaps.push_back(translated("rank {} lacks {}", rank, stepsText(missing)));
        }
    }
}

} // namespace

std::string Coverage::extentText() const {
    std::vector<std::string> parts;
    if (runs.size() > 1) {
        parts.push_back(countText(runs.size(), translated("run")));
    }
    for (const auto& [noun, listed, numbers] :
         {std::tuple(translated("rank"), ranksText(ranks), &ranks), {translated("step"), stepsText(steps), &steps}}) {
        if (!numbers->empty()) {
            parts.push_back(listed.size() <= 24 ? listed : countText(numbers->size(), noun));
        }
    }
    parts.push_back(countText(executions, translated("operator execution")));
    parts.push_back(countText(tensors, translated("tensor")));
    return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<std::string> Coverage::limitations() const {
    std::vector<std::string> phrases;
    const auto add = [&](std::uint64_t count, std::string_view noun, std::string_view state) {
        if (count > 0) {
            phrases.push_back(fmt::format(
                "{}{} {}", count == tensors && count > 1 && noun == translated("tensor") ? translated("all ") : "",
                countText(count, noun), state));
        }
    };
    add(problems, translated("problem"), translated("in reading"));
    add(unreadable, translated("tensor"), translated("unreadable"));
    add(unscanned, translated("tensor"), translated("not scanned"));
    add(statisticsOnly, translated("tensor"), translated("with recorded statistics only"));
    add(summaryOnly, translated("tensor"), translated("whose values were left out of the bundle"));
    add(notDumped, translated("tensor"), translated("with neither values nor statistics"));
    add(untyped, translated("tensor"), translated("untyped"));
    add(guessedType, translated("tensor"), translated("with a guessed type"));
    add(mayIncludePadding, translated("tensor"), translated("whose figures may include padding"));
    phrases.insert(phrases.end(), gaps.begin(), gaps.begin() + std::min(gaps.size(), kMaxGapsListed));
    if (gaps.size() > kMaxGapsListed) {
        phrases.push_back(countText(gaps.size() - kMaxGapsListed, translated("more gap")));
    }
    return phrases;
}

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

std::string whyEmpty(const Catalog& catalog) {
    const std::string where = fmt::to_string(fmt::join(catalog.notes().paths, ", "));
    if (!catalog.problems().empty()) {
        return translated("No file in {} could be read.", where);
    }
    if (!catalog.graphs().entries().empty() && catalog.notes().folders.empty()) {
        return translated("Nothing was checked: {} has a graph, but no tensors.", where);
    }
    if (!catalog.notes().folders.empty()) {
        return translated("The dump files in {} hold no tensors, or none that were selected.", where);
    }
    return translated("There are no dump files in {}. Looked for {}.", where, whatIsLookedFor());
}

} // namespace dumpscope
