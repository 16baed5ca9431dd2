#include "core/watch/check.h"

#include "core/catalog/coverage.h"
#include "core/watch/check_gaps.h"
#include "core/watch/roles.h"
#include "core/watch/selection.h"
#include "core/watch/value_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <deque>

namespace dumpscope {
namespace {

using Clock = std::chrono::steady_clock;

class Checker {
public:
    Checker(const std::shared_ptr<const Evaluator>& evaluator, const WatchSet& set, const TensorFilter& filter)
        : m_evaluator(*evaluator), m_catalog(evaluator->catalog()), m_blank{evaluator, set} {
        for (const Watchpoint& watchpoint : set.watchpoints) {
            const Rule& rule = m_blank.rules.emplace_back(watchpoint);
            m_matchers.emplace_back(m_catalog, watchpoint.selector, set.categories);
            if (watchpoint.enabled && (rule.usesPreviousStep() || rule.onlyInFirstStep)) {
                m_evaluator.previousSteps();
            }
        }
        m_blank.tallies.resize(set.watchpoints.size());
        m_blank.selections.resize(set.watchpoints.size());
        if (filter != TensorFilter()) {
            m_admitted.resize(m_catalog.size());
            for (const TensorId id : selectTensors(m_catalog, filter)) {
                m_admitted[id.index()] = true;
            }
        }
    }

    std::vector<Demand> demands() const {
        return collectFrom<Demand>(m_catalog, [this](const TensorView& tensor, std::vector<Demand>& list) {
            Demand demand{tensor.id()};
            forEachRule(tensor, [&](std::size_t index) {
                if (addDemands(m_evaluator, tensor, m_blank.rules[index], demand)) {
                    const std::optional<TensorId> previous = m_evaluator.previousSteps().of(tensor).tensor;
                    if (previous && m_catalog[*previous].awaitsScan() && !selects(m_catalog[*previous], index)) {
                        list.push_back({*previous, {.summary = true}});
                    }
                }
            });
            if (demand.request.summary || demand.previous || !demand.request.ranges.empty()) {
                list.push_back(std::move(demand));
            }
        });
    }

    /// By all that has been scanned by now.
    CheckResult judge(const Job& job) const {
        const std::shared_ptr<const Evaluator> evaluator = m_evaluator.latest();
        struct Part {
            std::vector<Outcome> hits;
            std::vector<Outcome> unchecked;
            std::vector<std::uint64_t> selected;
        };
        std::vector<Part> parts(m_catalog.chunks().size(), {.selected = std::vector<std::uint64_t>(m_matchers.size())});
        parallelFor(parts.size(), [&](std::size_t chunk) {
            if (job.stopped()) {
                return;
            }
            Part part = parts[chunk];
            evaluator->catalog().forEachIn(chunk, [&](const TensorView& tensor) {
                forEachRule(tensor, [&](std::size_t index) {
                    if (evaluator->isSubjectOf(tensor, m_blank.rules[index])) {
                        ++part.selected[index];
                    }
                    const Verdict verdict = evaluator->judge(tensor, m_blank.rules[index]);
                    const Outcome outcome{tensor.id(), static_cast<std::uint16_t>(index), verdict.reason};
                    if (verdict.hit) {
                        part.hits.push_back(outcome);
                    } else if (verdict.reason != Reason::None) {
                        part.unchecked.push_back(outcome);
                    }
                });
            });
            parts[chunk] = std::move(part);
        });
        CheckResult result = m_blank;
        result.evaluator = evaluator;
        for (const Part& part : parts) {
            result.hits.insert(result.hits.end(), part.hits.begin(), part.hits.end());
            result.unchecked.insert(result.unchecked.end(), part.unchecked.begin(), part.unchecked.end());
            for (std::size_t i = 0; i < part.selected.size(); ++i) {
                result.tallies[i].selected += part.selected[i];
            }
        }
        for (const Outcome& hit : result.hits) {
            ++result.tallies[hit.watchpoint].hits;
        }
        for (const Outcome& outcome : result.unchecked) {
            ++result.tallies[outcome.watchpoint].unchecked;
        }
        return result;
    }

    /// Whether a watchpoint asks if the call of this tensor has a wrong result.
    bool asksToVerify(const TensorView& first) const {
        bool asks = false;
        for (const TensorView& tensor : first.siblings()) {
            forEachRule(tensor, [&](std::size_t index) {
                asks = asks || m_blank.rules[index].measures(Quantity::WrongResult);
            });
        }
        return asks;
    }

    void addProblems(CheckResult& result) const {
        bool asksForOverflows = false;
        for (std::size_t i = 0; i < m_matchers.size() && m_catalog.size() > 0; ++i) {
            if (const Watchpoint& watchpoint = result.set.watchpoints[i]; watchpoint.enabled) {
                asksForOverflows |= result.rules[i].measures(Quantity::DeviceOverflow);
                std::vector<IdlePart> idleParts =
                    findIdleSelectorParts(m_catalog, watchpoint.selector, result.set.categories);
                const AbsentPlaces absent =
                    absentPlacesOf(m_catalog, watchpoint.selector.ranks, watchpoint.selector.steps);
                const bool lacksPlaces = idleParts.empty() && !absent.empty();
                result.selections[i] = {std::move(idleParts), lacksPlaces ? std::optional(absent) : std::nullopt};
            }
        }
        if (asksForOverflows) {
            const std::vector<Error>& untied = m_evaluator.overflows().untied();
            result.problems.insert(result.problems.end(), untied.begin(), untied.end());
        }
    }

private:
    bool selects(const TensorView& tensor, std::size_t index) const {
        return m_blank.set.watchpoints[index].enabled && (m_admitted.empty() || m_admitted[tensor.id().index()]) &&
               m_matchers[index].matches(tensor);
    }

