#include "core/compare/pairing.h"

#include "core/base/pool.h"
#include "core/base/system/heap.h"
#include "core/catalog/node_pattern.h"
#include "core/compare/split_pairing.h"
#include "core/compare/swapped_operands.h"
#include "core/formats/damage_log.h"

#include <algorithm>
#include <atomic>
#include <unordered_set>

namespace dumpscope {
namespace {

bool mayBeOfOneSize(const TensorView& a, const TensorView& b) {
    return !a.form().count() || !b.form().count() || a.form().count() == b.form().count() ||
           a.form().mayIncludePadding() || b.form().mayIncludePadding();
}

/// Pairs the tensors of two places.
class PlacePairer {
public:
    PlacePairer(const Side& subject, const Side& reference, const PlacePair& places, NameCache& ourNames,
                NameCache& theirNames)
        : m_places(places), m_ours(subject.catalog, places.subject, ourNames),
          m_theirs(reference.catalog, places.reference, theirNames), m_matches(m_ours.size(), m_theirs.size()) {}

    /// Says on which sides the entry's names were found.
    std::pair<bool, bool> apply(const Mapping::Entry& entry) {
        const std::span<const std::uint32_t> ours = m_ours.named(OperatorName(entry.subject.op));
        const std::span<const std::uint32_t> theirs = m_theirs.named(OperatorName(entry.reference.op));
        for (std::size_t i = 0; i < std::max(ours.size(), theirs.size()); ++i) {
            if (i < ours.size() && i < theirs.size()) {
                join(entry, ours[i], theirs[i]);
            } else if (i < ours.size()) {
                m_matches.ofSubject[ours[i]] = OperatorMatches::kBarred;
            } else if (entry.subject.op.empty()) {
                m_matches.ofReference[theirs[i]] = OperatorMatches::kBarred;
            }
        }
        return {!ours.empty(), !theirs.empty()};
    }

    SplitPairs finish(const Job& job) {
        for (const std::uint32_t partner : m_matches.ofSubject) {
            m_isMapped.push_back(partner != OperatorMatches::kOpen);
        }
        const std::vector<Fusion> fusions = matchFusions(job);
        matchOperators(m_ours.traits(), m_theirs.traits(), m_places.isSplitDifferently, m_matches);
        pairOriginals(m_ours, m_theirs, m_matches.ofSubject, job);
        pairOriginals(m_theirs, m_ours, m_matches.ofReference, job);
        std::vector<TensorPair> pairs;
        std::size_t tensors = 0;
        for (std::uint32_t at = 0; at < m_ours.size(); ++at) {
            tensors += m_ours.first(at).execution().tensorCount;
        }
        pairs.reserve(tensors);
        for (std::uint32_t at = 0; at < m_ours.size(); ++at) {
            pairTensorsOf(at, pairs);
        }
        crossSwappedOperands(m_ours.catalog(), m_theirs.catalog(), pairs);
        if (pairs.empty() || (fusions.empty() && !m_places.isSplitDifferently)) {
            return {.pairs = std::move(pairs)};
        }
        return resolveSplits(m_ours, m_theirs, m_places, pairs, fusions, job);
    }

private:
    /// Matches the first calls of each fusion that the mapping leaves alone.
    std::vector<Fusion> matchFusions(const Job& job) {
        std::vector<Fusion> fusions;
        for (Fusion& fusion : findFusions(m_ours, m_theirs, m_places.isSplitDifferently, job)) {
            const auto areOpen = [](std::span<const std::uint32_t> calls, std::span<const std::uint32_t> partners) {
                return std::ranges::all_of(calls, [&](auto at) { return partners[at] == OperatorMatches::kOpen; });
            };
            if (!areOpen(fusion.subject, m_matches.ofSubject) || !areOpen(fusion.reference, m_matches.ofReference)) {
                continue;
            }
            for (const std::uint32_t at : fusion.subject) {
                m_matches.ofSubject[at] = OperatorMatches::kBarred;
            }
            for (const std::uint32_t at : fusion.reference) {
                m_matches.ofReference[at] = OperatorMatches::kBarred;
            }
            m_matches.ofSubject[fusion.subject.front()] = fusion.reference.front();
            m_matches.ofReference[fusion.reference.front()] = fusion.subject.front();
            m_fused.insert(fusion.subject.front());
            fusions.push_back(std::move(fusion));
        }
        return fusions;
    }

