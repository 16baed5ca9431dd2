#include "core/compare/pair_views.h"

#include "core/explore/elements.h"
#include "core/source/value_source.h"
#include "core/tensor/block_walk.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::size_t kBins = 48;

bool isChosen(const ComparedPair& pair, PairChoice choice) {
    switch (choice) {
    case PairChoice::All:
        return true;
    case PairChoice::Differing:
        return pair.agreement == Agreement::Differs;
    case PairChoice::Sources:
        return pair.isSource;
    case PairChoice::Unchecked:
        return !wasJudged(pair.agreement);
    case PairChoice::Contributors:
    case PairChoice::Unmatched:
        break;
    }
    return false;
}

std::vector<PairRow> selectUnmatched(const Comparison& comparison, const TensorFilter& filter) {
    std::vector<PairRow> rows;
    const auto add = [&](const Catalog& catalog, std::span<const TensorId> unmatched, PairRow::Kind kind) {
        const std::vector<TensorId> selected = selectTensors(catalog, filter);
        for (std::uint32_t i = 0; i < unmatched.size(); ++i) {
            if (std::ranges::binary_search(selected, unmatched[i])) {
                rows.push_back({kind, i});
            }
        }
    };
    add(comparison.subject, comparison.onlyInSubject, PairRow::Kind::OnlyInSubject);
    add(comparison.reference, comparison.onlyInReference, PairRow::Kind::OnlyInReference);
    return rows;
}

/// Of the stand-in if there is one. It gets a catalog of its own, which keeps its parts alive.
TensorMap mapOf(const Catalog& catalog, TensorId tensor, const std::shared_ptr<const TensorView>& standIn,
                const std::shared_ptr<const Pools>& pools) {
    if (!standIn) {
        return {catalog, tensor};
    }
    Catalog own(pools, std::make_shared<CatalogNotes>());
    own.append(
        {std::make_shared<std::pair<Catalog, std::shared_ptr<const TensorView>>>(catalog, standIn), &standIn->chunk()});
    return {own, TensorId(0)};
}

} // namespace

TensorView tensorOf(const Comparison& comparison, PairRow row) {
    if (row.kind == PairRow::Kind::Pair) {
        return comparison.subject[comparison.pairs[row.index].subject];
    }
    if (row.kind == PairRow::Kind::OnlyInSubject) {
        return comparison.subject[comparison.onlyInSubject[row.index]];
    }
    return comparison.reference[comparison.onlyInReference[row.index]];
}

std::vector<PairRow> selectPairs(const Comparison& comparison, PairChoice choice, const TensorFilter& filter,
                                 PairSortKey key, bool descending) {
    const TensorFilter byName{.nodes = filter.nodes, .words = filter.words};
    if (choice == PairChoice::Unmatched) {
        return selectUnmatched(comparison, byName);
    }
    std::vector<bool> passes(comparison.subject.size());
    for (const TensorId id : selectTensors(comparison.subject, byName)) {
        passes[id.index()] = true;
    }
    std::vector<std::pair<double, std::uint32_t>> keyed;
    const auto add = [&](std::uint32_t i) {
        if (const ComparedPair& pair = comparison.pairs[i]; passes[pair.subject.index()]) {
            const double value = key != nullptr ? key(pair) : 0;
            const double rank = descending ? -value : value;
            keyed.emplace_back(std::isnan(rank) ? HUGE_VAL : rank, i);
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
    std::vector<PairRow> rows;
    std::ranges::transform(keyed, std::back_inserter(rows),
                           [](const auto& entry) { return PairRow{PairRow::Kind::Pair, entry.second}; });
    return rows;
}

std::vector<PairId> errorProfile(const Comparison& comparison, std::size_t mostPoints) {
    std::vector<PairId> all;
    for (const Direction io : {Direction::Output, Direction::Input}) {
        for (std::size_t i = 0; i < comparison.pairs.size(); ++i) {
            if (const ComparedPair& pair = comparison.pairs[i];
                wasJudged(pair.agreement) && comparison.subject[pair.subject].io() == io) {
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
        return id && wasJudged(comparison[*id].agreement) ? std::optional(comparison[*id].metrics.error) : std::nullopt;
    };
}

bool hasPictures(const Comparison& comparison, PairId id) {
    const ComparedPair& pair = comparison[id];
    if (pair.metrics.basis != Metrics::Basis::Sketches) {
        return pair.metrics.basis == Metrics::Basis::Values;
    }
    const TensorView ours = comparedSubject(comparison.subject, pair);
    const TensorView theirs = comparedReference(comparison.reference, pair);
    return ours.hasElements() && theirs.hasElements() && align(ours.form(), theirs.form());
}

Result<PairPictures> picturesOf(const Comparison& comparison, PairId id, const Job& job) {
    const ComparedPair& pair = comparison[id];
    const StandIns standIns = pair.standIns != nullptr ? *pair.standIns : StandIns();
    TensorMap ours = mapOf(comparison.subject, pair.subject, standIns.subject, standIns.pools);
    TensorMap theirs = mapOf(comparison.reference, pair.reference, standIns.reference, standIns.pools);
    const Alignment alignment = *align(ours.form(), theirs.form());
    ours.alignedForm = alignment.first;
    theirs.alignedForm = alignment.second;
    ours.plane = Plane(ours.form().layout().shape());
    theirs.plane = ours.plane;
    TensorMap difference = ours;

    Summary both = *ours.tensor().statistics().computed();
    both.merge(*theirs.tensor().statistics().computed());
    ours.range = ValueRange{toDouble(both.min), toDouble(both.max)};
    theirs.range = ours.range;
    const auto histogramIn = [&](const TensorMap& tensorMap) -> Result<Histogram> {
        return valuesOf(tensorMap.tensor()).histogram(tensorMap.tensor(), both, kBins, job);
    };
    ASSIGN_OR_RETURN(Histogram histogram, histogramIn(ours));
    ASSIGN_OR_RETURN(Histogram other, histogramIn(theirs));
    // Integers have bins of their own kind.
    if (other.low != histogram.low || other.high != histogram.high) {
        other.bins.clear();
    }

    difference.subtracted = std::make_shared<const TensorMap>(std::move(theirs));
    return PairPictures{{std::make_shared<const TensorMap>(std::move(ours)), difference.subtracted,
                         std::make_shared<const TensorMap>(difference)},
                        std::move(histogram),
                        std::move(other.bins)};
}

Result<std::optional<LargestDifference>> findLargestDifference(const TensorMap& difference, const CellRange& cells,
                                                               const Job& job) {
    ASSIGN_OR_RETURN(const std::optional<ElementDetails> worst, worstElementIn(difference, cells, job));
    if (!worst) {
        return std::nullopt;
    }
    const auto textIn = [&](const TensorMap& tensorMap) -> Result<std::string> {
        const std::int64_t position = positionOf(tensorMap.plane.shape(), worst->index);
        ASSIGN_OR_RETURN(const ElementArray element,
                         valuesOf(tensorMap.tensor()).elements(tensorMap.reference(), {position, position + 1}));
        return valueText(element.view(), 0, false);
    };
    ASSIGN_OR_RETURN(const std::string ours, textIn(difference));
    ASSIGN_OR_RETURN(const std::string theirs, textIn(*difference.subtracted));
    return LargestDifference{worst->index, ours, theirs};
}

} // namespace dumpscope