    template <class Visit>
    void forEachRule(const TensorView& tensor, Visit visit) const {
        for (std::size_t index = 0; index < m_blank.rules.size(); ++index) {
            if (selects(tensor, index)) {
                visit(index);
            }
        }
    }

    const Evaluator& m_evaluator;
    const Catalog& m_catalog;
    CheckResult m_blank;

    std::deque<SelectorMatcher> m_matchers;
    /// Empty if there is no filter.
    std::vector<bool> m_admitted;
};

/// With the wrong results among the calls that the watchpoints ask about.
Result<std::shared_ptr<const Evaluator>> verifiedFor(const WatchSet& set,
                                                     const std::shared_ptr<const Evaluator>& evaluator,
                                                     const CheckOptions& options, const Job& job) {
    const auto verifies = [](const Watchpoint& watchpoint) {
        return watchpoint.enabled && Rule(watchpoint).measures(Quantity::WrongResult);
    };
    if (!options.readsValues || std::ranges::none_of(set.watchpoints, verifies)) {
        return evaluator->with(nullptr);
    }
    const Checker checker(evaluator, set, options.filter);
    const auto selects = [&checker](const TensorView& first) { return checker.asksToVerify(first); };
    ASSIGN_OR_RETURN(Verification verification, verify(evaluator->catalog(), {selects}, job));
    return evaluator->with(std::make_shared<const WrongResults>(std::move(verification)));
}

} // namespace

Result<CheckResult> check(const std::shared_ptr<const Evaluator>& evaluator, const WatchSet& set,
                          const CheckOptions& options, const Job& job) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Evaluator> verified,
                     verifiedFor(set, evaluator->latest(), options, job));
    const Checker checker(verified, set, options.filter);
    CheckResult result = checker.judge(job);
    const auto isUnread = [](const Outcome& outcome) { return outcome.reason == Reason::NotScanned; };
    // A hit on one test of a range may leave another without its value.
    const auto countsInRange = [](const Rule& rule) {
        return rule.measures(Quantity::RangePercentage) && rule.tests.size() > 1;
    };
    if (options.readsValues &&
        (std::ranges::any_of(result.unchecked, isUnread) || std::ranges::any_of(result.rules, countsInRange))) {
        Clock::time_point due = Clock::now();
        const auto showPartial = [&] {
            if (const Clock::time_point start = Clock::now(); start >= due) {
                options.onPartial(checker.judge(job));
                due = Clock::now() +
                      std::max<Clock::duration>(std::chrono::milliseconds(250), 5 * (Clock::now() - start));
            }
        };
        RETURN_IF_ERROR(meetDemands(*result.evaluator, checker.demands(), job,
                                    options.onPartial ? showPartial : std::function<void()>()));
        result = checker.judge(job);
    }
    checker.addProblems(result);
    result.countsExpected = options.countsExpected;
    RETURN_IF_ERROR(assignRoles(result, options, job));
    ASSIGN_OR_RETURN(result.completeness, completenessOf(result, options.filter, job));
    if (job.stopped()) {
        return cancelled();
    }
    return result;
}

OpenTensorHandler valueCollector(const WatchSet& set, std::shared_ptr<ValueCache> values) {
    std::vector<ValueRange> ranges;
    for (const Watchpoint& watchpoint : set.watchpoints) {
        if (const Rule rule(watchpoint); watchpoint.enabled && rule.measures(Quantity::RangePercentage)) {
            ranges.push_back(rule.range);
        }
    }
    if (ranges.empty()) {
        return {};
    }
    return [ranges, cache = std::move(values)](std::uint64_t key, const TensorSource& source) {
        cache->countInRanges(key, source, ranges);
    };
}

std::vector<Watchpoint> recommendedWatchpoints(const Catalog& catalog) {
    const auto outputsOf = [](std::string category) {
        return Selector{.categories = {std::move(category)}, .io = Direction::Output};
    };
    std::vector<Watchpoint> all{
        {.name = "NaN or Inf", .condition = findCondition("general_overflow")},
        {.name = "Saturated", .condition = findCondition("saturation"), .selector = {.io = Direction::Output}},
        {.name = "Dead activations", .condition = findCondition("all_zero"), .selector = outputsOf("activation")},
        {.name = "Exploding weights",
         .condition = findCondition("norm_growth"),
         .parameters = {{"norm_ratio_gt", std::int64_t{100}}},
         .selector = {.categories = {"weight"}}},
    };
    if (!Overflows(catalog).empty()) {
        all.push_back({.name = "Device overflow",
                       .condition = findCondition("is_overflow"),
                       .selector = {.io = Direction::Output}});
    }
    std::erase_if(all, [&](const Watchpoint& watchpoint) {
        const bool isGeneral = watchpoint.selector.categories.empty();
        return catalog.size() == 0 ? !isGeneral : countSelected(catalog, watchpoint.selector, defaultCategories()) == 0;
    });
    return all;
}

std::vector<Watchpoint> recommendedForOneCheck(const Catalog& catalog) {
    const NumberSet dumped = coverageOf(catalog).steps;
    std::vector<Watchpoint> all = recommendedWatchpoints(catalog);
    const auto growth = std::ranges::find(all, findCondition("norm_growth"), &Watchpoint::condition);
    if (growth != all.end() && dumped.size() < 2) {
        all.erase(growth);
    } else if (growth != all.end()) {
        growth->selector.steps.add(*dumped.first() + 1, dumped.numbers().back());
    }
    return all;
}

} // namespace dumpscope
