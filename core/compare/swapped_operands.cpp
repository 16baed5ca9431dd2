#include "core/compare/swapped_operands.h"

#include "core/ops/names.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

/// Rounding moves extremes by less than this share of the largest magnitude.
constexpr double kMostShift = 0.05;

/// Reads no values.
std::optional<RecordedRange> knownRangeOf(const TensorView& tensor) {
    const std::vector<RecordedRange>& ranges = tensor.chunk().recordedRanges;
    const std::uint32_t index = tensor.address().index;
    const auto found = std::ranges::lower_bound(ranges, index, {}, &RecordedRange::tensor);
    if (found != ranges.end() && found->tensor == index) {
        return *found;
    }
    const Statistics& statistics = tensor.statistics();
    if (statistics.brief() == nullptr && (!statistics.isRecorded() || !statistics.min() || !statistics.max())) {
        return std::nullopt;
    }
    return RecordedRange{.min = statistics.minOrNan(), .max = statistics.maxOrNan()};
}

/// Nothing if it is not known. The extremes of a shard lie within those of the whole.
std::optional<bool> mayBeSame(const TensorView& a, const TensorView& b) {
    const std::optional<RecordedRange> ours = knownRangeOf(a);
    const std::optional<RecordedRange> theirs = knownRangeOf(b);
    if (!ours || !theirs) {
        return std::nullopt;
    }
    const auto liesIn = [](const RecordedRange& part, const RecordedRange& whole) {
        const double slack = kMostShift * std::max(std::abs(whole.min), std::abs(whole.max));
        return part.min >= whole.min - slack && part.max <= whole.max + slack;
    };
    const auto ourCount = a.form().count();
    const auto theirCount = b.form().count();
    return (ourCount > theirCount || liesIn(*ours, *theirs)) && (ourCount < theirCount || liesIn(*theirs, *ours));
}

bool areSwapped(const TensorView& a, const TensorView& b, const TensorView& otherA, const TensorView& otherB) {
    const bool areOfOneSize = a.form().count() == b.form().count() && otherA.form().count() == otherB.form().count();
    return areOfOneSize && (mayBeSame(a, otherA) == false || mayBeSame(b, otherB) == false) &&
           mayBeSame(a, otherB) == true && mayBeSame(b, otherA) == true;
}

} // namespace

void crossSwappedOperands(const Catalog& subject, const Catalog& reference, std::span<TensorPair> pairs) {
    std::set<std::pair<std::optional<std::int64_t>, std::string>> swappedCalls;
    for (std::size_t i = 0; i + 1 < pairs.size(); ++i) {
        if (pairs[i].turn != pairs[i + 1].turn) {
            continue;
        }
        const TensorView a = subject[pairs[i].subject];
        if (a.slot() != 0 || (a.meaning().family != Family::Add && a.meaning().family != Family::Multiply)) {
            continue;
        }
        const TensorView b = subject[pairs[i + 1].subject];
        if (b.io() != a.io()) {
            continue;
        }
        bool isSwapped = false;
        if (a.io() == Direction::Output) {
            isSwapped = !swappedCalls.empty() && swappedCalls.contains({a.place().rank, forwardNameOf(a.op())});
        } else {
            isSwapped = areSwapped(a, b, reference[pairs[i].reference], reference[pairs[i + 1].reference]);
            if (isSwapped) {
                swappedCalls.emplace(a.place().rank, a.op());
            }
        }
        if (isSwapped) {
            std::swap(pairs[i].reference, pairs[i + 1].reference);
        }
    }
}

} // namespace dumpscope
