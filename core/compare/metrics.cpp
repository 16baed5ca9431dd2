#include "core/compare/metrics.h"

#include "core/base/text.h"
#include "core/compare/checksums.h"
#include "core/compare/estimate.h"
#include "core/formats/csv.h"
#include "core/source/scan.h"
#include "core/source/value_source.h"
#include "core/tensor/block_walk.h"
#include "core/tensor/pair_measure.h"

#include <cmath>

namespace dumpscope {
namespace {

/// An extreme is one element, whose error can be several times that of the whole tensor.
constexpr double kSlackOfExtremes = 4;
/// The errors of many elements mostly cancel in a norm or a mean, so that little of them shows there. They are alike
/// along rows and columns, however, and do not cancel further than this.
constexpr double kMostCancelled = 4;

template <class Real>
double ratio(Real part, std::type_identity_t<Real> whole) {
    return part == 0 ? 0 : static_cast<double>(part / whole);
}

ValueMetrics metricsOf(const PairMeasurements& answers) {
    const Difference& d = answers.difference;
    const auto count = static_cast<long double>(d.finite);
    const bool lacksScale = d.bb == 0 && d.dd > 0;
    return {.cosine = d.dd == 0 ? 1 : std::clamp(ratio(d.ab, std::sqrt(d.aa) * std::sqrt(d.bb)), -1.0, 1.0),
            .relativeL2 = ratio(std::sqrt(d.dd), std::sqrt(d.bb)),

            .maxAbsolute = static_cast<double>(d.largestAbsolute),
            .meanAbsolute = ratio(d.absolute, count),
            .rootMeanSquare = ratio(std::sqrt(d.dd), std::sqrt(count)),
            .maxRelative = lacksScale ? INFINITY : static_cast<double>(d.largestRelative),
            .meanRelative = lacksScale ? INFINITY : ratio(d.relative, count),
            .accumulatedRelative = lacksScale ? INFINITY : static_cast<double>(d.relative),
            .outOfTolerance = d.outside + d.mismatched,
            .mismatched = d.mismatched,
            .worst = answers.worst,
            .isBitEqual = answers.isBitEqual};
}

Result<Metrics> measureValues(const TensorView& subject, const TensorView& reference, const Alignment& alignment,
                              const CompareOptions& options, bool ignoresMasks, const Job& job, ProgressMeter* meter) {
    const TensorRef a(subject, alignment.first.get());
    const TensorRef b(reference, alignment.second.get());
    const double noise = std::max(roundingNoiseOf(a.form->originalType()), roundingNoiseOf(b.form->originalType()));
    const double relative = options.relative.value_or(noise > 0 ? options.tolerance.value_or(noise) : 0);
    PairRequest request{
        .rules = {{relative, options.absolute.value_or(0)}, ignoresMasks ? std::optional(kMaskLevel) : std::nullopt},
        .firstSummary = subject.awaitsScan(),
        .secondSummary = reference.awaitsScan(),
        .scalesTolerance = !options.absolute && relative != 0,
        .divergence = options.wantsKullbackLeibler};
    // The summary of a small tensor saves reading it twice.
    if (const Summary* whole = reference.statistics().computed();
        request.scalesTolerance && whole != nullptr && b.form->layout().count() <= kScaleSampleSize) {
        request.rules.tolerance.absolute = relative * std::hypot(whole->moments.mean, whole->moments.spread);
        request.scalesTolerance = false;
    }
    ASSIGN_OR_RETURN(const PairMeasurements answers, valuesOf(subject).pair(a, b, request, job, meter));
    if (answers.firstSummary) {
        subject.setSummary(*answers.firstSummary);
    }
    if (answers.secondSummary) {
        reference.setSummary(*answers.secondSummary);
    }

    Metrics metrics{.distance = static_cast<double>(std::sqrt(answers.difference.dd)), .basis = Metrics::Basis::Values};
    ValueMetrics values = metricsOf(answers);
    values.relativeTolerance = answers.tolerance.relative;
    values.absoluteTolerance = answers.tolerance.absolute;
    values.alignment = alignment.kind;
    metrics.peak = values.maxAbsolute;
    if (const Difference& d = answers.difference; d.bb > 0 && d.dd > 0) {
        metrics.gain = static_cast<float>(ratio(d.ab - d.bb, d.bb));
    }
    if (values.mismatched > 0) {
        metrics.error = INFINITY;
    } else if (noise > 0) {
        metrics.error = values.relativeL2;
    } else {
        metrics.error = ratio<long double>(values.outOfTolerance, a.form->layout().count());
    }
    values.kullbackLeibler = answers.divergence;
    metrics.values = values;
    return metrics;
}

/// False if its file cannot be opened, which the catalog then notes.
bool scanIfReadable(const TensorView& tensor, const Job& job) {
    if (!tensor.hasElements()) {
        return true;
    }
    if (const Result<File> file = openValues(tensor); !file) {
        tensor.setUnreadable(file.error());
        return false;
    }
    (void)scanTensor(tensor, job);
    return true;
}

double roundingOf(const Statistics& statistics) {
    return statistics.brief() == nullptr && statistics.isRecorded() ? statistics.recorded()->rounding : 0;
}

/// By how much the norm is too large, if both extremes are too large by about as much. Else 0.
double commonGainOf(const Statistics& ours, const Statistics& theirs) {
    constexpr double kLargestSpread = 0.2;
    const double gain = ours.normOrNan() / theirs.normOrNan() - 1;
    const auto agrees = [&](double a, double b) {
        return std::abs(a / b - 1 - gain) < kLargestSpread * std::abs(gain);
    };
    return agrees(ours.maxOrNan(), theirs.maxOrNan()) && agrees(ours.minOrNan(), theirs.minOrNan()) ? gain : 0;
}

/// Infinite if only one side has a kind of value that is not finite. Nothing if neither has any.
std::optional<double> errorOfNonFinite(const Statistics& a, const Statistics& b, bool areMasked) {
    std::optional<double> error;
    if (a.isPlainlyBelow(HUGE_VAL) && b.isPlainlyBelow(HUGE_VAL)) {
        return error;
    }
    for (const auto has : {&Statistics::hasNan, &Statistics::hasPosInf, &Statistics::hasNegInf}) {
        if ((a.*has)() && (b.*has)() && ((a.*has)() == true || (b.*has)() == true)) {
            const bool agree = (a.*has)() == (b.*has)() || (areMasked && has == &Statistics::hasNegInf);
            error = std::max(error.value_or(0), agree ? 0 : HUGE_VAL);
        }
    }
    return error;
}

} // namespace

Result<double> parseTolerance(std::string_view text) {
    text = trimmed(text);
    const bool isPercent = text.ends_with('%');
    if (isPercent) {
        text.remove_suffix(1);
    }
    const std::optional<double> value = parseCsvReal(trimmed(text));
    if (!value || !std::isfinite(*value) || *value < 0) {
        return fail(Message("give a number that is not negative, such as 0.01 or 1%"));
    }
    return isPercent ? *value / 100 : *value;
}

double roundingNoiseOf(ElementType type) {
    using enum ElementType;
    switch (partTypeOf(type)) {
    case Float64:
        return 1e-10;
    case Float32:
        return 1e-4;
    case Float16:
        return 1e-2;
    case BFloat16:
        return 3e-2;
    default:
        return traits(type).isFloating() ? 0.25 : 0;
    }
}

double unitRoundoffOf(ElementType type) {
    using enum ElementType;
    switch (partTypeOf(type)) {
    case Float64:
        return 0x1p-53;
    case Float32:
        return 0x1p-24;
    case Float16:
        return 0x1p-11;
    case BFloat16:
        return 0x1p-8;
    case Float8E4M3:
        return 0x1p-4;
    default:
        return traits(type).isFloating() ? 0x1p-3 : 0;
    }
}

bool isMasked(const Statistics& statistics) {
    return statistics.minOrNan() <= kMaskLevel || (statistics.brief() == nullptr && statistics.hasNegInf() == true);
}

std::optional<std::int64_t> worstInSubject(const TensorView& subject, const TensorView& reference,
                                           const ValueMetrics& metrics) {
    const auto seen = metrics.worst && metrics.alignment == Alignment::Kind::Transposed
                          ? align(subject.form(), reference.form())->first
                          : nullptr;
    if (!seen) {
        return metrics.worst;
    }
    const Layout& own = subject.form().layout();
    const std::optional<Shape> index =
        own.indexOf(seen->layout().offsetOf(indexAt(seen->layout().shape(), *metrics.worst)));
    return index ? std::optional(Layout::rowMajor(own.shape()).offsetOf(*index)) : std::nullopt;
}

/// The differences of the norms and of the means are lower bounds of the relative L2 error.
Metrics measureStatistics(const TensorView& subject, const TensorView& reference, bool ignoresMasks) {
    const Statistics& a = subject.statistics();
    const Statistics& b = reference.statistics();
    if (!a.known() || !b.known()) {
        return {.obstacle =
                    a.known() ? Metrics::Obstacle::ReferenceLacksValues : Metrics::Obstacle::SubjectLacksValues};
    }
    const bool areMasked = ignoresMasks && isMasked(a) && isMasked(b);
    std::optional<double> error = errorOfNonFinite(a, b, areMasked);
    const double rounding = roundingOf(a) + roundingOf(b);
    const double roundoff =
        unitRoundoffOf(subject.form().originalType()) + unitRoundoffOf(reference.form().originalType());
    double suggested = 0;
    // Producers take norms and means in the tensor's own type, where they overflow before any element does.
    const auto add = [&](double ours, double theirs, double scale, double weight) {
        if (std::isfinite(ours) && std::isfinite(theirs) && !std::isnan(scale)) {
            const double difference = std::abs(ours - theirs) - rounding;
            error = std::max(error.value_or(0), ratio(std::max(difference, 0.0), scale));
            suggested =
                std::max(suggested, weight * ratio(std::max(difference - roundoff * std::abs(theirs), 0.0), scale));
        }
    };
    const auto finite = [](double value) { return std::isfinite(value) ? std::abs(value) : 0; };
    const double largest = std::max(areMasked ? 0 : finite(b.minOrNan()), finite(b.maxOrNan()));
    const double norm = b.normOrNan();
    add(a.maxOrNan(), b.maxOrNan(), kSlackOfExtremes * largest, kSlackOfExtremes);
    if (!areMasked) {
        const double root = std::sqrt(static_cast<double>(reference.form().count().value_or(1)));
        const double weight = std::clamp(root / 4, 1.0, kMostCancelled);
        add(a.minOrNan(), b.minOrNan(), kSlackOfExtremes * largest, kSlackOfExtremes);
        add(a.normOrNan(), norm, norm, weight);
        // Of added partial sums only the mean is known, which has no scale of its own.
        if (std::isnan(norm) && !b.norm() && !b.max()) {
            add(a.meanOrNan(), b.meanOrNan(), a.normOrNan() / root, weight);
        } else {
            add(a.meanOrNan(), b.meanOrNan(), std::isfinite(norm) && norm > 0 ? norm / root : largest, weight);
        }
    }
    if (!error) {
        return {.obstacle = Metrics::Obstacle::NoCommonStatistic};
    }
    return {.error = *error,
            .distance = std::isfinite(norm) && *error > 0 ? *error * norm : 0,
            .gain = static_cast<float>(commonGainOf(a, b)),
            .suggestedError = static_cast<float>(suggested),
            .basis = Metrics::Basis::Statistics};
}

Result<Metrics> measure(const TensorView& subject, const TensorView& reference, const CompareOptions& options,
                        bool ignoresMasks, const Job& job, ProgressMeter* meter) {
    const TensorForm& a = subject.form();
    const TensorForm& b = reference.form();
    const bool isPadded = a.mayIncludePadding() || b.mayIncludePadding();
    const bool haveValues = subject.hasElements() && reference.hasElements() && areOnOneHost(subject, reference);
    if (const auto alignment = haveValues && (!isPadded || a.layout() == b.layout()) ? align(a, b) : std::nullopt) {
        // Where a file fails, the scan below finds out which.
        if (auto metrics = measureValues(subject, reference, *alignment, options, ignoresMasks, job, meter)) {
            return metrics;
        }
    }
    if (!scanIfReadable(subject, job) || !scanIfReadable(reference, job)) {
        return Metrics{.obstacle = Metrics::Obstacle::Unreadable};
    }
    if (job.stopped()) {
        return cancelled();
    }
    if (a.count() && b.count() && a.count() != b.count()) {
        return isPadded ? Metrics{.obstacle = Metrics::Obstacle::UnknownPadding}
                        : Metrics{.error = INFINITY, .distance = INFINITY, .basis = Metrics::Basis::Sizes};
    }
    if (a.count() == 0 && b.count() == 0) {
        return Metrics{.basis = Metrics::Basis::Sizes};
    }
    const bool lostValues = needsSketches(subject, reference);
    if (const auto estimate =
            lostValues ? estimateError(subject.latest(), reference.latest(), ignoresMasks, job) : std::nullopt) {
        return Metrics{.error = estimate->error,
                       .distance = estimate->distance,
                       .peak = estimate->peak,
                       .gain = static_cast<float>(estimate->gain),
                       .values = ValueMetrics{.relativeL2 = estimate->error,
                                              .isBitEqual = estimate->isBitEqual,
                                              .alignment = estimate->alignment},
                       .basis = Metrics::Basis::Sketches};
    }
    Metrics metrics = measureStatistics(subject.latest(), reference.latest(), ignoresMasks);
    metrics.checksums = compareChecksums(subject, reference, job);
    if (metrics.basis == Metrics::Basis::Nothing && metrics.checksums != Metrics::Checksums::Unknown) {
        metrics = {.basis = Metrics::Basis::Statistics, .checksums = metrics.checksums};
    }

    return metrics;
}

} // namespace dumpscope
