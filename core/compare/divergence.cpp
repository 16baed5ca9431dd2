#include "core/compare/divergence.h"

#include <tuple>
#include <unordered_map>

namespace dumpscope {
namespace {

constexpr std::size_t kMostContributors = 10;

std::optional<Divergence> divergenceIn(const Comparison& comparison, std::span<const ComparedPair> pairs) {
    Divergence divergence;
    std::optional<PairId> output;
    bool hasOutputs = false;
    for (const ComparedPair& pair : pairs) {
        const PairId id(&pair - comparison.pairs.data());
        const bool isInput = comparison.subject[pair.subject].io() == Direction::Input;
        if (isInput && wasJudged(pair.agreement)) {
            ++divergence.comparedInputs;
        }
        hasOutputs |= !isInput && pair.agreement != Agreement::Unchecked;
        if (pair.agreement == Agreement::Differs && isInput) {
            divergence.differingInputs.push_back(id);
        } else if (pair.agreement == Agreement::Differs && !output) {
            output = id;
        }
    }
    // In a dump of inputs, they are all the evidence there is.
    if (!output && (hasOutputs || divergence.differingInputs.empty())) {
        return std::nullopt;
    }
    divergence.pair = output ? *output : divergence.differingInputs.front();
    return divergence;
}

/// The ranks of a step run side by side, so the earliest is the one with the fewest executions before it. A weight or
/// an input stands only where no operator's output differs in that step.
void findFirstDivergence(Comparison& comparison) {
    using Order = std::tuple<std::optional<std::int64_t>, bool, std::size_t>;
    std::optional<Order> best;
    Place place;
    std::size_t position = 0;
    forEachExecution(comparison, [&](const TensorView& first, std::span<const ComparedPair> pairs) {
        if (first.place() == place) {
            ++position;
        } else {
            place = first.place();
            position = 0;
        }
        if (best && *best < Order(place.step, false, position)) {
            return;
        }
        if (std::optional<Divergence> found = divergenceIn(comparison, pairs)) {
            const bool isData = first.meaning().effect == Effect::Holds ||
                                comparison.subject[comparison[found->pair].subject].io() == Direction::Input;
            if (const Order order(place.step, isData, position); !best || order < *best) {
                best = order;
                comparison.firstDivergence = std::move(found);
            }
        }
    });
}

void sumUp(Comparison& comparison) {
    const ComparedPair* first = comparison.firstDivergence ? &comparison[comparison.firstDivergence->pair] : nullptr;
    std::unordered_map<StringId, PairId> worstOfOperator;
    for (const ComparedPair& pair : comparison.pairs) {
        const PairId id(&pair - comparison.pairs.data());
        ++comparison.counts.at(static_cast<std::size_t>(pair.agreement));
        if (pair.metrics.basis == Metrics::Basis::Statistics) {
            ++comparison.comparedByStatistics;
        }
        if (pair.isSource && wasJudged(pair.agreement) && (first == nullptr || &pair <= first)) {
            ++comparison.comparedSources;
            if (pair.agreement == Agreement::Differs) {
                comparison.differingSources.push_back(id);
            }
        }
        if (pair.added > 0) {
            PairId& worst =
                worstOfOperator.try_emplace(comparison.subject[pair.subject].execution().name, id).first->second;
            if (pair.added > comparison[worst].added) {
                worst = id;
            }
        }
    }
    std::vector<PairId>& top = comparison.contributors;
    std::ranges::transform(worstOfOperator, std::back_inserter(top), [](const auto& entry) { return entry.second; });
    std::ranges::sort(top, {}, [&](PairId id) { return std::pair(-comparison[id].added, id); });
    top.resize(std::min(top.size(), kMostContributors));
}

} // namespace

void summarize(Comparison& comparison) {
    findFirstDivergence(comparison);
    sumUp(comparison);
}

} // namespace dumpscope
