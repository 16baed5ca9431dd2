#include "core/diagnose/diagnosis.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/catalog/query.h"
#include "core/diagnose/bad_values.h"
#include "core/diagnose/explain.h"
#include "core/diagnose/incidents.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kMostExplainedFromValues = 12;

struct Reach {
    Spread spread;
    const Execution* latest = nullptr;
    std::set<std::optional<std::int64_t>> ranks;
    std::set<std::optional<std::int64_t>> stepsBegunIn;
};

std::map<CauseId, Reach> reachOfOrigins(const Catalog& catalog, const Trace& trace) {
    std::map<CauseId, Reach> origins;
    std::unordered_map<StringId, bool> updatesWeights;
    for (const Mark& mark : trace.marks) {
        if (mark.role == Role::Expected) {
            continue;
        }
        const CauseId root = trace.rootOf(mark.cause);
        const TensorView tensor = catalog[mark.tensor];
        const TensorView origin = catalog[trace[root].tensor];
        Reach& reach = origins[root];
        const bool beginsHere = mark.role <= Role::Arrived;
        const auto [updates, isNewType] = updatesWeights.try_emplace(tensor.execution().type);
        if (isNewType) {
            updates->second = tensor.opType() == "Parameter" || kindOfType(tensor.opType()) == OperatorKind::Optimizer;
        }
        reach.spread.operators += std::exchange(reach.latest, &tensor.execution()) != &tensor.execution() &&
                                          !beginsHere && &tensor.execution() != &origin.execution()
                                      ? 1
                                      : 0;
        reach.spread.recurrences += beginsHere && mark.cause != root ? 1 : 0;
        reach.spread.lastsIntoLaterSteps |= mark.role == Role::Inherited && mark.tensor == trace[mark.cause].tensor &&
                                            tensor.place().step > origin.place().step;
        reach.spread.reachesWeights |= updates->second && tensor.io() == Direction::Output;
        if (beginsHere) {
            reach.stepsBegunIn.insert(tensor.place().step);
        } else if (tensor.place().rank != origin.place().rank) {
            reach.ranks.insert(tensor.place().rank);
        }
    }
    return origins;
}

std::vector<Finding> findingsOf(const Diagnosis& diagnosis) {
    const Catalog& catalog = diagnosis.catalog;
    const Trace& trace = diagnosis.trace;
    const std::vector<std::int64_t> steps = diagnosis.coverage.steps.numbers();
    std::vector<Finding> findings;
    for (auto& [root, reach] : reachOfOrigins(catalog, trace)) {
        const TensorView tensor = catalog[trace[root].tensor];
        Spread& spread = reach.spread;
        spread.otherRanks = reach.ranks.size();
        spread.isInEveryStep = steps.size() > 1 && reach.stepsBegunIn.size() == steps.size();
        const bool isScaled =
            traits(tensor.form().originalType()).bits <= 16 && isInBackwardPass(tensor.op()) &&
            (trace[root].originKind == OriginKind::Computed || trace[root].originKind == OriginKind::Flagged);
        const bool leftNoTrace = !steps.empty() && tensor.place().step < steps.back() && !spread.lastsIntoLaterSteps &&
                                 !spread.reachesWeights;
        findings.push_back({tensor.id(), trace[root].originKind, spread,
                            isScaled && leftNoTrace && !spread.isInEveryStep && !BadValues(tensor).isOnlySaturated()});
    }
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        const Place& place = catalog[finding.tensor].place();
        const Cause& cause = trace[trace.markOf(finding.tensor)->cause];
        return std::tuple(finding.isRoutine, std::string_view(place.run), place.step, cause.collectivesBefore,
                          cause.position);
    });
    return findings;
}

std::vector<SetAside> setAsideOf(const Catalog& catalog, const Trace& trace) {
    std::vector<SetAside> all;
    std::map<std::pair<StringId, BenignReason>, std::size_t> positions;
    for (const Mark& mark : trace.marks) {
        if (const Cause& cause = trace[mark.cause];
            mark.role == Role::Expected && BadValues(catalog[mark.tensor]).any()) {
            const auto [position, isNew] =
                positions.try_emplace({catalog[cause.tensor].execution().name, cause.benignReason}, all.size());
            all.insert(all.end(), isNew ? 1 : 0, {cause.tensor, cause.benignReason, 0});
            ++all[position->second].tensors;
        }
    }
    return all;
}

} // namespace

std::string_view confidenceName(Confidence confidence) {
    return confidence == Confidence::Certain ? "certain" : confidence == Confidence::Likely ? "likely" : "possible";
}

bool Diagnosis::isComplete() const {
    return unchecked == 0 && problems.empty() &&
           std::ranges::count(setAside, BenignReason::UnknownPadding, &SetAside::benignReason) == 0;
}

std::string Diagnosis::headline() const {
    if (foundAnything()) {
        const std::size_t others = findings.empty() ? incidents.size() - 1 : findings.size() - 1;
        return (findings.empty() ? incidents.front().title() : titleOf(catalog, findings.front())) +
               (others > 0 ? translated(", and ") + countText(others, translated("other finding")) : "");
    }
    if (checked == 0) {
        return translated("Nothing was checked");
    }
    return translated("No fault in {}{}", countText(checked, translated("tensor")),
                      isComplete() ? "" : translated(", but not everything could be checked"));
}

std::string titleOf(const Catalog& catalog, const Finding& finding) {
    const TensorView tensor = catalog[finding.tensor];
    const std::string place = placeText(tensor.place());
    return fmt::format(fmt::runtime(textsOf(finding.mechanism).title), afterLast(tensor.op(), '/')) +
           (place.empty() ? "" : " (" + place + ")");
}

Result<Diagnosis> diagnose(const Catalog& catalog, const Job& job) {
    Diagnosis diagnosis{catalog, coverageOf(catalog)};
    catalog.forEach([&](const TensorView& tensor) {
        const bool isKnown = healthOf(tensor) != Health::Unknown ||
                             (tensor.content() != Content::Unreadable && tensor.form().type() != ElementType::Untyped &&
                              !traits(tensor.form().type()).isFloating());
        const bool matters = tensor.form().count() != 0 && tensor.io() <= Direction::Output;
        diagnosis.checked += matters && isKnown ? 1 : 0;
        diagnosis.unchecked += matters && !isKnown && tensor.content() != Content::NotDumped ? 1 : 0;
    });
    ASSIGN_OR_RETURN(diagnosis.trace, traceBadValues(catalog, job));
    diagnosis.findings = findingsOf(diagnosis);
    diagnosis.setAside = setAsideOf(catalog, diagnosis.trace);
    for (std::size_t i = 0; i < diagnosis.findings.size() && !job.stopped(); ++i) {
        explain(diagnosis, diagnosis.findings[i], i < kMostExplainedFromValues, job);
    }
    diagnosis.problems = catalog.problems();
    diagnosis.incidents = incidentsOf(catalog, diagnosis.problems, job);
    return job.stopped() ? cancelled() : Result<Diagnosis>(std::move(diagnosis));
}

} // namespace dumpscope
