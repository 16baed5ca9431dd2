#include "core/compare/pair_views.h"

#include "core/base/language.h"
#include "core/explore/elements.h"
#include "core/tensor/block_walk.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kBins = 48;

bool isChosen(const ComparedPair& pair, PairChoice choice) {
    return choice == PairChoice::Differing   ? pair.agreement == Agreement::Differs
           : choice == PairChoice::Sources   ? pair.isSource
           : choice == PairChoice::Unchecked ? pair.agreement < Agreement::Equal
                                             : choice == PairChoice::All;
}

} // namespace

TensorView tensorOf(const Comparison& comparison, PairRow row) {
    return row.kind == PairRow::Kind::Pair            ? comparison.subject[comparison.pairs[row.index].subject]
           : row.kind == PairRow::Kind::OnlyInSubject ? comparison.subject[comparison.onlyInSubject[row.index]]
                                                      : comparison.reference[comparison.onlyInReference[row.index]];
}

std::vector<PairRow> selectPairs(const Comparison& comparison, PairChoice choice, const TensorFilter& filter,
                                 PairSortKey key, bool descending) {
    std::vector<bool> passes(comparison.subject.size());
    for (const TensorId id : selectTensors(comparison.subject, {.nodes = filter.nodes, .words = filter.words})) {
        passes[id.index()] = true;
    }
    std::vector<PairRow> rows;
    if (choice == PairChoice::Unmatched) {
        for (std::uint32_t i = 0; i < comparison.onlyInSubject.size(); ++i) {
            if (passes[comparison.onlyInSubject[i].index()]) {
                rows.push_back({PairRow::Kind::OnlyInSubject, i});
            }
        }
        const std::vector<TensorId> theirs =
            selectTensors(comparison.reference, {.nodes = filter.nodes, .words = filter.words});
        for (std::uint32_t i = 0; i < comparison.onlyInReference.size(); ++i) {
            if (std::ranges::binary_search(theirs, comparison.onlyInReference[i])) {
                rows.push_back({PairRow::Kind::OnlyInReference, i});
            }
        }
        return rows;
    }
    std::vector<std::pair<double, std::uint32_t>> keyed;
    const auto add = [&](std::uint32_t i) {
        if (const ComparedPair& pair = comparison.pairs[i]; passes[pair.subject.index()]) {
            const double value = key != nullptr ? key(pair) : 0;
            keyed.emplace_back(std::isnan(value) ? HUGE_VAL : descending ? -value : value, i);
        }
    };
    for (std::uint32_t i = 0; i < comparison.pairs.size(); ++i) {
        if (isChosen(comparison.pairs[i], choice)) {
            add(i);
        }
    }
    if (choice == PairChoice::Contributors) {
        std::ranges::for_each(comparison.contributors, add, &PairId::index);
    }
    if (key != nullptr) {
        std::ranges::sort(keyed);
    }
    std::ranges::transform(keyed, std::back_inserter(rows),
                           [](const auto& entry) { return PairRow{PairRow::Kind::Pair, entry.second}; });
    return rows;
}

std::vector<PairId> errorProfile(const Comparison& comparison, std::size_t mostPoints) {
    std::vector<PairId> all;
    for (const Direction io : {Direction::Output, Direction::Input}) {
        for (std::size_t i = 0; i < comparison.pairs.size(); ++i) {
            if (const ComparedPair& pair = comparison.pairs[i];
                pair.agreement >= Agreement::Equal && comparison.subject[pair.subject].io() == io) {
                all.emplace_back(i);
            }
        }
        if (!all.empty()) {
            break;
        }
    }
    const auto weight = [&](PairId id) {
        return std::pair(comparison.firstDivergence && comparison.firstDivergence->pair == id,
                         comparison[id].metrics.error);
    };
    std::vector<PairId> profile;
    for (std::size_t first = 0, run = all.size() / mostPoints + 1; first < all.size(); first += run) {
        profile.push_back(
            std::ranges::max(std::span(all).subspan(first, std::min(run, all.size() - first)), {}, weight));
    }
    return profile;
}

ErrorLookup errorsIn(const Comparison& comparison) {
    return [&comparison](TensorId tensor) {
        const std::optional<PairId> id = comparison.pairOf(tensor);
        return id && comparison[*id].agreement >= Agreement::Equal ? std::optional(comparison[*id].metrics.error)
                                                                   : std::nullopt;
    };
}

Result<PairPictures> picturesOf(const Comparison& comparison, PairId id, const Job& job) {
    TensorMap ours(comparison.subject, comparison[id].subject);
    TensorMap theirs(comparison.reference, comparison[id].reference);
    const Alignment alignment = *align(ours.form(), theirs.form());
    ours.alignedForm = alignment.first;
    theirs.alignedForm = alignment.second;
    ours.plane = theirs.plane = Plane(ours.form().layout().shape());
    TensorMap difference = ours;

    Summary both = *ours.tensor().statistics().computed();
    both.merge(*theirs.tensor().statistics().computed());
    ours.range = theirs.range = ValueRange{toDouble(both.min), toDouble(both.max)};
    const auto histogramIn = [&](const TensorMap& tensorMap) -> Result<Histogram> {
        ASSIGN_OR_RETURN(const OpenTensorMap open, OpenTensorMap::open(tensorMap));
        return computeHistogram(open.source(), both, kBins, job);
    };
    ASSIGN_OR_RETURN(Histogram histogram, histogramIn(ours));
    ASSIGN_OR_RETURN(Histogram other, histogramIn(theirs));
    // Integers have bins of their own kind.
    other.bins.resize(other.low == histogram.low && other.high == histogram.high ? other.bins.size() : 0);

    difference.subtracted = std::make_shared<const TensorMap>(std::move(theirs));
    return PairPictures{{std::make_shared<const TensorMap>(std::move(ours)), difference.subtracted,
                         std::make_shared<const TensorMap>(difference)},
                        std::move(histogram),
                        std::move(other.bins)};
}

Result<std::string> describeWorst(const TensorMap& difference, const CellRange& cells, const Job& job) {
    ASSIGN_OR_RETURN(const std::optional<ElementDetails> worst, worstElementIn(difference, cells, job));
    if (!worst) {
        return "";
    }
    const auto textIn = [&](const TensorMap& tensorMap) -> Result<std::string> {
        ASSIGN_OR_RETURN(const OpenTensorMap open, OpenTensorMap::open(tensorMap));
        ASSIGN_OR_RETURN(const Elements element, threadReader().readLogical(open.source(), regionAt(worst->index)));
        return valueText(element, 0, false);
    };
    ASSIGN_OR_RETURN(const std::string ours, textIn(difference));
    ASSIGN_OR_RETURN(const std::string theirs, textIn(*difference.subtracted));
    return indexText(worst->index) + "   " + translated("{} against {}", ours, theirs);
}

} // namespace dumpscope
