#pragma once

#include "core/base/boxed.h"
#include "core/base/job.h"
#include "core/catalog/catalog.h"
#include "core/tensor/alignment.h"

namespace dumpscope {

/// Frameworks mask with -Inf, a type's lowest value, -1e9, or -1e4 as bfloat16 rounds it.
constexpr double kMaskLevel = -9984;

struct CompareOptions {
    /// The relative L2 error that counts as rounding. If absent, it follows the types.
    std::optional<double> tolerance;
    /// An element is out of tolerance if |a - b| > absolute + relative * |b|. If absent, the relative part is the
    /// tolerance above, and the absolute part is that share of the reference's root mean square.
    std::optional<double> relative;
    std::optional<double> absolute;
    /// Takes a second pass.
    bool wantsKullbackLeibler = false;
};

/// Takes "0.01", "1e-2" and "1%".
Result<double> parseTolerance(std::string_view text);

/// The relative L2 error that rounding to this type explains, over a network of ordinary depth. 0 for exact types.
double roundingNoiseOf(ElementType type);

/// The largest relative error of one rounding to this type. 0 for exact types.
double unitRoundoffOf(ElementType type);

/// What the values of a tensor `a` and its reference `b` show. They cover the places where both are finite.
struct ValueMetrics {
    double cosine = 1;
    double relativeL2 = 0;

    double maxAbsolute = 0;
    double meanAbsolute = 0;
    double rootMeanSquare = 0;
    /// Of |a - b| / |b|.
    double maxRelative = 0;
    double meanRelative = 0;
    double accumulatedRelative = 0;
    std::optional<double> kullbackLeibler;
    double relativeTolerance = 0;
    double absoluteTolerance = 0;
    /// These include the mismatched ones.
    std::uint64_t outOfTolerance = 0;
    /// NaN or Inf in a place where the other side has something else.
    std::uint64_t mismatched = 0;
    /// The row-major position of a mismatch, or else of the largest difference.
    std::optional<std::int64_t> worst;
    bool isBitEqual = false;
    Alignment::Kind alignment = Alignment::Kind::Same;
};

/// There is one for each of millions of pairs, so it is kept small.
struct Metrics {
    enum class Basis : std::uint8_t { Nothing, Sizes, Statistics, Sketches, Values };
    enum class Checksums : std::uint8_t { Unknown, Equal, Differ };
    enum class Obstacle : std::uint8_t {
        None,
        SubjectLacksValues,
        ReferenceLacksValues,
        Unreadable,
        NoCommonStatistic,
        UnknownPadding
    };

    /// What the verdict rests on. From values, the relative L2 error, or for exact types the share that differs. From
    /// statistics, their largest relative difference. Infinite if sizes differ, or NaN or Inf does.
    double error = 0;
    /// The L2 norm of the difference, or what the statistics suggest for it.
    double distance = 0;
    /// From values or sketches: the largest difference, and the part of the error that scales the reference, which is
    /// 0.02 if the subject is 2% too large throughout.
    double peak = 0;
    float gain = 0;
    /// With `Basis::Statistics`: the relative L2 error that they suggest, beyond their own rounding.
    float suggestedError = 0;
    /// With `Basis::Values`. Sketches give only `relativeL2`, `isBitEqual` and `alignment`.
    Boxed<ValueMetrics> values;
    Basis basis = Basis::Nothing;
    /// With `Basis::Nothing`.
    Obstacle obstacle = Obstacle::None;
    Checksums checksums = Checksums::Unknown;
    /// The statistics agree, and the error is infinite.
    bool differsByChecksum = false;
    /// Both dumps had the values, but a bundle kept only statistics.
    bool lacksSketch = false;
};

/// Whether it has values that frameworks mask with.
bool isMasked(const Statistics& statistics);

/// `ValueMetrics::worst` as a position in the subject's own shape, which may have been transposed for the comparison.
std::optional<std::int64_t> worstInSubject(const TensorView& subject, const TensorView& reference,
                                           const ValueMetrics& metrics);

/// For tensors that have been scanned.
Metrics measureStatistics(const TensorView& subject, const TensorView& reference, bool ignoresMasks);

/// Both tensors are scanned on the way. A file that cannot be read becomes a problem of its catalog; only a cancelled
/// job gives an error. With `ignoresMasks`, places that are hugely negative on both sides count as equal.
Result<Metrics> measure(const TensorView& subject, const TensorView& reference, const CompareOptions& options,
                        bool ignoresMasks, const Job& job, ProgressMeter* meter = nullptr);

} // namespace dumpscope
