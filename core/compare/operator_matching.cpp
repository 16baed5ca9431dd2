// Matching goes in rounds, from strong evidence to weak. Each round groups the open executions by some of their traits,
// and pairs off the groups that have equally many on both sides. What is paired then serves as a landmark for the rest.
#include "core/compare/operator_matching.h"

#include "core/base/hash.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace dumpscope {
namespace {

enum Evidence : std::uint16_t {
    Name = 1,
    Stem = 2,
    Scope = 4,
    Type = 8,
    Size = 16,
    /// The nearest pair that ran before it, and after it.
    After = 32,
    Before = 64,
    /// Groups of unequal size are paired off from their start.
    Uneven = 128,
};

constexpr int kMostRepeats = 4;

class Matcher {
public:
    Matcher(std::span<const OperatorTraits> subject, std::span<const OperatorTraits> reference,
            OperatorMatches& matches)
        : m_sides{{{subject, matches.ofSubject}, {reference, matches.ofReference}}},
          m_pairs(std::ranges::count_if(matches.ofSubject, OperatorMatches::isPartner)) {}

    void run(bool sizesMayDiffer) {
        const bool haveScopes = std::ranges::all_of(m_sides, [](const Side& side) {
            return std::ranges::any_of(side.operators, [](const OperatorTraits& op) { return op.scope != 0; });
        });
        const int stem = haveScopes ? Stem | Scope : Stem;
        if (sizesMayDiffer) {
            pairBy(stem);
            pairBetweenLandmarks(Stem);
        }
        pairBy(stem | Size);
        pairBetweenLandmarks(Stem | Size);
        pairBy(Name | Size | After | Uneven);
        if (!m_numbersHaveShifted) {
            pairBy(Name | Uneven);
        }
        pairBy(Stem | Size | After | Uneven);
        pairBetweenLandmarks(Stem);
        pairBy(stem);
        // Where names say little, as between frameworks, the order of the types is all there is.
        if (2 * m_pairs < std::min(m_sides[0].operators.size(), m_sides[1].operators.size())) {
            pairBy(Type | Size);
            pairBetweenLandmarks(Type | Size);
        }
        pairBy(Type | Size | After | Before);
        // Two saved arrays, whatever they are called.
        if (std::ranges::all_of(m_sides, [](const Side& side) { return side.operators.size() == 1; }) &&
            (m_sides[0].operators[0].type == 0 || m_sides[1].operators[0].type == 0)) {
            pairBy(Size);
        }
    }

private:
    struct Side {
        std::span<const OperatorTraits> operators;
        std::vector<std::uint32_t>& partners;
    };

    struct Entry {
        std::uint64_t key;
        /// The order within a group.
        std::uint32_t graph;
        std::uint64_t number;
        std::uint32_t position;

        auto operator<=>(const Entry&) const = default;
    };

    void pairBetweenLandmarks(int evidence) {
        for (int repeat = 0; repeat < kMostRepeats; ++repeat) {
            const std::size_t before = m_pairs;
            pairBy(evidence | After);
            pairBy(evidence | Before);
            if (m_pairs == before) {
                return;
            }
        }
    }

    /// For each execution, the nearest pair in one direction, by its position in the reference.
    std::vector<std::uint32_t> landmarksOf(std::size_t side, bool looksAhead) const {
        const std::vector<std::uint32_t>& partners = m_sides[side].partners;
        std::vector<std::uint32_t> landmarks(partners.size());
        std::uint32_t nearest = OperatorMatches::kOpen;
        for (std::size_t i = 0; i < partners.size(); ++i) {
            const std::size_t at = looksAhead ? partners.size() - 1 - i : i;
            if (OperatorMatches::isPartner(partners[at])) {
                nearest = side == 0 ? partners[at] : static_cast<std::uint32_t>(at);
            }
            landmarks[at] = nearest;
        }
        return landmarks;
    }

    std::vector<Entry> entriesOf(std::size_t side, int evidence) const {
        const std::vector<std::uint32_t> after = landmarksOf(side, false);
        const std::vector<std::uint32_t> before = landmarksOf(side, true);
        const auto counted = [evidence](int trait, std::uint64_t value) { return (evidence & trait) != 0 ? value : 0; };
        std::vector<Entry> entries;
        for (std::uint32_t at = 0; at < after.size(); ++at) {
            const OperatorTraits& op = m_sides[side].operators[at];
            if (m_sides[side].partners[at] == OperatorMatches::kOpen && (op.type != 0 || (evidence & Type) == 0)) {
                Hash key;
                key.add(counted(Name, op.name.whole())).add(counted(Stem, op.name.stem)).add(counted(Scope, op.scope));
                key.add(counted(Type, op.type)).add(counted(Size, op.elements));
                key.add(counted(After, after[at])).add(counted(Before, before[at]));
                entries.push_back({key.value(), static_cast<std::uint32_t>(counted(Stem, op.graph)),
                                   counted(Stem, op.name.number), at});
            }
        }
        std::ranges::sort(entries);
        return entries;
    }

    void pairBy(int evidence) {
        if (m_pairs == std::min(m_sides[0].operators.size(), m_sides[1].operators.size())) {
            return;
        }
        const std::vector<Entry> ours = entriesOf(0, evidence);
        const std::vector<Entry> theirs = entriesOf(1, evidence);
        auto their = theirs.begin();
        for (auto our = ours.begin(); our != ours.end();) {
            const auto isLater = [key = our->key](const Entry& entry) { return entry.key > key; };
            their = std::find_if(their, theirs.end(), [&](const Entry& entry) { return entry.key >= our->key; });
            const auto ourEnd = std::find_if(our, ours.end(), isLater);
            const auto theirEnd = std::find_if(their, theirs.end(), isLater);
            if (ourEnd - our == theirEnd - their || (evidence & Uneven) != 0) {
                for (; our != ourEnd && their != theirEnd; ++our, ++their) {
                    pair(our->position, their->position);
                }
            }
            our = ourEnd;
            their = theirEnd;
        }
    }

    void pair(std::uint32_t subject, std::uint32_t reference) {
        m_sides[0].partners[subject] = reference;
        m_sides[1].partners[reference] = subject;
        m_numbersHaveShifted |=
            m_sides[0].operators[subject].name.number != m_sides[1].operators[reference].name.number;
        ++m_pairs;
    }

    std::array<Side, 2> m_sides;
    std::size_t m_pairs;
    bool m_numbersHaveShifted = false;
};

} // namespace

void matchOperators(std::span<const OperatorTraits> subject, std::span<const OperatorTraits> reference,
                    bool sizesMayDiffer, OperatorMatches& matches) {
    // Most often both runs make the very same calls.
    const auto isOpen = [](std::uint32_t partner) { return partner == OperatorMatches::kOpen; };
    if (std::ranges::equal(subject, reference) && std::ranges::all_of(matches.ofSubject, isOpen) &&
        std::ranges::all_of(matches.ofReference, isOpen)) {
        std::iota(matches.ofSubject.begin(), matches.ofSubject.end(), 0);
        matches.ofReference = matches.ofSubject;
        return;
    }
    Matcher(subject, reference, matches).run(sizesMayDiffer);
}

} // namespace dumpscope
