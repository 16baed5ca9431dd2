#include "core/report/watch_text.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/report/coverage_text.h"
#include "core/report/gap_text.h"
#include "core/report/sentences.h"
#include "core/report/verify_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace dumpscope {
namespace {

std::string previousStepText(const Previous& previous) {
    const std::int64_t step = previous.step.value_or(0);
    return previous.fromHistory ? translated("step {}, the previous one in the graph history", step)
                                : translated("step {}, the previous one that was dumped", step);
}

/// "1 NaN, 2 +Inf of 64"
std::string nonFiniteText(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    std::vector<std::string> kinds;
    const auto add = [&](std::string_view kind, std::optional<std::uint64_t> count, std::optional<bool> any) {
        if (any == true) {
            kinds.push_back(count ? fmt::format("{} {}", countText(*count), kind) : std::string(kind));
        }
    };
    add("NaN", statistics.nan(), statistics.hasNan());
    add("+Inf", statistics.posInf(), statistics.hasPosInf());
    add("-Inf", statistics.negInf(), statistics.hasNegInf());
    if (statistics.computed() == nullptr) {
        return translated("{} recorded", listText(kinds));
    }
    return translated("{} of {}", listText(kinds), countText(statistics.computed()->count));
}

std::string thresholdText(const Measurement& measurement) {
    const auto& [parameter, value, threshold, isHit] = measurement;
    std::string subject(parameter->label);
    if (value) {
        // Rounded, a value just past its threshold would look equal to it.
        const bool looksEqual = shortText(*value) == shortText(threshold);
        subject += " " + (looksEqual ? exactText(*value) : shortText(*value));
    }
    return fmt::format("{} {} {}", subject, relationSign(parameter->relation), exactText(threshold));
}

std::string wrongResultText(const Catalog& catalog, const KernelFinding& finding, const TensorView& tensor) {
    if (finding.tensor == tensor.id()) {
        return explanationOf(finding);
    }
    const TensorView first = catalog[finding.tensor];
    return translated("the same fault as in {}", withRemark(first.op(), placeText(first.place())));
}

std::string alternativesText(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) {
        text = text.empty() ? item : translated("{} or {}", text, item);
    }
    return text;
}

std::string subjectText(const Selector& selector) {
    const std::string nodes = alternativesText(selector.nodes);
    if (selector.io == Direction::Input) {
        return nodes.empty() ? translated("inputs") : translated("inputs of {}", nodes);
    }
    if (selector.io == Direction::Output) {
        return nodes.empty() ? translated("outputs") : translated("outputs of {}", nodes);
    }
    return nodes.empty() ? translated("inputs and outputs") : translated("inputs and outputs of {}", nodes);
}

Message idlePartMessage(const IdlePart& part, const Selector& selector) {
    switch (part.kind) {
    case IdlePart::Kind::Node:
        return noSuchOperator(part.text, part.nearest);
    case IdlePart::Kind::Type:
        if (part.nearest.empty()) {
            return Message("no operator has the type \"{}\"", part.text);
        }
        return Message("no operator has the type \"{}\"; the nearest is \"{}\"", part.text, part.nearest);
    case IdlePart::Kind::Category:
        return Message("no tensor is in the category \"{}\"", part.text);
    case IdlePart::Kind::Whole:
        break;
    }
    return Message("no tensor is among the {}", selectorText(selector));
}

std::string scopeTitle(const TensorView& tensor) {
    if (!tensor.scope().empty()) {
        return tensor.scope();
    }
    const std::size_t slash = tensor.op().rfind('/');
    return slash == std::string::npos ? translated("No scope") : tensor.op().substr(0, slash);
}

std::string groupTitle(const CheckResult& result, const Outcome& outcome, HitGrouping grouping) {
    const TensorView tensor = result.tensorOf(outcome);
    const Place& place = tensor.place();
    switch (grouping) {
    case HitGrouping::Watchpoint:
        return result.watchpointOf(outcome).name;
    case HitGrouping::Scope:
        return scopeTitle(tensor);
    case HitGrouping::Step:
        return place.step ? translated("Step {}", *place.step) : translated("Step unknown");
    case HitGrouping::Rank:
        return place.rank ? translated("Rank {}", *place.rank) : translated("Rank unknown");
    case HitGrouping::None:
        break;
    }
    return {};
}

} // namespace

