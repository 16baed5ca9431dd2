#include "core/compare/divergence.h"

#include "core/base/parallel_algorithms.h"
#include "core/compare/cause.h"
#include "core/compare/layer_errors.h"

#include <map>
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
        const PairId id = comparison.idOf(pair);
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

/// Of each rank, the first. A weight or an input stands only where no operator's output differs in that step. The ranks
/// of a step run side by side, and what one of them received has begun on another.
void findFirstDivergence(Comparison& comparison) {
    struct Candidate {
        std::optional<std::int64_t> step;
        bool isData;
        bool wasReceived;
        std::uint32_t turn;
        Divergence divergence;
    };
    std::map<std::optional<std::int64_t>, Candidate> ranks;
    forEachExecution(
        comparison.subject, comparison.pairs, [&](const TensorView& first, std::span<const ComparedPair> pairs) {
            if (std::ranges::count(pairs, Agreement::Differs, &ComparedPair::agreement) == 0) {
                return;
            }
            const Place& place = first.place();
            const auto earlier = ranks.find(place.rank);
            if (earlier != ranks.end() && (!earlier->second.isData || earlier->second.step != place.step)) {
                return;
            }
            std::optional<Divergence> found = divergenceIn(comparison, pairs);
            if (!found) {
                return;
            }
            const Effect effect = first.meaning().effect;
            const bool isData =
                effect == Effect::Holds || comparison.subject[comparison[found->pair].subject].io() == Direction::Input;
            const bool wasReceived = effect == Effect::Communicates && found->differingInputs.empty();
            if (earlier == ranks.end() || !isData) {
                ranks.insert_or_assign(
                    place.rank, Candidate{place.step, isData, wasReceived, pairs.front().turn, std::move(*found)});
            }
        });
    if (comparison.nearTie) {
        const Place& tie = comparison.subject[comparison[*comparison.nearTie].subject].place();
        std::erase_if(ranks,
                      [&](const auto& entry) { return entry.second.wasReceived && entry.second.step >= tie.step; });
    }
    const auto first = std::ranges::min_element(ranks, {}, [](const auto& entry) {
        const Candidate& candidate = entry.second;
        return std::tuple(candidate.step, candidate.isData, candidate.wasReceived, candidate.turn);
    });
    if (first != ranks.end()) {
        comparison.firstDivergence = std::move(first->second.divergence);
    }
}

/// A call that got a differing input is no rival of one that did not, and a module is none of the calls inside it.
bool hasUnorderedRival(Comparison& comparison, const Divergence& divergence) {
    const TensorView chosen = comparison.subject[comparison[divergence.pair].subject];
    if (!chosen.execution().hasUnknownOrder) {
        return false;
    }
    bool hasRival = false;
    forEachExecution(comparison.subject, comparison.pairs,
                     [&](const TensorView& first, std::span<const ComparedPair> pairs) {
                         const bool isUnordered = first.execution().hasUnknownOrder && first.place() == chosen.place();
                         if (!isUnordered || wraps(first, chosen)) {
                             return;
                         }
                         if (const std::optional<Divergence> other = divergenceIn(comparison, pairs);
                             other && other->pair != divergence.pair) {
                             hasRival |= other->differingInputs.empty() || !divergence.differingInputs.empty();
                         }
                     });
    return hasRival;
}

void countPairs(Comparison& comparison) {
    for (ComparedPair& pair : comparison.pairs) {
        if (pair.metrics.lacksSketch && (pair.agreement == Agreement::Equal || pair.agreement == Agreement::Close)) {
            pair.agreement = Agreement::Unchecked;
            ++comparison.lackingSketches;
        }
        ++comparison.counts.at(static_cast<std::size_t>(pair.agreement));
        if (pair.metrics.basis == Metrics::Basis::Statistics) {
            ++comparison.comparedByStatistics;
        } else if (pair.metrics.basis == Metrics::Basis::Sketches) {
            ++comparison.comparedBySketches;
        }
    }
}

void sumUp(Comparison& comparison) {
    const ComparedPair* first = comparison.firstDivergence ? &comparison[comparison.firstDivergence->pair] : nullptr;
    std::unordered_map<StringId, PairId> worstOfOperator;
    for (const ComparedPair& pair : comparison.pairs) {
        const PairId id = comparison.idOf(pair);
        const bool isEarly = wasJudged(pair.agreement) && (first == nullptr || &pair <= first);
        const auto isOutput = [&] { return comparison.subject[pair.subject].io() == Direction::Output; };
        if (isEarly && pair.isMarginal && pair.agreement == Agreement::Close && isOutput()) {
            comparison.marginal.push_back(id);
        }
        if (isEarly && pair.hasOtherType && !comparison.firstOtherType && isOutput()) {
            comparison.firstOtherType = id;
        }
        if (isEarly && pair.isSource) {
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

bool wraps(const TensorView& outer, const TensorView& inner) {
    if (outer.callKind() != CallKind::Module) {
        return false;
    }
    if (inner.module() == outer.module()) {
        return inner.callKind() != CallKind::Module;
    }
    return outer.module().empty() || inner.module().starts_with(outer.module() + '.');
}

void summarize(Comparison& comparison, const Job& job) {
    findFirstDivergence(comparison);
    if (comparison.firstDivergence) {
        comparison.firstDivergence->isOrderUnknown = hasUnorderedRival(comparison, *comparison.firstDivergence);
        findCause(comparison, *comparison.firstDivergence, job);
    }
    countPairs(comparison);
    parallelInvoke([&] { comparison.layers = errorByLayer(comparison); }, [&] { sumUp(comparison); });
}

} // namespace dumpscope
