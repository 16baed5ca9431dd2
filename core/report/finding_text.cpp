#include "core/base/language.h"
#include "core/base/text.h"
#include "core/diagnose/bad_values.h"
#include "core/report/diagnosis_text.h"
#include "core/report/element_text.h"

#include <fmt/core.h>

#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kMostInputsQuoted = 4;

/// "167 of 576 float16 values of output 0 are Inf."
std::string badValuesText(const TensorView& tensor) {
    const BadValues bad(tensor);
    const Statistics& statistics = tensor.statistics();
    const ElementTraits& type = traits(tensor.form().originalType());
    const std::string port = portText(tensor);
    const std::optional<std::int64_t> total = tensor.form().count();
    if (bad.isOnlySaturated()) {
        const std::string limit = shortText(type.largest);
        if (!statistics.saturated() || !total) {
            return translated("Some {} values of {} are saturated at ±{}.", type.name, port, limit);
        }
        return translatedPlural("{} of {} {} values of {} is saturated at ±{}.",
                                "{} of {} {} values of {} are saturated at ±{}.", *statistics.saturated(),
                                countText(*total), type.name, port, limit);
    }
    const std::string_view infinity = bad.posInf ? "Inf" : "-Inf";
    const std::string_view kind = bad.nan ? "NaN" : infinity;
    const std::optional<std::uint64_t> count = bad.nan ? statistics.nan() : statistics.inf();
    if (!count || !total) {
        return translated("Some {} values of {} are {}.", type.name, port, kind);
    }
    return translatedPlural("{} of {} {} values of {} is {}.", "{} of {} {} values of {} are {}.", *count,
                            countText(*total), type.name, port, kind);
}

std::string locationText(const Evidence& evidence) {
    if (evidence.readFailure) {
        return translated("They could not be located: {}.", evidence.readFailure->text());
    }
    return evidence.pattern ? translated("Pattern: {}.", patternText(*evidence.pattern)) : "";
}

/// Empty if no input has statistics.
std::string inputsText(const TensorView& tensor) {
    const std::vector<TensorView> inputs = knownInputsOf(tensor);
    if (inputs.empty()) {
        return {};
    }
    std::vector<std::string> largest;
    for (const TensorView& input : inputs) {
        const double magnitude = input.statistics().largestMagnitude().value_or(NAN);
        if (largest.size() < kMostInputsQuoted && traits(input.form().type()).isFloating() &&
            std::isfinite(magnitude)) {
            largest.push_back(magnitude >= 100 && magnitude < 1e6 ? fmt::format("{:.0f}", magnitude)
                                                                  : fmt::format("{:.3g}", magnitude));
        }
    }
    if (anyHasBadValues(inputs)) {
        return largest.empty()
                   ? translated("The inputs were finite except for expected values.")
                   : translated("The inputs were finite except for expected values (largest magnitudes: {}).",
                                listText(largest));
    }
    return largest.empty() ? translated("The inputs were finite.")
                           : translated("The inputs were finite (largest magnitudes: {}).", listText(largest));
}

std::string denominatorText(const Catalog& catalog, const Evidence& evidence) {
    if (!evidence.operand) {
        return translated("The denominator was not dumped, but a zero or tiny one has this effect.");
    }
    if (!evidence.operandProducer) {
        return translated("The denominator is zero.");
    }
    return translated("The denominator, from {}, is zero.", catalog[*evidence.operandProducer].op());
}

std::string argumentText(const Catalog& catalog, const Evidence& evidence) {
    if (!evidence.operand) {
        return {};
    }
    if (!evidence.operandProducer) {
        return translated("The argument holds {}.", shortText(*evidence.operand));
    }
    return translated("The argument, from {}, holds {}.", catalog[*evidence.operandProducer].op(),
                      shortText(*evidence.operand));
}

std::string indexFaultText(const Catalog& catalog, const Finding& finding) {
    const TensorView indices = catalog[finding.tensor];
    const IndexFault& fault = *finding.evidence.indexFault;
    const std::string found =
        finding.value
            ? translated("Position {} of {} is {}.", *finding.index, portText(indices), shortText(*finding.value))
            : translated("The indices in {} run from {} to {}.", portText(indices),
                         shortText(*indices.statistics().min()), shortText(*indices.statistics().max()));
    return paragraph({found, translatedPlural("Axis {1} of the {2} table has only {0} entry.",
                                              "Axis {1} of the {2} table has only {0} entries.", fault.extent,
                                              fault.axis, shapeText(*catalog[fault.table].form().shape()))});
}

