#include "core/compare/propagation.h"

#include "core/catalog/call.h"
#include "core/compare/estimate.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

/// How many times the explained error an output may have: of one known kernel, and of a call with hidden steps.
constexpr double kMargin = 2;
constexpr double kMarginOfHiddenSteps = 3.5;
/// An error is one factor if its gain is at least this much of it.
constexpr double kShareOfGain = 0.8;

/// The worst of many elements varies more than their norm does.
constexpr double kSlackOfPeaks = 3;
constexpr double kLeastChanceOfFlip = 0.01;
/// An activation is flat for about half of its inputs.
constexpr double kSlopeOfActivations = 0.7;

/// Long sums and series take many roundings. Below float32 these are made in a wider type, and do not show.
constexpr double kRoundingOfFloat32 = 2e-6;
constexpr double kRoundingOfFloat64 = 1e-13;
/// Recorded statistics were summed in single precision, and may have been printed with six digits.
constexpr double kRoundingOfStatistics = 5e-5;
/// In multiples of the root mean square: the largest element of a tensor without outliers.
constexpr double kUsualCrest = 4;

double shareOf(double part, double whole) {
    return part == 0 ? 0 : part / whole;
}

double finiteOrZero(double value) {
    return std::isfinite(value) ? value : 0;
}

double kernelRoundingOf(ElementType type, double rootMeanSquare) {
    const double roundoff = unitRoundoffOf(type);
    if (roundoff == 0) {
        return 0;
    }
    const double ofSums = roundoff < unitRoundoffOf(ElementType::Float32) ? kRoundingOfFloat64 : kRoundingOfFloat32;
    const double ofSubnormals = rootMeanSquare > 0 ? roundoff * traits(type).smallestNormal / rootMeanSquare : 0;
    // Each side rounds by about 0.43 of the unit roundoff, and one of them may do so twice.
    return std::max({0.75 * roundoff, ofSums, std::min(ofSubnormals, 1.0)});
}

/// The error is also infinite where only the reference is all zeros.
bool differInKind(const Metrics& metrics, const Statistics& ours, const Statistics& theirs) {
    if (std::isfinite(metrics.error) || metrics.basis == Metrics::Basis::Sizes) {
        return !std::isfinite(metrics.error);
    }
    return metrics.basis == Metrics::Basis::Values ? metrics.values->mismatched > 0
                                                   : ours.hasNonFinite() == true || theirs.hasNonFinite() == true;
}

/// The norm of few errors strays further from its expected value.
double slackOfFewElements(const TensorError& output) {
    return 1 + 3 / std::sqrt(output.count);
}

double slackOf(const TensorError& output) {
    return slackOfFewElements(output) * (output.isEstimated ? kSlackOfEstimates : 1);
}

double exponentOf(const TensorView& tensor) {
    double exponent = 1;
    for (const Argument& argument : tensor.arguments()) {
        exponent = std::max(exponent, std::abs(argument.value.real().value_or(1)));
    }
    return exponent;
}

bool hasHiddenSteps(const TensorView& tensor) {
    const Meaning& meaning = tensor.meaning();
    return !meaning.isKnown() || tensor.pass() == Pass::Backward || meaning.isBackward ||
           meaning.family == Family::Attention || meaning.effect == Effect::Communicates;
}

/// Whether scaling an input scales the result, or leaves it as it is. Then only relative errors matter.
bool isScaleFree(Family family) {
    switch (family) {
    case Family::Multiply:
    case Family::Divide:
    case Family::Reciprocal:
    case Family::Root:
    case Family::Power:
    case Family::MatrixProduct:
    case Family::Normalization:
    case Family::VectorNorm:
        return true;
    default:
        return false;
    }
}

/// A sum keeps the absolute errors of its terms, however small it comes out. So does any function of slope 1.
double errorOfCancellation(const TensorView& tensor, const TensorError& output, const InputErrors& inputs) {
    const Family family = tensor.meaning().family;
    const bool isSmaller = output.count < inputs.count;
    if (isSmaller && (tensor.pass() == Pass::Backward || tensor.meaning().isBackward)) {
        // The gradient of what was broadcast is a sum of gradients, or of their products with an operand.
        return shareOf(inputs.distance * std::max(inputs.operandRootMeanSquare, 1.0), output.norm);
    }
    if (family == Family::Sum || family == Family::Reduce) {
        return shareOf(inputs.distance, output.norm);
    }
    const double slope = tensor.meaning().isActivation ? kSlopeOfActivations : 1;
    return isScaleFree(family) ? 0 : shareOf(slope * inputs.perElement, output.rootMeanSquare());
}

