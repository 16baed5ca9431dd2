#pragma once

#include "core/diagnose/trace.h"
#include "core/watch/evaluator.h"

namespace dumpscope {

/// A hit, or a tensor that could not be checked. The details are worked out when asked for, as there can be millions.
struct Outcome {
    TensorId tensor;
    /// Its position in the watch set.
    std::uint16_t watchpoint = 0;
    Reason reason = Reason::None;

    bool operator==(const Outcome&) const = default;
};

struct Measurement {
    const Parameter* parameter;
    /// Absent where recorded statistics prove the test without giving the value.
    std::optional<Number> value;
    Number threshold;
    bool hit;
};

struct CheckResult {
    struct Tally {
        std::uint64_t selected = 0;
        std::uint64_t hits = 0;
        std::uint64_t unchecked = 0;
    };

    std::shared_ptr<const Evaluator> evaluator;
    WatchSet set;
    /// One of each for every watchpoint.
    std::vector<Rule> rules;
    std::vector<Tally> tallies;
    /// In catalog order.
    std::vector<Outcome> hits;
    std::vector<Outcome> unchecked;
    /// Hits on values that are meant to be there.
    std::vector<Outcome> expected;
    /// Null until roles are known.
    std::shared_ptr<const Trace> trace;
    /// Selectors that match nothing, which name no file, and overflow records that match no operator.
    std::vector<Error> problems;
    /// A sentence for each watchpoint that chooses ranks or steps of which the catalog has only some.
    std::vector<std::string> remarks;

    const Catalog& catalog() const { return evaluator->catalog(); }
    TensorView tensorOf(const Outcome& outcome) const { return catalog()[outcome.tensor]; }
    const Watchpoint& watchpointOf(const Outcome& outcome) const { return set.watchpoints[outcome.watchpoint]; }

    /// Sorted.
    std::vector<TensorId> tensorsHit() const;

    std::vector<Measurement> measurementsOf(const Outcome& hit) const;
    /// Measured against threshold: "maximum 70144 > 1000".
    std::string evidenceOf(const Outcome& hit) const;
    /// What else a reader must know about a hit, such as the step that it was compared with. Often empty.
    std::string noteOn(const Outcome& hit) const;
    /// Empty for a hit on a tensor without bad values.
    std::string_view roleOf(const Outcome& hit) const;
    /// Absent unless the watchpoint compares with the previous step.
    std::optional<Previous> previousOf(const Outcome& outcome) const;
    std::string reasonOf(const Outcome& uncheckedOutcome) const;

    /// "12 hits; 3 checks could not be made"
    std::string headline() const;
};

enum class HitGrouping : std::uint8_t { None, Watchpoint, Scope, Step, Rank };

struct OutcomeGroup {
    std::string title;
    /// Positions in the list that was grouped.
    std::vector<std::uint32_t> members;
};

/// Groups come in the order of their first members.
std::vector<OutcomeGroup> groupOutcomes(const CheckResult& result, std::span<const Outcome> outcomes,
                                        HitGrouping grouping);

} // namespace dumpscope
