#pragma once

#include "core/tensor/recorded_statistics.h"
#include "core/tensor/summary.h"

namespace dumpscope {

/// What is known about a tensor's values, whether computed or recorded. An unknown statistic is absent.
///
/// Computed extremes and averages cover the finite elements. Recorded ones are as the producer wrote them, and may be
/// NaN or infinite.
class Statistics {
public:
    Statistics() = default;
    explicit Statistics(const Summary& summary) : m_source(summary) {}
    explicit Statistics(const RecordedStatistics& recorded) : m_source(recorded) {}

    const Summary* computed() const { return std::get_if<Summary>(&m_source); }
    const RecordedStatistics* recorded() const { return std::get_if<RecordedStatistics>(&m_source); }
    bool known() const { return m_source.index() != 0; }

    std::optional<Number> min() const { return pick(&Summary::min, &RecordedStatistics::min, hasFinite()); }
    std::optional<Number> max() const { return pick(&Summary::max, &RecordedStatistics::max, hasFinite()); }
    std::optional<double> largestMagnitude() const;
    std::optional<double> mean() const;
    std::optional<double> absMean() const;
    /// The sample deviation; 0 for one element.
    std::optional<double> deviation() const;
    std::optional<double> norm() const;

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
    std::optional<bool> hasInfinity(std::optional<std::uint64_t> count, std::optional<Number> extreme,
                                    double infinity) const;
    bool averageProvesFinite() const;

    template <class T>
    std::optional<T> pick(T Summary::* inSummary, std::optional<T> RecordedStatistics::* inRecord,
                          bool summaryHasIt = true) const {
        if (computed() != nullptr && summaryHasIt) {
            return computed()->*inSummary;
        }
        return recorded() != nullptr ? recorded()->*inRecord : std::nullopt;
    }

    std::variant<std::monostate, Summary, RecordedStatistics> m_source;
};

} // namespace dumpscope