std::string arrivalText(const Finding& finding) {
    if (finding.evidence.isSavedWeight) {
        return translated("Weights are saved after the step, so it went bad in this step or before.");
    }
    std::vector<std::string> sentences{translated("No dumped operator made them.")};
    if (finding.nextStep == NextStep::DumpPreviousStep) {
        sentences.emplace_back(translated("The tensor may have been already bad at the start of the step."));
    }
    if (finding.evidence.worksInPlace) {
        sentences.emplace_back(translated("This operator works in place, so the dump may show its result."));
    }
    return paragraph(sentences);
}

std::string causeText(const Catalog& catalog, const Finding& finding) {
    const TensorView tensor = catalog[finding.tensor];
    const Evidence& evidence = finding.evidence;
    const std::string inputs = inputsText(tensor);
    const std::string bad = paragraph({badValuesText(tensor), locationText(evidence)});
    switch (finding.mechanism) {
    case Mechanism::Overflow:
    case Mechanism::OverflowingCast:
    case Mechanism::Saturation:
    case Mechanism::InvalidOperation:
        if (evidence.inputsAreSmall) {
            return paragraph(
                {inputs, bad,
                 translated(
                     "These inputs alone cannot do that: suspect a scalar argument, or a write to its memory.")});
        }
        return paragraph({inputs.empty() ? translated("Nothing that was dumped before it explains it.") : inputs, bad});
    case Mechanism::ZeroDenominator:
        return paragraph({denominatorText(catalog, evidence), bad});
    case Mechanism::NonPositiveArgument:
        return paragraph({argumentText(catalog, evidence), bad});
    case Mechanism::MaskedRow:
        return paragraph({translated("Where every score of a row is -Inf, softmax divides zero by zero."), bad});
    case Mechanism::UnwrittenMemory:
        return paragraph({translated("An input holds what was in its buffer before."), bad});
    case Mechanism::CollectiveOverflow:
    case Mechanism::Received:
        return paragraph(
            {evidence.sumCanOverflow ? translated("No dumped rank put a bad value in.") : "", inputs, bad});
    case Mechanism::Arrived:
        return paragraph({bad, arrivalText(finding)});
    case Mechanism::Changed: {
        const TensorView original = catalog[*finding.cleanOriginal];
        return paragraph({translated("It was finite as {} of {}, and changed between the two operators.",
                                     portText(original), original.op()),
                          bad});
    }
    case Mechanism::DeviceOverflow:
        if (!tensor.statistics().known()) {
            return translated("None of its values were dumped.");
        }
        return paragraph({inputs, translated("Nothing bad shows in what was dumped of it.")});
    case Mechanism::IndexOutOfRange:
        return indexFaultText(catalog, finding);
    case Mechanism::Saved:
        break;
    }
    return paragraph({bad});
}

std::string spreadText(const Finding& finding) {
    const Spread& spread = finding.spread;
    std::vector<std::string> sentences;
    if (spread.operators > 0) {
        sentences.push_back(translatedPlural("It reached {} operator.", "It reached {} operators.", spread.operators));
    }
    if (spread.operators > 0 && spread.otherRanks > 0) {
        sentences.push_back(
            translatedPlural("It spread to {} other rank.", "It spread to {} other ranks.", spread.otherRanks));
    }
    if (spread.recurrences > 0) {
        sentences.push_back(spread.isInEveryStep
                                ? translated("It happens in every dumped step.")
                                : translatedPlural("It happens {} more time here.", "It happens {} more times here.",
                                                   spread.recurrences));
    }
    if (spread.reachesWeights) {
        sentences.emplace_back(translated("The update was not skipped: it got into the weights."));
    } else if (spread.lastsIntoLaterSteps) {
        sentences.emplace_back(translated("Later steps start with bad values."));
    }
    if (finding.isRoutine) {
        sentences.emplace_back(
            translated("Later steps do not inherit it, as when loss scaling skips an update; that is routine."));
    }
    return paragraph(sentences);
}

} // namespace

std::string explanationOf(const Catalog& catalog, const Finding& finding) {
    const TensorView tensor = catalog[finding.tensor];
    std::vector<std::string> sentences{causeText(catalog, finding)};
    if (!finding.evidence.deviceReport.empty()) {
        sentences.push_back(translated("The device flagged it: {}.", finding.evidence.deviceReport.text()));
    }
    if (tensor.form().mayIncludePadding() && BadValues(tensor).any()) {
        sentences.emplace_back(translated("The logical shape is unknown, so some of them may be padding."));
    }
    sentences.push_back(spreadText(finding));
    return paragraph(sentences);
}

} // namespace dumpscope
