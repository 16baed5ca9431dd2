#include "core/report/compare_text.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/ops/stack.h"
#include "core/report/chain_text.h"
#include "core/report/divergence_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kNamedSources = 3;

std::string whereText(const TensorView& tensor) {
    return withRemark(afterLast(tensor.op(), '/'), placeText(tensor.place()));
}

std::string sourcesText(const Comparison& comparison) {
    const std::uint64_t compared = comparison.comparedSources;
    const std::vector<PairId>& differing = comparison.differingSources;
    if (compared == 0) {
        return translated("none were dumped on both sides");
    }
    if (differing.empty()) {
        return comparison.firstDivergence ? translated("all {} up to the divergence agree", countText(compared))
                                          : translated("all {} agree", countText(compared));
    }
    std::vector<std::string> names;
    for (const PairId id : std::span(differing).first(std::min(kNamedSources, differing.size()))) {
        const TensorView tensor = comparison.subject[comparison[id].subject];
        names.push_back(translated("{0} of {1}", portText(tensor), afterLast(tensor.op(), '/')));
    }
    if (names.size() < differing.size()) {
        names.emplace_back("…");
    }
    if (comparison.firstDivergence) {
        return translatedPlural("{} of {} up to the divergence differs: {}", "{} of {} up to the divergence differ: {}",
                                differing.size(), countText(compared), listText(names));
    }
    return translatedPlural("{} of {} differs: {}", "{} of {} differ: {}", differing.size(), countText(compared),
                            listText(names));
}

std::string tallyText(const Comparison& comparison) {
    std::vector<std::string> parts;
    const auto add = [&](std::uint64_t count, std::string_view label) {
        if (count > 0) {
            parts.push_back(fmt::format("{}: {}", label, countText(count)));
        }
    };
    for (const Agreement agreement :
         {Agreement::Equal, Agreement::Close, Agreement::Differs, Agreement::SetAside, Agreement::Unchecked}) {
        add(comparison.count(agreement), agreementText(agreement));
    }
    add(comparison.onlyInSubject.size(), translated("only in the run"));
    add(comparison.onlyInReference.size(), translated("only in the reference"));
    add(comparison.comparedByStatistics, translated("compared by statistics only"));
    return listText(parts, "; ");
}

std::string obstacleText(const Comparison& comparison, const ComparedPair& pair) {
    switch (pair.metrics.obstacle) {
    case Metrics::Obstacle::None:
        break;
    case Metrics::Obstacle::SubjectLacksValues:
        return comparison.subject[pair.subject].reasonForNoValues().text();
    case Metrics::Obstacle::ReferenceLacksValues:
        return comparison.reference[pair.reference].reasonForNoValues().text();
    case Metrics::Obstacle::Unreadable:
        return translated("its file could not be read");
    case Metrics::Obstacle::NoCommonStatistic:
        return translated("the two sides have no statistic in common");
    case Metrics::Obstacle::UnknownPadding:
        return translated("its padding is unknown");
    }
    return {};
}

std::string whereText(const Comparison& comparison, PairId id) {
    return whereText(comparison.subject[comparison[id].subject]);
}

/// Not even a checksum speaks for its values.
bool restsOnStatistics(const ComparedPair& pair) {
    return pair.metrics.basis == Metrics::Basis::Statistics && pair.metrics.checksums == Metrics::Checksums::Unknown;
}

std::string divergenceHeadline(const Comparison& comparison, const Divergence& divergence) {
    if (divergence.isOrderUnknown) {
        return translated("The runs differ, but the dump does not record which operator differed first");
    }
    const ComparedPair& pair = comparison[divergence.pair];
    const TensorView tensor = comparison.subject[pair.subject];
    std::string where = whereText(tensor);
    if (!divergence.position.layer.empty()) {
        where = listText({callText(tensor, divergence.position), placeText(tensor.place())});
    }
    const bool isByStatistics = restsOnStatistics(pair);
    if (isByStatistics && pair.isMarginal) {
        return translated("First divergence in {}, but only just, and by statistics, which cannot see values that "
                          "changed places or a few wrong ones",
                          where);
    }
    if (isByStatistics) {
        return translated(
            "First divergence in {}, by statistics, which cannot see values that changed places or a few wrong ones",
            where);
    }
    return pair.isMarginal ? translated("First divergence in {}, but only just: the result is marginal", where)
                           : translated("First divergence in {}", where);
}