/// An exponential turns an absolute error into a relative one, and a division magnifies that of small values.
double errorOfSteepness(const TensorView& tensor, const InputErrors& inputs) {
    const double relative = std::hypot(inputs.relative(), inputs.rounding);
    const bool isBackward = holdsOnlyGradients(tensor.execution());
    switch (tensor.meaning().family) {
    case Family::Exponential:
    case Family::Softmax:
    case Family::Loss:
        return isBackward ? inputs.perOperandElement : inputs.perElement;
    case Family::Attention:
        return relative * std::pow(isBackward ? inputs.operandRootMeanSquare : inputs.rootMeanSquare, 2);
    case Family::Divide:
    case Family::Reciprocal:
    case Family::Root:
    case Family::Logarithm:
    case Family::Partial:
        return inputs.ofSmallest;
    case Family::Power:
        return relative * exponentOf(tensor);
    default:
        return tensor.meaning().effect == Effect::UpdatesWeights ? inputs.ofSmallest : 0;
    }
}

/// Where an input crosses a threshold, the element jumps. If a share p of them does, the error is about √p; and p is
/// about the input's error.
double errorOfFlips(const TensorView& tensor, const TensorError& output, const InputErrors& inputs) {
    const Meaning& meaning = tensor.meaning();
    if (output.rounding == 0) {
        const bool choosesBySize = meaning.family == Family::Bound || meaning.family == Family::Choice;
        if (choosesBySize && inputs.rounding > 0) {
            // Any position is right among equal values.
            return 1;
        }
        const bool mayFlip = inputs.relative() > 0 && meaning.family != Family::FiniteTest;
        return mayFlip ? std::sqrt(inputs.relative()) + 1 / std::sqrt(output.count) : 0;
    }
    const bool mayHideStep = meaning.hasDiscontinuousGradient || (!meaning.isKnown() && output.hasManyZeros);
    const bool takesStep = meaning.isDiscontinuous || (mayHideStep && tensor.pass() == Pass::Backward);
    if (!takesStep) {
        return 0;
    }
    const bool mayFlipOne = inputs.relative() * output.count > kLeastChanceOfFlip;
    return std::max(std::sqrt(inputs.relative()) / 2, mayFlipOne ? 1 / std::sqrt(output.count) : 0);
}

/// Beside sketches, the norms give the gain exactly, and so an error that is little else.
bool isRoughlyKnown(const Metrics& metrics) {
    const bool isGain =
        metrics.basis == Metrics::Basis::Sketches && std::abs(metrics.gain) > kShareOfGain * metrics.error;
    return metrics.basis != Metrics::Basis::Values && !isGain;
}

/// Rounding does not make an error that scales the whole tensor.
bool isOneFactor(const TensorError& output, const InputErrors& inputs) {
    constexpr double kLeastElements = 256;
    const double gain = std::abs(output.gain);
    return output.count >= kLeastElements && gain > kShareOfGain * output.relative && gain > 4 * inputs.gain;
}

} // namespace

TensorError::TensorError(const Metrics& metrics, const TensorView& subject, const TensorView& reference)
    : gain(metrics.gain), isEstimated(isRoughlyKnown(metrics)),
      count(static_cast<double>(std::max<std::int64_t>(subject.form().count().value_or(1), 1))) {
    const Statistics& ours = subject.statistics();
    const Statistics& theirs = reference.statistics();
    const bool areMasked =
        isMasked(ours) && isMasked(theirs) && finiteOrZero(theirs.maxOrNan()) < -finiteOrZero(theirs.minOrNan()) / 100;
    lowest = std::min(finiteOrZero(ours.minOrNan()), finiteOrZero(theirs.minOrNan()));
    largest = std::max({finiteOrZero(ours.maxOrNan()), finiteOrZero(theirs.maxOrNan()), areMasked ? 0 : -lowest});
    norm = std::max(finiteOrZero(ours.normOrNan()), finiteOrZero(theirs.normOrNan()));
    if (areMasked || norm == 0) {
        norm = largest / kUsualCrest * std::sqrt(count);
    }
    rounding = std::max(kernelRoundingOf(subject.form().originalType(), rootMeanSquare()),
                        kernelRoundingOf(reference.form().originalType(), rootMeanSquare()));
    if (const std::optional<std::uint64_t> zeros = theirs.zeros()) {
        hasManyZeros = static_cast<double>(*zeros) > count / 20;
    }

    const bool isByStatistics = metrics.basis == Metrics::Basis::Statistics;
    if (isByStatistics && rounding > 0) {
        rounding = std::max(rounding, kRoundingOfStatistics);
    }
    if (metrics.error == 0) {
        return;
    }
    if (differInKind(metrics, ours, theirs)) {
        relative = HUGE_VAL;
    } else if (isByStatistics) {
        relative = std::min<double>(metrics.suggestedError, 1);
    } else {
        if (areMasked && std::isfinite(metrics.error) && rounding > 0) {
            norm = metrics.distance / metrics.error;
            largest = std::max(largest, kUsualCrest * rootMeanSquare());
        }
        relative = norm > 0 ? metrics.distance / norm : 1;
        peak = largest > 0 ? metrics.peak / largest : 0;
    }
}