    void join(const Mapping::Entry& entry, std::uint32_t ours, std::uint32_t theirs) {
        if (!entry.subject.port && !entry.reference.port) {
            m_matches.ofSubject[ours] = theirs;
            m_matches.ofReference[theirs] = ours;
            return;
        }
        const Operators::Slot firstOutput{Direction::Output, 0};
        const std::optional<TensorView> a = m_ours.tensorAt(ours, entry.subject.port.value_or(firstOutput));
        const std::optional<TensorView> b = m_theirs.tensorAt(theirs, entry.reference.port.value_or(firstOutput));
        if (a && b) {
            m_fixed.insert_or_assign(a->id(), TensorPair{a->id(), b->id(), MatchedBy::Mapping});
        }
    }

    /// Pairs the outputs of fused operators with those that they stand for, where the other side was not fused alike.
    void pairOriginals(const Operators& side, Operators& other, std::span<const std::uint32_t> partners,
                       const Job& job) {
        std::uint64_t shift = 0;
        for (std::uint32_t at = 0; at < side.size() && side.mayHaveOriginals(); ++at) {
            const bool hasPartner = OperatorMatches::isPartner(partners[at]);
            for (const TensorView& output : side.tensors(at)) {
                if (output.io() != Direction::Output) {
                    continue;
                }
                const std::optional<Original> original = side.originalOf(output, job);
                if (!original) {
                    continue;
                }
                const auto usual =
                    hasPartner ? other.tensorAt(partners[at], {output.io(), output.slot()}) : std::nullopt;
                const auto theirs = usual ? other.originalOf(*usual, job) : std::nullopt;
                if (!theirs || !theirs->isLike(*original)) {
                    pairWithOriginal(output, *original, shift, other, at, job);
                }
            }
            if (hasPartner && side.traits()[at].name.isNumbered) {
                shift = other.traits()[partners[at]].name.number - side.traits()[at].name.number;
            }
        }
    }

    /// The original's number has most likely shifted as that of the pair before it has.
    void pairWithOriginal(const TensorView& output, const Original& original, std::uint64_t shift, Operators& other,
                          std::uint32_t position, const Job& job) {
        OperatorName shifted = original.name;
        if (shifted.isNumbered) {
            shifted.number += shift;
        }
        const std::span<const std::uint32_t> named =
            other.named(other.named(shifted).empty() ? original.name : shifted);
        const std::uint32_t occurrence = output.execution().occurrence;
        const auto target = occurrence < named.size()
                                ? other.tensorAt(named[occurrence], {Direction::Output, original.slot})
                                : std::nullopt;
        const bool isOurs = &other == &m_theirs;
        if (target && mayBeOfOneSize(output, *target) && !other.originalOf(*target, job) &&
            !m_isMapped[isOurs ? position : named[occurrence]]) {
            const TensorPair pair{(isOurs ? output : *target).id(), (isOurs ? *target : output).id(),
                                  MatchedBy::Original};
            m_fixed.emplace(pair.subject, pair);
            m_taken.insert(pair.reference);
        }
    }

    MatchedBy howMatched(std::uint32_t ours, std::uint32_t theirs) const {
        const OperatorName& a = m_ours.traits()[ours].name;
        const OperatorName& b = m_theirs.traits()[theirs].name;
        if (a.whole() == b.whole()) {
            return MatchedBy::Name;
        }
        return a.stem == b.stem ? MatchedBy::Position : MatchedBy::Type;
    }