/// For runs in which no tensor differs by more than rounding.
std::string closenessHeadline(const Comparison& comparison) {
    const bool isWhole =
        comparison.isComplete() && comparison.onlyInSubject.empty() && comparison.onlyInReference.empty();
    const bool isClose = comparison.count(Agreement::Close) > 0;
    if (static_cast<std::size_t>(std::ranges::count_if(comparison.pairs, restsOnStatistics)) >
        comparison.pairs.size() / 10) {
        if (isClose) {
            return isWhole ? translated("The runs agree in their statistics, which cannot see values that changed "
                                        "places or a few wrong ones")
                           : translated("As far as they could be compared, the runs agree in their statistics, which "
                                        "cannot see values that changed places or a few wrong ones");
        }
        return isWhole ? translated("The runs have equal statistics, which cannot see values that changed places")
                       : translated("As far as they could be compared, the runs have equal statistics, which cannot "
                                    "see values that changed places");
    }
    if (!comparison.marginal.empty()) {
        return translatedPlural("No divergence was found, but {} result is marginal: {}",
                                "No divergence was found, but {} results are marginal, the first in {}",
                                comparison.marginal.size(), whereText(comparison, comparison.marginal.front()));
    }
    const auto restsOnSketches = [](const ComparedPair& pair) {
        return pair.metrics.basis == Metrics::Basis::Sketches;
    };
    if (isClose && std::ranges::any_of(comparison.pairs, restsOnSketches)) {
        return isWhole ? translated("The runs agree in their sketches, which cannot see a fault that is little larger "
                                    "than rounding")
                       : translated("As far as they could be compared, the runs agree in their sketches, which cannot "
                                    "see a fault that is little larger than rounding");
    }
    if (isClose) {
        return isWhole ? translated("The runs agree within the tolerance")
                       : translated("As far as they could be compared, the runs agree within the tolerance");
    }
    if (comparison.comparedByStatistics > 0) {
        return isWhole ? translated("The runs have equal statistics")
                       : translated("As far as they could be compared, the runs have equal statistics");
    }
    return isWhole ? translated("The runs are equal")
                   : translated("As far as they could be compared, the runs are equal");
}

/// For a comparison without a divergence.
std::string agreementHeadline(const Comparison& comparison) {
    if (comparison.isWithItself) {
        return translated("The run was compared with itself, which shows nothing: choose another run, step or rank");
    }
    if (comparison.lackingSketches > 0) {
        return translatedPlural("Inconclusive: a bundle has neither the values nor a sketch of {} tensor",
                                "Inconclusive: a bundle has neither the values nor sketches of {} tensors",
                                comparison.lackingSketches);
    }
    if (comparison.nearTie) {
        return translated(
            "No divergence was found, but rounding tips a near-tie in {}, and the runs go on with other data",
            whereText(comparison, *comparison.nearTie));
    }
    if (const std::uint64_t differing = comparison.count(Agreement::SetAside) + comparison.undecided; differing > 0) {
        return translatedPlural("No divergence was found, but {} tensor differs that may be unwritten memory",
                                "No divergence was found, but {} tensors differ that may be unwritten memory",
                                differing);
    }
    if (const std::uint64_t differing = comparison.count(Agreement::Differs); differing > 0) {
        return translatedPlural("No output diverges, but {} input differs", "No output diverges, but {} inputs differ",
                                differing);
    }
    return closenessHeadline(comparison);
}

} // namespace

std::string errorText(double error) {
    if (!std::isfinite(error)) {
        return "∞";
    }
    if (error == 0) {
        return "0";
    }
    return error < 10 ? fmt::format("{:.3g}%", 100 * error) : fmt::format("{:.3g}×", error);
}

std::string layerText(const LayerError& layer) {
    return withRemark(layer.layer, layer.pass == Pass::Backward ? translated("backward pass") : "");
}

std::string agreementText(Agreement agreement) {
    switch (agreement) {
    case Agreement::Unchecked:
        return translated("unchecked");
    case Agreement::SetAside:
        return translated("set aside");
    case Agreement::Equal:
        return translated("equal");
    case Agreement::Close:
        return translated("within tolerance");
    case Agreement::Differs:
        return translated("different");
    }
    return {};
}