double TensorError::rootMeanSquare() const {
    return norm / std::sqrt(count);
}

void InputErrors::add(const TensorError& input) {
    // Beside a few huge elements, the error of all others may be large and still look small.
    const double usualLargest = std::min(input.largest, kUsualCrest * input.rootMeanSquare());
    addUnseen(input.relative, shareOf(input.peak * input.largest, usualLargest));
    gain += std::abs(input.gain);
    rounding = std::max(rounding, input.rounding);
    if (input.rounding == 0 && input.relative == 0) {
        return;
    }
    const double error = std::hypot(input.relative, input.rounding);
    const double ofElement = std::isfinite(error) ? error * input.rootMeanSquare() : error;
    distance = std::hypot(distance, ofElement * std::sqrt(input.count));
    perElement = std::hypot(perElement, ofElement);
    perWorstElement = std::max(perWorstElement, std::max(input.peak, input.rounding) * input.largest);
    if (input.lowest >= 0 && input.relative > 0) {
        ofSmallest =
            std::max(ofSmallest, std::min(shareOf(std::max(ofElement, input.peak * input.largest), input.lowest), 1.0));
    }
    count = std::max(count, input.count);
    rootMeanSquare = std::max(rootMeanSquare, input.rootMeanSquare());
}

void InputErrors::addUnseen(double relativeError, double peakError) {
    sumOfSquares += relativeError * relativeError;
    worst = std::max(worst, relativeError);
    peak = std::max(peak, peakError);
}

void InputErrors::addOperands(const InputErrors& forward) {
    addUnseen(forward.relative(), forward.peak);
    gain += forward.gain;
    rounding = std::max(rounding, forward.rounding);
    ofSmallest = std::max(ofSmallest, forward.ofSmallest);
    perOperandElement = forward.perElement;
    operandRootMeanSquare = forward.rootMeanSquare;
}

double InputErrors::relative() const {
    // A call with many inputs does not multiply them all.
    return std::min(std::sqrt(sumOfSquares), 2 * worst);
}

double Allowance::excessOf(const TensorError& output) const {
    if (!std::isfinite(output.relative)) {
        return excusesAnything ? 0 : HUGE_VAL;
    }
    return std::max(shareOf(output.relative, limit), shareOf(output.peak, peakLimit));
}

double Allowance::growthOf(const TensorError& output) const {
    return std::max({shareOf(output.relative, usual), shareOf(output.peak, 2 * usualPeak),
                     shareOf(std::abs(output.gain), usualGain)}) /
           slackOf(output);
}

Allowance allowanceFor(const TensorView& tensor, const TensorError& output, const InputErrors& inputs) {
    const double rounding = output.rounding > 0 ? std::max(output.rounding, inputs.rounding) : 0;
    Allowance allowance{.usual = std::hypot(inputs.relative(), rounding)};
    allowance.usualPeak = std::max(allowance.usual, std::hypot(inputs.peak, rounding));
    allowance.usualGain = inputs.gain + rounding + inputs.relative() / 4;

    const double flips = errorOfFlips(tensor, output, inputs);
    double explained = std::max(allowance.usual, flips);
    double explainedPeak = allowance.usualPeak;
    if (output.rounding > 0) {
        explained =
            std::max({explained, errorOfCancellation(tensor, output, inputs), errorOfSteepness(tensor, inputs)});
        explainedPeak *= explained / allowance.usual;
        if (!isScaleFree(tensor.meaning().family)) {
            explainedPeak = std::max(explainedPeak, shareOf(inputs.perWorstElement, output.largest));
        }
    }
    if (flips > 0) {
        explainedPeak = 1;
    }

    const bool isFactor = isOneFactor(output, inputs);
    const bool isLoose = hasHiddenSteps(tensor) && !isFactor;
    // The norms give a factor exactly, also where the rest of the error is estimated.
    const double slack = isFactor ? slackOfFewElements(output) : slackOf(output);
    const double margin = (isLoose ? kMarginOfHiddenSteps : kMargin) * slack;
    const bool followsNoise = inputs.worst >= kErrorOfNoise;
    allowance.limit = followsNoise ? HUGE_VAL : margin * explained;
    allowance.peakLimit = followsNoise ? HUGE_VAL : kSlackOfPeaks * margin * explainedPeak;
    allowance.isIllConditioned = followsNoise || output.relative > margin * allowance.usual;
    return allowance;
}

} // namespace dumpscope