    void pairTensorsOf(std::uint32_t position, std::vector<TensorPair>& pairs) const {
        const std::uint32_t partner = m_matches.ofSubject[position];
        const std::vector<TensorView> theirs =
            OperatorMatches::isPartner(partner) ? m_theirs.tensors(partner) : std::vector<TensorView>();
        const MatchedBy how =
            m_isMapped[position] || theirs.empty() ? MatchedBy::Mapping : howMatched(position, partner);
        const bool isSure = how == MatchedBy::Mapping || how == MatchedBy::Name;
        const bool mayBeCut = m_places.isSplitDifferently || m_fused.contains(position);
        for (const TensorView& tensor : m_ours.tensors(position)) {
            const auto fits = [&](const TensorView& other) {
                const bool haveArguments = !tensor.argument().empty() && !other.argument().empty();
                const bool isSamePort =
                    tensor.io() == other.io() &&
                    (haveArguments ? tensor.argument() == other.argument() : tensor.slot() == other.slot());
                // Kernels take their inputs in ways of their own, so one of another size is another input. An output of
                // another size is a finding only if the operators are surely the same.
                const bool mayDifferInSize = mayBeCut || (tensor.io() == Direction::Output && isSure);
                return isSamePort && (mayDifferInSize || mayBeOfOneSize(tensor, other)) &&
                       !m_taken.contains(other.id());
            };
            // Nearly always it is in the same slot, which keeps an operator with thousands of tensors quick.
            const std::size_t index = tensor.id().index() - m_ours.first(position).id().index();
            if (const auto fixed = m_fixed.find(tensor.id()); fixed != m_fixed.end()) {
                pairs.push_back({tensor.id(), fixed->second.reference, fixed->second.how, position});
            } else if (index < theirs.size() && fits(theirs[index])) {
                pairs.push_back({tensor.id(), theirs[index].id(), how, position});
            } else if (const auto found = std::ranges::find_if(theirs, fits); found != theirs.end()) {
                pairs.push_back({tensor.id(), found->id(), how, position});
            }
        }
    }

    const PlacePair& m_places;
    Operators m_ours;
    Operators m_theirs;
    OperatorMatches m_matches;
    /// For each execution of the subject, whether the mapping has settled it.
    std::vector<bool> m_isMapped;
    /// By the subject's tensor: pairs that hold whatever their operators are matched with.
    std::unordered_map<TensorId, TensorPair> m_fixed;
    std::unordered_set<TensorId> m_taken;
    /// The subject's calls that stand for a fusion.
    std::unordered_set<std::uint32_t> m_fused;
};

struct NameFound {
    std::atomic<bool> inSubject = false;
    std::atomic<bool> inReference = false;
};

/// One for each entry of a mapping.
using NamesFound = std::vector<NameFound>;

std::optional<Error> unusedEntries(const Mapping& mapping, const NamesFound& found) {
    DamageLog log;
    for (std::size_t i = 0; i < mapping.entries.size(); ++i) {
        const auto& [subject, reference] = mapping.entries[i];
        const bool isHeading = i == 0 && mapping.entries.size() > 1 && !found[i].inSubject && !found[i].inReference;
        if (!isHeading && !found[i].inSubject && !subject.op.empty()) {
            log.add(Message("the run has no operator {}", excerpt(subject.op)));
        } else if (!isHeading && !found[i].inReference && !reference.op.empty()) {
            log.add(Message("the reference has no operator {}", excerpt(reference.op)));
        }
    }
    return log.error(mapping.file);
}

/// Gives the mapping's entries their turn first.
SplitPairs pairPlace(PlacePairer pairer, const Mapping& mapping, NamesFound& found, const Job& job) {
    for (std::size_t i = 0; i < mapping.entries.size(); ++i) {
        const Mapping::Entry& entry = mapping.entries[i];
        const auto [isOurs, isTheirs] = entry.reference.isPrefix() ? std::pair(true, true) : pairer.apply(entry);
        if (isOurs) {
            found[i].inSubject = true;
        }
        if (isTheirs) {
            found[i].inReference = true;
        }
    }
    return pairer.finish(job);
}

/// The inputs and outputs of one side's places that are not done, in order.
std::vector<TensorId> unpairedIn(const Catalog& catalog, std::span<const PlacePair> places, Pipeline PlacePair::* side,
                                 std::vector<bool> isDone) {
    std::vector<TensorId> unpaired;
    if (std::ranges::find(isDone, false) == isDone.end()) {
        return unpaired;
    }
    for (const PlacePair& place : places) {
        for (const Stage& stage : place.*side) {
            for (const ChunkRange chunks : stage) {
                for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
                    catalog.forEachIn(chunk, [&](const TensorView& tensor) {
                        if (isPort(tensor.io()) && !isDone[tensor.id().index()]) {
                            isDone[tensor.id().index()] = true;
                            unpaired.push_back(tensor.id());
                        }
                    });
                }
            }
        }
    }
    std::ranges::sort(unpaired);
    return unpaired;
}

Pairing joinParts(const Catalog& subject, const Catalog& reference, std::span<const PlacePair> places,
                  std::span<SplitPairs> parts) {
    Pairing all{.isSplitDifferently = places.front().isSplitDifferently};
    std::vector<bool> isOursDone(subject.size());
    std::vector<bool> isTheirsDone(reference.size());
    const auto mark = [](std::span<const TensorId> tensors, std::vector<bool>& isDone) {
        for (const TensorId tensor : tensors) {
            isDone[tensor.index()] = true;
        }
    };
    std::size_t count = 0;
    for (const SplitPairs& part : parts) {
        count += part.pairs.size();
    }
    reserveAtOnce(all.pairs, count);
    prefault(all.pairs.data(), count * sizeof(TensorPair));
    for (SplitPairs& part : parts) {
        for (const TensorPair& pair : part.pairs) {
            isOursDone[pair.subject.index()] = true;
            isTheirsDone[pair.reference.index()] = true;
        }
        all.pairs.insert(all.pairs.end(), part.pairs.begin(), part.pairs.end());
        std::ranges::move(part.standIns, std::back_inserter(all.standIns));
        all.unresolved.insert(all.unresolved.end(), part.unresolved.begin(), part.unresolved.end());
        mark(part.unresolved, isOursDone);
        mark(part.coveredInSubject, isOursDone);
        mark(part.coveredInReference, isTheirsDone);
        part = {};
    }
    all.onlyInSubject = unpairedIn(subject, places, &PlacePair::subject, std::move(isOursDone));
    all.onlyInReference = unpairedIn(reference, places, &PlacePair::reference, std::move(isTheirsDone));
    return all;
}

/// Ranks that were not chosen take part in resolving a split, and in nothing else.
void keepWanted(Pairing& all, const Side& subject, const Side& reference, std::span<const std::string> nodes) {
    if (nodes.empty() && !all.isSplitDifferently) {
        return;
    }
    const auto unwantedIn = [&](const Side& side, const NodeMatcher& matcher) {
        return [&side, &matcher](TensorId id) {
            const TensorView tensor = side.catalog[id];
            return !matcher.matches(tensor) || (tensor.place().rank && !side.ranks.admits(tensor.place().rank));
        };
    };
    const NodeMatcher ours(subject.catalog, nodes);
    const NodeMatcher theirs(reference.catalog, nodes);
    const auto isUnwanted = unwantedIn(subject, ours);
    std::erase_if(all.pairs, [&](const TensorPair& pair) { return isUnwanted(pair.subject); });
    std::erase_if(all.onlyInSubject, isUnwanted);
    std::erase_if(all.unresolved, isUnwanted);
    std::erase_if(all.onlyInReference, unwantedIn(reference, theirs));
}

} // namespace