std::string headlineOf(const CheckResult& result) {
    std::uint64_t selected = 0;
    for (const CheckResult::Tally& tally : result.tallies) {
        selected += tally.selected;
    }
    const std::uint64_t checks = selected - result.unchecked.size();
    const std::size_t hits = result.hitCount();
    if (checks == 0 && hits == 0) {
        return translated("Nothing was checked");
    }

    std::vector<std::string> parts;
    if (hits == 0) {
        parts.push_back(translatedPlural("No hits in {} check", "No hits in {} checks", checks));
    } else if (!result.vanished.empty()) {
        parts.push_back(translatedPlural("{} hit", "{} hits", hits));
        parts.push_back(translatedPlural("{} is in a file that has since changed or gone",
                                         "{} are in files that have since changed or gone", result.vanished.size()));
    } else if (hits == 1) {
        parts.push_back(translatedPlural("1 hit in {} check", "1 hit in {} checks", checks));
    } else {
        parts.push_back(translatedPlural("{} hit in {} checks", "{} hits in {} checks", hits, countText(checks)));
    }
    if (!result.expected.empty()) {
        parts.push_back(translated("{} set aside as expected", countText(result.expected.size())));
    }
    return listText(parts, "; ");
}

std::vector<std::string> remarksOf(const CheckResult& result) {
    std::vector<std::string> remarks;
    for (std::size_t i = 0; i < result.selections.size(); ++i) {
        if (const std::optional<AbsentPlaces>& absent = result.selections[i].absent) {
            remarks.push_back(translated("Not in what was opened, and so not checked: {} of the watchpoint \"{}\".",
                                         ranksAndStepsText(absent->ranks, absent->steps),
                                         result.set.watchpoints[i].name));
        }
    }
    return remarks;
}

std::vector<Error> allProblems(const CheckResult& result, const std::string& watchFile) {
    std::vector<Error> problems = result.catalog().problems();
    for (std::size_t i = 0; i < result.selections.size(); ++i) {
        const Watchpoint& watchpoint = result.set.watchpoints[i];
        for (const IdlePart& part : result.selections[i].idleParts) {
            problems.push_back({watchFile, Message("watchpoint \"{}\": {}", watchpoint.name,
                                                   idlePartMessage(part, watchpoint.selector))});
        }
    }
    for (const Gap& gap : result.completeness.gaps) {
        if (gap.kind == GapKind::AbsentOperator) {
            problems.push_back({{}, noSuchOperator(gap.name, gap.nearest)});
        }
    }
    problems.insert(problems.end(), result.problems.begin(), result.problems.end());
    return problems;
}

std::string evidenceOf(const CheckResult& result, const Outcome& hit) {
    const TensorView tensor = result.tensorOf(hit);
    std::vector<std::string> parts;
    for (const Measurement& measurement : result.measurementsOf(hit)) {
        switch (measurement.parameter->quantity) {
        case Quantity::NanCount:
        case Quantity::InfCount:
        case Quantity::NonFiniteCount:
            parts.push_back(nonFiniteText(tensor));
            break;
        case Quantity::DeviceOverflow:
            parts.push_back(result.evaluator->overflows().recordOf(tensor)->description.text());
            break;
        case Quantity::WrongResult:
            parts.push_back(
                wrongResultText(result.catalog(), *result.evaluator->wrongResults()->findingOf(tensor), tensor));
            break;
        case Quantity::Unchanged:
            parts.emplace_back(translated("every element is within the tolerance"));
            break;
        default:
            if (measurement.hit) {
                parts.push_back(thresholdText(measurement));
            }
        }
    }
    return listText(parts, "; ");
}

std::string noteOn(const CheckResult& result, const Outcome& hit) {
    const TensorView tensor = result.tensorOf(hit);
    std::vector<std::string> notes;
    if (const std::optional<Previous> previous = result.previousOf(hit)) {
        notes.push_back(translated("compared with {}", previousStepText(*previous)));
    }
    if (result.rules[hit.watchpoint].onlyInFirstStep) {
        notes.emplace_back(
            translated("in the first dumped step that was opened, as no dump holds the values from before it"));
    }
    if (hit.reason == Reason::NonFinite) {
        notes.push_back(translated("the tensor also has {}", nonFiniteText(tensor)));
    } else if (hit.reason == Reason::PreviousNonFinite) {
        notes.emplace_back(translated("NaN and Inf in the previous value were left out"));
    }
    if (tensor.form().mayIncludePadding() || tensor.form().spec().typeSource == TypeSource::Guess) {
        notes.push_back(tensor.form().caveat().text());
    }
    return listText(notes, "; ");
}

