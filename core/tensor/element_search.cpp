#include "core/tensor/element_search.h"

#include "core/tensor/block_walk.h"
#include "core/tensor/elements.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::int64_t kSlabsAtOnce = 64;

/// `value` is element `at` as a double, which may be too coarse to tell it from an extreme.
bool matches(const ElementQuery& query, double saturation, double value, const Elements& elements, std::size_t at) {
    const auto equals = [&](const Number& extreme) {
        return value == toDouble(extreme) && compare(numberAt(elements, at), extreme) == 0;
    };
    switch (query.target) {
    case SearchTarget::NaN:
        return std::isnan(value);
    case SearchTarget::Inf:
        return std::isinf(value);
    case SearchTarget::PosInf:
        return value == HUGE_VAL;
    case SearchTarget::NegInf:
        return value == -HUGE_VAL;
    case SearchTarget::Saturated:
        return std::abs(value) == saturation;
    case SearchTarget::Minimum:
        return equals(query.summary.min);
    case SearchTarget::Maximum:
        return equals(query.summary.max);
    case SearchTarget::OutOfRange:
        return std::isfinite(value) && (value < query.allowed.low || value > query.allowed.high);
    }
    return false;
}

void append(std::vector<Range>& runs, std::int64_t position) {
    if (!runs.empty() && runs.back().end == position) {
        ++runs.back().end;
    } else {
        runs.push_back({position, position + 1});
    }
}

Result<std::vector<Range>> runsIn(const TensorSource& source, const ElementQuery& query, Range positions) {
    const ElementType limits = source.form->originalType();
    const double saturation = traits(limits).largest;
    std::vector<Range> runs;
    std::vector<double> values;
    std::int64_t position = positions.begin;
    for (const Region& region : regionsOfRange(source.form->layout().shape(), positions)) {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(source, region));
        if (query.matchesAnyIn(summarize(elements, limits), limits)) {
            values.resize(elements.size());
            widen(elements, values.data());
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (matches(query, saturation, values[i], elements, i)) {
                    append(runs, position + static_cast<std::int64_t>(i));
                }
            }
        }
        position += elementCount(region);
    }
    return runs;
}

} // namespace

bool ElementQuery::matchesAnyIn(const Summary& part, ElementType limits) const {
    const bool hasExtremes = part.finite() > 0;
    switch (target) {
    case SearchTarget::NaN:
        return part.nan > 0;
    case SearchTarget::Inf:
        return part.posInf + part.negInf > 0;
    case SearchTarget::PosInf:
        return part.posInf > 0;
    case SearchTarget::NegInf:
        return part.negInf > 0;
    case SearchTarget::Saturated:
        return part.saturated > 0 && traits(limits).isFloating();
    case SearchTarget::Minimum:
        return hasExtremes && compare(part.min, summary.min) == 0;
    case SearchTarget::Maximum:
        return hasExtremes && compare(part.max, summary.max) == 0;
    case SearchTarget::OutOfRange:
        return hasExtremes && (toDouble(part.min) < allowed.low || toDouble(part.max) > allowed.high);
    }
    return false;
}

Result<> forEachRun(const TensorSource& source, const ElementQuery& query, Range positions, SearchDirection direction,
                    const RunHandler& handle, const Job& job) {
    if (!query.matchesAnyIn(query.summary, source.form->originalType())) {
        return {};
    }
    const bool isForward = direction == SearchDirection::Forward;
    const std::int64_t slab = elementsIn(kBlockBytes, *source.form);
    const std::int64_t slabs = divideUp(positions.size(), slab);
    // Batches start small, as a match is often near.
    std::int64_t batch = 1;
    for (std::int64_t done = 0; done < slabs;) {
        if (job.stopped()) {
            return cancelled();
        }
        std::vector<Result<std::vector<Range>>> found(std::min(batch, slabs - done));
        parallelFor(found.size(), [&](std::size_t i) {
            const std::int64_t number = done + static_cast<std::int64_t>(i);
            const std::int64_t begin = positions.begin + slab * (isForward ? number : slabs - 1 - number);
            found[i] = runsIn(source, query, {begin, std::min(begin + slab, positions.end)});
        });
        for (Result<std::vector<Range>>& outcome : found) {
            ASSIGN_OR_RETURN(std::vector<Range> runs, std::move(outcome));
            if (!isForward) {
                std::ranges::reverse(runs);
            }
            if (!std::ranges::all_of(runs, handle)) {
                return {};
            }
        }
        done += batch;
        batch = std::min(2 * batch, kSlabsAtOnce);
    }
    return {};
}

Result<std::optional<std::int64_t>> searchElement(const TensorSource& source, const ElementQuery& query,
                                                  std::optional<std::int64_t> from, SearchDirection direction,
                                                  const Job& job) {
    const bool isForward = direction == SearchDirection::Forward;
    std::int64_t cut = from.value_or(0);
    if (from && isForward) {
        ++cut;
    }
    const Range before{0, cut};
    const Range after{cut, source.form->layout().count()};
    std::optional<std::int64_t> found;
    const auto take = [&](Range run) {
        found = isForward ? run.begin : run.end - 1;
        return false;
    };
    RETURN_IF_ERROR(forEachRun(source, query, isForward ? after : before, direction, take, job));
    if (!found) {
        RETURN_IF_ERROR(forEachRun(source, query, isForward ? before : after, direction, take, job));
    }
    return found;
}

} // namespace dumpscope
