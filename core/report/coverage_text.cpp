#include "core/report/coverage_text.h"

#include "core/base/language.h"
#include "core/catalog/graph_set.h"
#include "core/formats/dump_format.h"
#include "core/report/sentences.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::size_t kMostGapsListed = 5;
/// A longer list of ranks or steps is given as a count.
constexpr std::size_t kLongestList = 18;

} // namespace

std::string stepsText(const NumberSet& steps) {
    return steps.size() == 1 ? translated("step {}", steps.text()) : translated("steps {}", steps.text(", "));
}

std::string ranksText(const NumberSet& ranks) {
    return ranks.size() == 1 ? translated("rank {}", ranks.text()) : translated("ranks {}", ranks.text(", "));
}

std::string ranksAndStepsText(const NumberSet& ranks, const NumberSet& steps) {
    return listText({ranks.empty() ? "" : ranksText(ranks), steps.empty() ? "" : stepsText(steps)}, "; ");
}

std::string extentOf(const Coverage& coverage) {
    std::vector<std::string> parts;
    if (coverage.runs.size() > 1) {
        parts.push_back(translatedPlural("{} run", "{} runs", coverage.runs.size()));
    }
    if (const NumberSet& ranks = coverage.ranks; !ranks.empty()) {
        parts.push_back(ranks.text(", ").size() <= kLongestList
                            ? ranksText(ranks)
                            : translatedPlural("{} rank", "{} ranks", ranks.size()));
    }
    if (const NumberSet& steps = coverage.steps; !steps.empty()) {
        parts.push_back(steps.text(", ").size() <= kLongestList
                            ? stepsText(steps)
                            : translatedPlural("{} step", "{} steps", steps.size()));
    }
    parts.push_back(translatedPlural("{} operator execution", "{} operator executions", coverage.executions));
    parts.push_back(translatedPlural("{} tensor", "{} tensors", coverage.tensors));
    return listText(parts, "; ");
}

std::vector<std::string> gapsOf(const Coverage& coverage) {
    std::vector<std::string> gaps;
    if (const NumberSet steps = coverage.steps.gaps(); !steps.empty()) {
        gaps.push_back(steps.size() == 1 ? translated("step {} not dumped", steps.text())
                                         : translated("steps {} not dumped", steps.text(", ")));
    }
    if (const NumberSet ranks = coverage.ranks.gaps(); !ranks.empty()) {
        gaps.push_back(ranks.size() == 1 ? translated("rank {} not dumped", ranks.text())
                                         : translated("ranks {} not dumped", ranks.text(", ")));
    }
    for (const auto& [rank, steps] : coverage.missingSteps) {
        gaps.push_back(steps.size() == 1 ? translated("rank {} lacks step {}", rank, steps.text())
                                         : translated("rank {} lacks steps {}", rank, steps.text(", ")));
    }
    return gaps;
}

std::vector<std::string> limitationsOf(const Coverage& coverage) {
    std::vector<std::string> items;
    const auto add = [&](std::uint64_t count, std::string text) {
        if (count > 0) {
            items.push_back(std::move(text));
        }
    };
    add(coverage.problems, translatedPlural("{} problem in reading", "{} problems in reading", coverage.problems));
    add(coverage.unreadable,
        translatedPlural("{} tensor is unreadable", "{} tensors are unreadable", coverage.unreadable));
    add(coverage.unscanned,
        translatedPlural("{} tensor is not scanned", "{} tensors are not scanned", coverage.unscanned));
    add(coverage.statisticsOnly, translatedPlural("{} tensor has recorded statistics only",
                                                  "{} tensors have recorded statistics only", coverage.statisticsOnly));
    add(coverage.summaryOnly,
        translatedPlural("the values of {} tensor were left out of the bundle",
                         "the values of {} tensors were left out of the bundle", coverage.summaryOnly));
    add(coverage.notDumped, translatedPlural("{} tensor has neither values nor statistics",
                                             "{} tensors have neither values nor statistics", coverage.notDumped));
    add(coverage.untyped, translatedPlural("{} tensor is untyped", "{} tensors are untyped", coverage.untyped));
    add(coverage.guessedType,
        translatedPlural("{} tensor has a guessed type", "{} tensors have a guessed type", coverage.guessedType));
    add(coverage.mayIncludePadding,
        translatedPlural("the statistics of {} tensor may include padding",
                         "the statistics of {} tensors may include padding", coverage.mayIncludePadding));

    std::vector<std::string> gaps = gapsOf(coverage);
    if (gaps.size() > kMostGapsListed) {
        const std::size_t more = gaps.size() - kMostGapsListed;
        gaps.resize(kMostGapsListed);
        gaps.push_back(translatedPlural("{} more gap", "{} more gaps", more));
    }
    items.insert(items.end(), gaps.begin(), gaps.end());
    return items;
}

Message emptyReason(const Catalog& catalog) {
    const std::string where = listText(catalog.notes().paths);
    if (!catalog.problems().empty()) {
        return Message("No file in {} could be read.", where);
    }
    if (!catalog.notes().folders.empty()) {
        return Message("The dump files in {} hold no tensors, or none that were selected.", where);
    }
    if (!catalog.notes().logs.empty()) {
        return Message("No value was checked: {} has logs, but no tensors.", where);
    }
    if (!catalog.graphs().entries().empty()) {
        return Message("Nothing was checked: {} has a graph, but no tensors.", where);
    }
    return Message("There are no dump files in {}. Looked for {}.", where, whatIsLookedFor());
}

} // namespace dumpscope