std::string noteOn(const Comparison& comparison, const ComparedPair& pair) {
    const Metrics& metrics = pair.metrics;
    const ValueMetrics& values = *metrics.values;
    if (metrics.basis == Metrics::Basis::Nothing) {
        return obstacleText(comparison, pair);
    }
    if (pair.agreement == Agreement::Unchecked && metrics.lacksSketch) {
        return translated("a bundle has neither its values nor a sketch");
    }
    if (pair.isIllConditioned) {
        return pair.agreement == Agreement::Unchecked ? translated("it follows from a near-tie")
                                                      : translated("it comes of a step that magnifies rounding");
    }
    if (pair.isMarginal) {
        return translated("marginal");
    }
    if (pair.agreement == Agreement::Unchecked) {
        return translated("it differs and may be unwritten memory; no later result shows whether that matters");
    }
    if (pair.agreement == Agreement::SetAside) {
        return translated("it differs, but it is memory that need not hold a result");
    }
    if (metrics.basis == Metrics::Basis::Sizes) {
        return metrics.error > 0 ? shapesText(comparison, pair) : translated("empty");
    }
    if (metrics.basis == Metrics::Basis::Statistics) {
        return metrics.differsByChecksum ? translated("another checksum") : translated("statistics only");
    }
    if (metrics.basis == Metrics::Basis::Sketches) {
        return translated("estimated from sketches");
    }
    if (values.alignment == Alignment::Kind::Reshaped) {
        return translated("{}, reshaped", shapesText(comparison, pair));
    }
    if (values.alignment == Alignment::Kind::Transposed) {
        return translated("{}, transposed", shapesText(comparison, pair));
    }
    const bool wasMeasuredAgain =
        values.mismatched > 0 || (values.relativeTolerance > 0 && metrics.error != values.relativeL2);
    return std::isfinite(metrics.error) && wasMeasuredAgain
               ? translated("judged without the places that both sides mask")
               : "";
}

std::string headlineOf(const Comparison& comparison) {
    if (comparison.firstDivergence) {
        return divergenceHeadline(comparison, *comparison.firstDivergence);
    }
    if (comparison.pairs.empty() && comparison.onlyInSubject.empty()) {
        return translated("Nothing was compared");
    }
    if (comparison.pairs.empty()) {
        return translated("Nothing was compared: no operator has a match. A mapping file can name them");
    }
    if (!comparison.comparedAnything()) {
        return translated("Nothing was compared: the matched tensors have no values or statistics");
    }
    return agreementHeadline(comparison);
}

Details detailsOf(const Comparison& comparison) {
    Details details;
    if (comparison.comparedAnything()) {
        details.emplace_back(translated("Inputs and weights"), sourcesText(comparison));
    }
    if (comparison.firstDivergence) {
        if (comparison.firstDivergence->isOrderUnknown) {
            details.emplace_back(translated("One candidate"), whereText(comparison, comparison.firstDivergence->pair));
        }
        details.emplace_back(translated("What happened"), explanationOf(comparison, *comparison.firstDivergence));
        const Position& position = comparison.firstDivergence->position;
        if (!position.sourceLine.empty()) {
            details.emplace_back(translated("Source"), withoutInstallFolder(position.sourceLine));
        }
        if (!position.userLine.empty()) {
            details.emplace_back(translated("Your code"), position.userLine);
        }
    } else if (!comparison.contributors.empty()) {
        const ComparedPair& pair = comparison[comparison.contributors.front()];
        details.emplace_back(translated("Adding most error"),
                             listText({whereText(comparison.subject[pair.subject]), errorText(pair.added)}));
    }
    if (!comparison.marginal.empty()) {
        details.emplace_back(translated("First marginal result"), whereText(comparison, comparison.marginal.front()));
    }
    if (comparison.firstDivergence && comparison.nearTie) {
        details.emplace_back(translated("Near-tie"), whereText(comparison, *comparison.nearTie));
    }
    if (comparison.firstOtherType) {
        const ComparedPair& pair = comparison[*comparison.firstOtherType];
        details.emplace_back(translated("Types"), translated("{0} against {1}, first in {2}",
                                                             comparison.subject[pair.subject].form().typeName(),
                                                             comparison.reference[pair.reference].form().typeName(),
                                                             whereText(comparison, *comparison.firstOtherType)));
    }
    if (comparison.lackingSketches > 0) {
        details.emplace_back(translated("Sketches"),
                             translated("Make the bundle again from the dump, without --no-values or --no-sketches. "
                                        "Runs that are split or fused differently need their dumps."));
    } else if (comparison.comparedBySketches > 0) {
        details.emplace_back(translated("Sketches"),
                             translated("The errors are estimated from sketches, to about 20%. They cannot show a few "
                                        "wrong elements whose error is lost in the rounding of the rest."));
    }
    details.emplace_back(translated("Tensors"), tallyText(comparison));
    return details;
}

Result<std::string> describeWorst(const TensorMap& difference, const CellRange& cells, const Job& job) {
    ASSIGN_OR_RETURN(const std::optional<LargestDifference> worst, findLargestDifference(difference, cells, job));
    return worst ? fmt::format("{}   {}", indexText(worst->index),
                               translated("{} against {}", worst->subject, worst->reference))
                 : "";
}

} // namespace dumpscope
