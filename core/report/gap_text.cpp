#include "core/report/gap_text.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/common_parts.h"
#include "core/report/coverage_text.h"
#include "core/report/sentences.h"

#include <algorithm>
#include <iterator>

namespace dumpscope {
namespace {

constexpr std::size_t kGapsInHeadline = 2;

/// Enough of a path to tell its step and rank; the list of problems has all of it.
std::string endOfPath(std::string_view path) {
    constexpr std::size_t kLongest = 60;
    if (path.size() <= kLongest) {
        return std::string(path);
    }
    const std::size_t slash = std::min(path.find('/', path.size() - kLongest), path.rfind('/'));
    return slash == std::string_view::npos ? std::string(path) : "…" + std::string(path.substr(slash));
}

std::string problemGapText(const Gap& gap) {
    // Each rank says the same.
    if (gap.kind == GapKind::Sampled) {
        return gap.cause.text();
    }
    std::string first = listText({endOfPath(gap.name), gap.cause.text()}, ": ");
    if (gap.count == 1) {
        return first;
    }
    switch (gap.kind) {
    case GapKind::Missing:
        return translatedPlural("{} file or folder is missing ({})", "{} files or folders are missing (first: {})",
                                gap.count, first);
    case GapKind::PassedOver:
        return translatedPlural("{} file or folder was not read ({})", "{} files or folders were not read (first: {})",
                                gap.count, first);
    default:
        return translatedPlural("{} problem in reading ({})", "{} problems in reading (first: {})", gap.count, first);
    }
}

/// Adds where the first tensor of a gap is.
std::string withFirstTensor(const std::string& text, const Gap& gap) {
    const std::string where = listText({std::string(afterLast(gap.name, '/')), placeText(gap.place)});
    if (where.empty()) {
        return text;
    }
    return gap.count == 1 ? withRemark(text, where) : translated("{} (first: {})", text, where);
}

std::string shortPlaceText(const Gap& gap) {
    const std::string place = placeText(gap.place);
    const std::string_view op = afterLast(gap.name, '/');
    std::string text;
    if (gap.kind == GapKind::RankCutShort) {
        text = translatedPlural("{1} is cut short: it lacks {0} tensor that another rank has, at {2}",
                                "{1} is cut short: it lacks {0} tensors that another rank has, the first at {2}",
                                gap.count, place, op);
    } else {
        text = translatedPlural("{1} is cut short: it lacks {0} tensor that another step has, at {2}",
                                "{1} is cut short: it lacks {0} tensors that another step has, the first at {2}",
                                gap.count, place, op);
    }
    const bool hasOthers = gap.ranks.size() > 1 || gap.steps.size() > 1;
    return hasOthers ? translated("{} (and others, in {})", text, ranksAndStepsText(gap.ranks, gap.steps)) : text;
}

std::string missingStepsText(const Gap& gap) {
    const std::string text =
        translated("rank {} lacks {}, which another rank has", gap.place.rank.value_or(0), stepsText(gap.steps));
    return gap.ranks.size() > 1 ? translated("{} (and others, in {})", text, ranksText(gap.ranks)) : text;
}

std::string ownGapText(const Gap& gap) {
    const std::uint64_t count = gap.count;
    switch (gap.kind) {
    case GapKind::Unreadable:
    case GapKind::Missing:
    case GapKind::PassedOver:
    case GapKind::Sampled:
    case GapKind::Unordered:
        return problemGapText(gap);
    case GapKind::StaleValues:
        return withFirstTensor(
            translatedPlural("the values of {} tensor contradict its recorded statistics, and may be of another run",
                             "the values of {} tensors contradict their recorded statistics, and may be of another run",
                             count),
            gap);
    case GapKind::RankLacksSteps:
        return missingStepsText(gap);
    case GapKind::RankCutShort:
    case GapKind::StepCutShort:
        return shortPlaceText(gap);
    case GapKind::NoFigures:
        return withFirstTensor(translatedPlural("{} tensor has no values or statistics that would show a NaN",
                                                "{} tensors have no values or statistics that would show a NaN", count),
                               gap);
    case GapKind::Untyped:
        return withFirstTensor(translatedPlural("{} tensor is untyped", "{} tensors are untyped", count), gap);
    case GapKind::Unscanned:
        return translatedPlural("{} tensor is not scanned", "{} tensors are not scanned", count);
    case GapKind::AbsentPlaces:
        return translated("some of what was asked for is not in the dump ({})",
                          ranksAndStepsText(gap.ranks, gap.steps));
    case GapKind::AbsentOperator:
        return noSuchOperator(gap.name, gap.nearest).text();
    case GapKind::UndecidedValues:
        return translatedPlural("the bad values of {} tensor may or may not be padding or unwritten memory",
                                "the bad values of {} tensors may or may not be padding or unwritten memory", count);
    case GapKind::IdleWatchpoints:
        return translatedPlural("{} watchpoint asks for tensors that are not in the dump",
                                "{} watchpoints ask for tensors that are not in the dump", count);
    case GapKind::UncheckedWatches:
        return translatedPlural("{} more check could not be made", "{} more checks could not be made", count);
    case GapKind::UncheckedPairs:
        return translatedPlural("{} pair is unchecked", "{} pairs are unchecked", count);
    case GapKind::UnmatchedTensors:
        return translatedPlural("{} tensor at the end of a step has no partner",
                                "{} tensors at the end of a step have no partner", count);
    case GapKind::UnresolvedSplit:
        return withFirstTensor(
            translatedPlural("the runs are split differently, and it is not known how for {} tensor",
                             "the runs are split differently, and it is not known how for {} tensors", count),
            gap);
    case GapKind::NotExported:
        return translatedPlural("{} tensor could not be exported", "{} tensors could not be exported", count);
    }
    return {};
}

std::string limitText(const Limit& limit) {
    switch (limit.kind) {
    case LimitKind::OutputsOnly:
        return translated("only outputs were dumped");
    case LimitKind::InputsOnly:
        return translated("only inputs were dumped");
    case LimitKind::ModulesOnly:
        return translated("only modules were dumped, and not the calls inside them");
    case LimitKind::Configured:
        return limit.configured.text();
    case LimitKind::UnevenPlaces:
        return translatedPlural("{1} runs less than another step or rank",
                                "{0} steps or ranks run less than others (first: {1})", limit.count,
                                placeText(limit.place));
    case LimitKind::LaterSteps:
        return translated("the job ran on to step {}, beyond what was opened", limit.place.step.value_or(0));
    case LimitKind::HarmlessBlanks:
        return translatedPlural(
            "{} tensor without figures hides nothing, as it is unused or its consumers have figures",
            "{} tensors without figures hide nothing, as they are unused or their consumers have figures", limit.count);
    }
    return {};
}

} // namespace

std::string gapText(const Gap& gap) {
    return gap.isInReference ? translated("in the reference, {}", ownGapText(gap)) : ownGapText(gap);
}

std::vector<std::string> gapTexts(const Completeness& completeness) {
    std::vector<std::string> texts;
    std::ranges::transform(completeness.gaps, std::back_inserter(texts), gapText);
    return texts;
}

std::vector<std::string> limitTexts(const Completeness& completeness) {
    std::vector<std::string> texts;
    std::ranges::transform(completeness.limits, std::back_inserter(texts), limitText);
    return texts;
}

std::string gapSummary(const Completeness& completeness) {
    std::vector<std::string> texts = gapTexts(completeness);
    if (texts.size() > kGapsInHeadline) {
        const std::size_t others = texts.size() - kGapsInHeadline;
        texts.resize(kGapsInHeadline);
        texts.push_back(translatedPlural("{} more gap", "{} more gaps", others));
    }
    return listText(texts, "; ");
}

std::string withGaps(const std::string& verdict, const Completeness& completeness) {
    return completeness.isComplete() ? verdict : translated("{}. Incomplete: {}", verdict, gapSummary(completeness));
}

void addCompleteness(Report& report, const Completeness& completeness) {
    report.headline = withGaps(report.headline, completeness);
    report.isIncomplete = !completeness.isComplete();

    CellList gaps;
    std::vector<std::string> beyondHeadline;
    for (const Gap& gap : completeness.gaps) {
        gaps.items.emplace_back(
            CellRecord{{{"kind", gapKindName(gap.kind)}, {"count", countCell(gap.count)}, {"message", gapText(gap)}}});
        if (gaps.items.size() > kGapsInHeadline) {
            beyondHeadline.push_back(translated("Gap: {}", gapText(gap)));
        }
    }
    report.remarks.insert(report.remarks.begin(), beyondHeadline.begin(), beyondHeadline.end());

    const std::vector<std::string> limits = limitTexts(completeness);
    if (!limits.empty()) {
        report.remarks.push_back(translated("Scope: {}", listText(limits, "; ")));
    }
    report.facts.fields.emplace_back("complete", completeness.isComplete());
    report.facts.fields.emplace_back("gaps", std::move(gaps));
    report.facts.fields.emplace_back("limits", listOf(limits));
}

Message noSuchOperator(const std::string& pattern, const std::string& nearest) {
    if (nearest.empty()) {
        return Message("no operator matches \"{}\"", pattern);
    }
    return Message("no operator matches \"{}\"; the nearest is \"{}\"", pattern, nearest);
}

} // namespace dumpscope
