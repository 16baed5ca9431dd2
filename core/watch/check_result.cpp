#include "core/watch/check_result.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

std::string previousStepText(const Previous& previous) {
    return translated("step {}, {}", previous.step.value_or(0),
                      previous.fromHistory ? translated("the previous one in the graph history")
                                           : translated("the previous one that was dumped"));
}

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
    const std::string text = fmt::to_string(fmt::join(kinds, ", "));
    return statistics.computed() != nullptr ? translated("{} of {}", text, countText(statistics.computed()->count))
                                            : text + translated(" recorded");
}

std::string groupTitle(const CheckResult& result, const Outcome& outcome, HitGrouping grouping) {
    const TensorView tensor = result.tensorOf(outcome);
    const auto numbered = [](std::string_view noun, std::optional<std::int64_t> number) {
        return number ? fmt::format("{} {}", noun, *number) : translated("{} unknown", noun);
    };
    const std::size_t slash = tensor.op().rfind('/');
    switch (grouping) {
    case HitGrouping::Watchpoint:
        return result.watchpointOf(outcome).name;
    case HitGrouping::Scope:
        return !tensor.scope().empty()      ? tensor.scope()
               : slash == std::string::npos ? translated("No scope")
                                            : tensor.op().substr(0, slash);
    case HitGrouping::Step:
        return numbered(translated("Step"), tensor.place().step);
    case HitGrouping::Rank:
        return numbered(translated("Rank"), tensor.place().rank);
    case HitGrouping::None:
        break;
    }
    return {};
}

} // namespace

std::vector<TensorId> CheckResult::tensorsHit() const {
    std::vector<TensorId> tensors;
    std::ranges::transform(hits, std::back_inserter(tensors), &Outcome::tensor);
    return tensors;
}

std::vector<Measurement> CheckResult::measurementsOf(const Outcome& hit) const {
    std::vector<Measurement> all;
    const Rule& rule = rules[hit.watchpoint];
    for (const auto& [parameter, threshold] : rule.tests) {
        const Reading reading = evaluator->read(tensorOf(hit), rule, parameter->quantity);
        all.push_back({parameter, reading.value, threshold,
                       reading.applies && reading.passes(parameter->comparison, threshold) == true});
    }
    return all;
}

std::string CheckResult::evidenceOf(const Outcome& hit) const {
    const TensorView tensor = tensorOf(hit);
    std::vector<std::string> parts;
    for (const auto& [parameter, value, threshold, isHit] : measurementsOf(hit)) {
        if (parameter->quantity <= Quantity::NonFiniteCount) {
            parts.push_back(nonFiniteText(tensor));
        } else if (parameter->quantity == Quantity::DeviceOverflow) {
            parts.push_back(*evaluator->overflows().of(tensor));
        } else if (parameter->quantity == Quantity::Unchanged) {
            parts.emplace_back(translated("every element is within the tolerance"));
        } else if (isHit) {
            // Rounded, a value just past its threshold would look equal to it.
            const bool looksEqual = value && shortText(*value) == shortText(threshold);
            parts.push_back(fmt::format("{}{} {} {}", parameter->label,
                                        !value ? "" : " " + (looksEqual ? exactText(*value) : shortText(*value)),
                                        comparisonSign(parameter->comparison), exactText(threshold)));
        }
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::optional<Previous> CheckResult::previousOf(const Outcome& outcome) const {
    return rules[outcome.watchpoint].usesPreviousStep()
               ? std::optional(evaluator->previousSteps().of(tensorOf(outcome)))
               : std::nullopt;
}

std::string CheckResult::noteOn(const Outcome& hit) const {
    const TensorView tensor = tensorOf(hit);
    std::vector<std::string> notes;
    if (const std::optional<Previous> previous = previousOf(hit)) {
        notes.push_back(translated("compared with ") + previousStepText(*previous));
    }
    if (rules[hit.watchpoint].onlyInFirstStep) {
        notes.emplace_back(
            translated("in the first dumped step that was opened, as no dump holds the values from before it"));
    }
    if (hit.reason == Reason::NonFinite) {
        notes.push_back(translated("the tensor also has ") + nonFiniteText(tensor));
    } else if (hit.reason == Reason::PreviousNonFinite) {
        notes.emplace_back(translated("NaN and Inf in the previous value were left out"));
    }
    if (tensor.form().mayIncludePadding() || tensor.form().spec().typeSource == TypeSource::Guess) {
        notes.push_back(tensor.form().note());
    }
    return fmt::to_string(fmt::join(notes, "; "));
}

std::string CheckResult::reasonOf(const Outcome& uncheckedOutcome) const {
    const TensorView tensor = tensorOf(uncheckedOutcome);
    const Previous previous = previousOf(uncheckedOutcome).value_or(Previous());
    switch (uncheckedOutcome.reason) {
    case Reason::None:
    case Reason::NotScanned:
        break;
    case Reason::NoValues:
        return std::string(tensor.whyNoValues());
    case Reason::NotRecorded:
        return translated("only statistics were dumped, and they do not decide this");
    case Reason::NothingFinite:
        return translated("no element is finite: ") + nonFiniteText(tensor);
    case Reason::NonFinite:
        return fmt::format("{}; {}", nonFiniteText(tensor),
                           tensor.hasElements() ? translated("the finite elements do not hit")
                                                : translated("the other figures do not decide this"));
    case Reason::GuessedType:
        return translated("no hit, but the element type is a guess");
    case Reason::NoOverflowRecords:
        return translated("the run has no overflow records, so detection may have been off");
    case Reason::NoPreviousStep:
        return translated("there is no previous step");
    case Reason::PreviousNotDumped:
        return translated("no previous value: what was opened lacks it in ") + previousStepText(previous);
    case Reason::PreviousHasNoValues:
        return translated("no previous value: nothing usable was read in ") + previousStepText(previous);
    case Reason::PreviousNonFinite:
        return translated("the previous value has NaN or Inf, in ") + previousStepText(previous);
    case Reason::PreviousShapeDiffers:
        return translated("the previous value has another shape, {}, in {}",
                          shapeText(*catalog()[*previous.tensor].form().shape()), previousStepText(previous));
    }
    return translated("its values were not scanned");
}

std::string_view CheckResult::roleOf(const Outcome& hit) const {
    const Mark* mark = trace ? trace->markOf(hit.tensor) : nullptr;
    return mark != nullptr && trace->benignReasonOf(hit.tensor) != BenignReason::UnknownPadding ? roleName(mark->role)
                                                                                                : "";
}

std::string CheckResult::headline() const {
    std::uint64_t selected = 0;
    for (const Tally& tally : tallies) {
        selected += tally.selected;
    }
    if (selected == unchecked.size()) {
        return translated("Nothing was checked");
    }
    const std::string found =
        translated("{} in {}{}", hits.empty() ? translated("No hits") : countText(hits.size(), translated("hit")),
                   countText(selected - unchecked.size(), translated("check")),
                   expected.empty() ? "" : translated("; {} set aside as expected", countText(expected.size())));
    return unchecked.empty()
               ? found
               : translated("{}; {} could not be made", found, countText(unchecked.size(), translated("more check")));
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