std::string hitLine(const CheckResult& result, const Outcome& hit) {
    const TensorView tensor = result.tensorOf(hit);
    return fmt::format("{}: {} {}: {}", result.watchpointOf(hit).name,
                       listText({placeText(tensor.place()), tensor.op()}), portText(tensor), evidenceOf(result, hit));
}

std::string uncheckedReasonOf(const CheckResult& result, const Outcome& unchecked) {
    const TensorView tensor = result.tensorOf(unchecked);
    const Previous previous = result.previousOf(unchecked).value_or(Previous());
    switch (unchecked.reason) {
    case Reason::None:
    case Reason::NotScanned:
        break;
    case Reason::NoValues:
        return tensor.reasonForNoValues().text();
    case Reason::NotRecorded:
        return translated("only statistics were dumped, and they do not decide this");
    case Reason::NothingFinite:
        return translated("no element is finite: {}", nonFiniteText(tensor));
    case Reason::NonFinite:
        return tensor.hasElements() ? translated("{}; the finite elements do not hit", nonFiniteText(tensor))
                                    : translated("{}; the other statistics do not decide this", nonFiniteText(tensor));
    case Reason::NotVerified:
        return uncheckedText(*result.evaluator->wrongResults()->uncheckedReasonOf(tensor));
    case Reason::GuessedType:
        return translated("no hit, but the element type is a guess");
    case Reason::NoOverflowRecords:
        return translated("the run has no overflow records, so detection may have been off");
    case Reason::NoPreviousStep:
        return translated("there is no previous step");
    case Reason::PreviousNotDumped:
        return translated("no previous value: what was opened lacks it in {}", previousStepText(previous));
    case Reason::PreviousHasNoValues:
        return translated("no previous value: nothing usable was read in {}", previousStepText(previous));
    case Reason::PreviousNonFinite:
        return translated("the previous value has NaN or Inf, in {}", previousStepText(previous));
    case Reason::PreviousShapeDiffers:
        return translated("the previous value has another shape, {}, in {}",
                          shapeText(*result.catalog()[*previous.tensor].form().shape()), previousStepText(previous));
    }
    return translated("its values were not scanned");
}

std::string ruleText(const Watchpoint& watchpoint) {
    std::vector<std::string> tests;
    std::vector<std::string> settings;
    if (watchpoint.condition->fixedTest) {
        tests.emplace_back(watchpoint.condition->title);
    }
    for (const Parameter& parameter : watchpoint.condition->parameters) {
        const std::optional<Number> value = watchpoint.valueOf(parameter.name);
        if (value && !parameter.isSetting()) {
            tests.push_back(thresholdText({&parameter, std::nullopt, *value, false}));
        } else if (watchpoint.parameters.contains(parameter.name)) {
            settings.push_back(fmt::format("{} {}", parameter.label, exactText(*value)));
        }
    }
    if (watchpoint.condition->onlyInFirstStep) {
        settings.emplace_back(translated("in the first dumped step"));
    }
    return withRemark(alternativesText(tests), listText(settings));
}

std::string selectorText(const Selector& selector) {
    std::vector<std::string> parts{subjectText(selector)};
    if (!selector.types.empty()) {
        parts.push_back(translated("type {}", alternativesText(selector.types)));
    }
    if (!selector.categories.empty()) {
        parts.push_back(translated("category {}", alternativesText(selector.categories)));
    }
    if (!selector.ranks.empty()) {
        parts.push_back(translated("rank {}", selector.ranks.text()));
    }
    if (!selector.graphs.empty()) {
        parts.push_back(translated("graph {}", selector.graphs.text()));
    }
    if (!selector.steps.empty()) {
        parts.push_back(translated("step {}", selector.steps.text()));
    }
    return listText(parts);
}

std::string idlePartText(const IdlePart& part, const Selector& selector) {
    return idlePartMessage(part, selector).text();
}

std::vector<OutcomeGroup> groupOutcomes(const CheckResult& result, std::span<const Outcome> outcomes,
                                        HitGrouping grouping) {
    std::vector<OutcomeGroup> groups;
    std::unordered_map<std::string, std::size_t> positions;
    for (std::uint32_t i = 0; i < outcomes.size(); ++i) {
        const auto [group, isNew] = positions.try_emplace(groupTitle(result, outcomes[i], grouping), groups.size());
        if (isNew) {
            groups.push_back({group->first});
        }
        groups[group->second].members.push_back(i);
    }
    return groups;
}

} // namespace dumpscope
