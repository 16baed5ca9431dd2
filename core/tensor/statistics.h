#pragma once

#include "core/tensor/recorded_statistics.h"
#include "core/tensor/summary.h"

#include <cmath>
#include <memory>

namespace dumpscope {

/// What a large job records of each of its millions of tensors: exact extremes that show what is not finite, and
/// perhaps averages. It is kept in place; all else is larger, and is kept on the heap.
template <class Extreme>
struct BriefStatistics {
    Extreme min;
    Extreme max;
    /// An average that is absent is a NaN of its own.
    double mean;
    double norm;
};

/// What is known about a tensor's values, whether computed or recorded. An unknown statistic is absent.
///
/// Computed extremes and averages cover the finite elements. Recorded ones are as the producer wrote them, and may be
/// NaN or infinite.
class Statistics {
public:
    Statistics() = default;
    explicit Statistics(const Summary& summary);
    explicit Statistics(const RecordedStatistics& recorded);
    explicit Statistics(const BriefStatistics<double>& brief) : m_source(brief) {}

    const Summary* computed() const {
        const auto* summary = std::get_if<std::shared_ptr<const Summary>>(&m_source);
        return summary != nullptr ? summary->get() : nullptr;
    }
    std::optional<RecordedStatistics> recorded() const;
    /// Null unless that is all there is.
    const BriefStatistics<double>* brief() const { return std::get_if<BriefStatistics<double>>(&m_source); }
    /// A quick test for the commonest case. False says nothing.
    bool isPlainlyBelow(double magnitude) const {
        return brief() != nullptr && std::abs(brief()->min) < magnitude && std::abs(brief()->max) < magnitude;
    }
    bool isRecorded() const { return known() && computed() == nullptr; }
    bool known() const { return m_source.index() != 0; }

    std::optional<Number> min() const;
    std::optional<Number> max() const;
    std::optional<double> largestMagnitude() const;
    std::optional<double> mean() const;
    std::optional<double> absMean() const;
    /// The sample deviation; 0 for one element.
    std::optional<double> deviation() const;
    std::optional<double> norm() const;

    /// For loops over all tensors, where an absent statistic needs no other treatment than a NaN.
    double minOrNan() const { return brief() != nullptr ? brief()->min : toDouble(min().value_or(NAN)); }
    double maxOrNan() const { return brief() != nullptr ? brief()->max : toDouble(max().value_or(NAN)); }
    double meanOrNan() const { return brief() != nullptr ? brief()->mean : mean().value_or(NAN); }
    double normOrNan() const { return brief() != nullptr ? brief()->norm : norm().value_or(NAN); }

    std::optional<std::uint64_t> nan() const { return pick(&Summary::nan, &RecordedStatistics::nan); }
    std::optional<std::uint64_t> posInf() const { return pick(&Summary::posInf, &RecordedStatistics::posInf); }
    std::optional<std::uint64_t> negInf() const { return pick(&Summary::negInf, &RecordedStatistics::negInf); }
    std::optional<std::uint64_t> inf() const {
        return posInf() && negInf() ? std::optional(*posInf() + *negInf()) : std::nullopt;
    }
    std::optional<std::uint64_t> zeros() const { return pick(&Summary::zeros, &RecordedStatistics::zeros); }
    std::optional<std::uint64_t> negative() const { return pick(&Summary::negative, &RecordedStatistics::negative); }
    std::optional<std::uint64_t> subnormal() const;
    std::optional<std::uint64_t> saturated() const;

    /// These also use what recorded extremes and averages prove where counts are lacking.
    std::optional<bool> hasNan() const;
    std::optional<bool> hasPosInf() const;
    std::optional<bool> hasNegInf() const;
    std::optional<bool> hasInf() const;
    std::optional<bool> hasNonFinite() const;

private:
    bool hasFinite() const { return computed() != nullptr && computed()->finite() > 0; }
    bool extremesShowNonFinite() const;
    bool nanMayBeInfinity() const;
    std::optional<bool> hasInfinity(std::optional<std::uint64_t> count, std::optional<Number> extreme,
                                    double infinity) const;
    bool averageProvesFinite() const;

    /// Null also if the recorded statistics are brief.
    const RecordedStatistics* fullRecord() const {
        const auto* record = std::get_if<std::shared_ptr<const RecordedStatistics>>(&m_source);
        return record != nullptr ? record->get() : nullptr;
    }

    std::optional<std::uint64_t> pick(std::uint64_t Summary::* inSummary,
                                      std::optional<std::uint64_t> RecordedStatistics::* inRecord) const {
        if (computed() != nullptr) {
            return computed()->*inSummary;
        }
        return fullRecord() != nullptr ? fullRecord()->*inRecord : std::nullopt;
    }

    std::variant<std::monostate, BriefStatistics<double>, BriefStatistics<std::int64_t>, std::shared_ptr<const Summary>,
                 std::shared_ptr<const RecordedStatistics>>
        m_source;
};

} // namespace dumpscope