std::string_view matchedByName(MatchedBy how) {
    switch (how) {
    case MatchedBy::Name:
        return "name";
    case MatchedBy::Position:
        return "position";
    case MatchedBy::Type:
        return "type";
    case MatchedBy::Original:
        return "original";
    case MatchedBy::Mapping:
        return "mapping";
    }
    return {};
}

Result<Pairing> pairTensors(const Side& subject, const Side& reference, const Mapping& mapping,
                            std::span<const std::string> nodes, const Job& job) {
    ASSIGN_OR_RETURN(const std::vector<PlacePair> places, pairPlaces(subject, reference));
    std::vector<Mapping::Entry> prefixes;
    std::ranges::copy_if(mapping.entries, std::back_inserter(prefixes), [](const Mapping::Entry& entry) {
        return entry.subject.isPrefix() && entry.reference.isPrefix();
    });
    NamesFound found(mapping.entries.size());
    std::vector<SplitPairs> parts(places.size());
    constexpr std::size_t kTasksPerThread = 8;
    const std::size_t placesPerTask = places.size() / (kTasksPerThread * threadCount()) + 1;
    parallelForRanges(places.size(), placesPerTask, [&](std::size_t begin, std::size_t end) {
        NameCache ourNames(subject.catalog.pools().strings, prefixes);
        NameCache theirNames(reference.catalog.pools().strings, {});
        for (std::size_t at = begin; at < end && !job.stopped(); ++at) {
            if (!places[at].subject.empty()) {
                parts[at] = pairPlace({subject, reference, places[at], ourNames, theirNames}, mapping, found, job);
            }
        }
    });
    if (job.stopped()) {
        return cancelled();
    }

    Pairing all = joinParts(subject.catalog, reference.catalog, places, parts);
    keepWanted(all, subject, reference, nodes);
    if (const std::optional<Error> unused = unusedEntries(mapping, found)) {
        all.problems.push_back(*unused);
    }
    return all;
}

} // namespace dumpscope
