#include "core/config/absence.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/config/name_hint.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {
namespace {

using namespace config;

/// A step of a rank that is asked about.
struct Target {
    const KnownPlace* known;
    /// For each model, the last of its operators that ran here.
    std::map<std::size_t, OperatorId> lastDumped;
    bool isLastOfRank = true;
};

class AbsenceFinder {
public:
    AbsenceFinder(const DumpConfig& config, const Inventory& inventory, const Forecast& forecast,
                  const TensorFilter& question)
        : m_config(config), m_inventory(inventory), m_causes(causesOf(config, inventory)),
          m_absentPlace{.place = {.step = question.steps.first(), .rank = question.ranks.first()}} {
        applyForecast(forecast);
        std::map<std::pair<std::string_view, std::optional<std::int64_t>>, const KnownPlace*> lastOfRank;
        for (const KnownPlace& known : inventory.places()) {
            lastOfRank[{known.place.run, known.place.rank}] = &known;
        }
        // MindSpore's constants lie in a place without a step.
        const bool hasSteps =
            std::ranges::any_of(inventory.places(), [](const KnownPlace& k) { return k.place.step.has_value(); });
        for (const KnownPlace& known : inventory.places()) {
            const Place& place = known.place;
            if (question.steps.admits(place.step) && question.ranks.admits(place.rank) && (place.step || !hasSteps)) {
                addTarget(known, lastOfRank[{place.run, place.rank}] == &known);
            }
        }
        if (m_targets.empty()) {
            addTarget(m_absentPlace, false);
        }
    }

    std::size_t unforeseen() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < m_causes.size(); ++i) {
            const bool isRuledOut = isMissing(m_causes[i]) && m_causes[i] != Omission::UncheckedPattern;
            if (isRuledOut && m_inventory[OperatorId(i)].dumped) {
                ++count;
            }
        }
        return count;
    }

    Absence answer(OperatorId id) const {
        Absence absence{id, std::string(m_inventory[id].name)};
        bool isSomewhere = false;
        bool isAlike = true;
        for (const Target& target : m_targets) {
            const Omission cause = causeAt(id, target);
            isSomewhere = isSomewhere || cause == Omission::None;
            isAlike = isAlike && (&target == m_targets.data() || cause == absence.cause);
            if (isMoreSurprising(cause, absence.cause)) {
                absence.cause = cause;
                absence.place = target.known->place;
            }
        }
        // Graphs take turns, so one that ran in some steps is not missing from the others.
        if (isSomewhere && absence.cause == Omission::ModelIdle) {
            return {.op = id, .name = absence.name};
        }
        if (isAlike && m_targets.size() > 1) {
            absence.place.reset();
        }
        return absence;
    }

private:
    void applyForecast(const Forecast& forecast) {
        std::vector<bool> isWritten(m_causes.size());
        for (const ExpectedWrite& write : forecast.writes) {
            isWritten[write.op.index()] = true;
        }
        for (std::size_t i = 0; i < m_causes.size(); ++i) {
            const OperatorId id(i);
            const std::optional<NodeRef>& node = m_inventory[id].node;
            if (isWritten[i]) {
                m_causes[i] = Omission::None;
            } else if (m_causes[i] == Omission::None && tensorsOf(m_config, m_inventory, id).empty()) {
                m_causes[i] = Omission::NothingToWrite;
            } else if (m_causes[i] == Omission::None && node && !m_config.choices.front().watched.empty()) {
                m_causes[i] = Omission::NotListed;
            }
        }
    }

    void addTarget(const KnownPlace& known, bool isLastOfRank) {
        Target& target = m_targets.emplace_back(Target{.known = &known, .isLastOfRank = isLastOfRank});
        for (const OperatorId id : known.operators) {
            if (!m_inventory[id].isStored()) {
                target.lastDumped[m_inventory[id].model] = id;
            }
        }
    }

    Omission causeAt(OperatorId id, const Target& target) const {
        const KnownPlace& known = *target.known;
        if (std::ranges::binary_search(known.operators, id)) {
            return Omission::None;
        }
        if (std::ranges::binary_search(known.unreadable, id)) {
            return Omission::Unreadable;
        }
        if (m_causes[id.index()] != Omission::None) {
            return m_causes[id.index()];
        }
        if (known.place.step && !m_config.steps.admits(known.place.step)) {
            return Omission::OtherStep;
        }
        if (!choosesRank(m_config, known.place.rank)) {
            return Omission::OtherRank;
        }
        if (waitsForFault(m_config.mode)) {
            return Omission::NoFault;
        }
        if (m_inventory.places().empty()) {
            return Omission::NoDump;
        }
        return &known == &m_absentPlace ? Omission::NoSuchPlace : likelyCause(id, target);
    }

    Omission likelyCause(OperatorId id, const Target& target) const {
        const KnownOperator& op = m_inventory[id];
        const auto last = target.lastDumped.find(op.model);
        if (isView(op, m_config.kind) || (op.isStored() && !op.dumped)) {
            return op.isStored() ? Omission::GraphInput : Omission::View;
        }
        if (last == target.lastDumped.end()) {
            const bool hasOtherGraphs = m_inventory.models().size() > 1 && m_inventory.models()[1].graphs;
            return hasOtherGraphs || op.dumped ? Omission::ModelIdle : Omission::Unexplained;
        }
        if (m_inventory.isInSubgraph(id)) {
            return Omission::Subgraph;
        }
        // Weights are saved after the step has run.
        return target.isLastOfRank && (last->second < id || op.isStored()) ? Omission::Stopped : Omission::Unexplained;
    }

    const DumpConfig& m_config;
    const Inventory& m_inventory;
    std::vector<Omission> m_causes;
    KnownPlace m_absentPlace;
    std::vector<Target> m_targets;
};

void answerAbout(const std::string& pattern, const AbsenceFinder& finder, const Inventory& inventory,
                 std::vector<Absence>& entries) {
    const std::vector<OperatorId> ids = inventory.matching(pattern);
    if (ids.empty()) {
        entries.push_back({.name = pattern, .cause = Omission::Unknown, .hint = hintAbout(pattern, inventory)});
    }
    for (const OperatorId id : ids) {
        const KnownOperator& op = inventory[id];
        Absence absence = finder.answer(id);
        if (op.name != trimmed(pattern) && op.node &&
            std::ranges::count(op.node->node().originalNames, trimmed(pattern)) > 0) {
            absence.name = pattern;
            absence.causeOfFused = absence.cause;
            if (isMoreSurprising(Omission::Fused, absence.cause)) {
                absence.cause = Omission::Fused;
            }
        }
        entries.push_back(std::move(absence));
    }
}

} // namespace

std::size_t Absences::surprises() const {
    return static_cast<std::size_t>(std::ranges::count_if(entries, isSurprise, &Absence::cause));
}

Result<Absences> absencesOf(const DumpConfig& config, const Inventory& inventory, const Forecast& forecast,
                            const TensorFilter& question, const Job& job) {
    const AbsenceFinder finder(config, inventory, forecast, question);
    Absences absences{.unforeseen = finder.unforeseen()};
    for (const std::string& pattern : question.nodes) {
        answerAbout(pattern, finder, inventory, absences.entries);
    }
    for (std::size_t i = 0; i < inventory.size() && question.nodes.empty() && !job.stopped(); ++i) {
        // Without a graph, nothing says that an operator of one step or rank belongs in another.
        if (inventory[OperatorId(i)].node) {
            if (Absence absence = finder.answer(OperatorId(i)); isMissing(absence.cause)) {
                absences.entries.push_back(std::move(absence));
            }
        }
    }
    std::ranges::stable_sort(absences.entries, isMoreSurprising, &Absence::cause);
    if (job.stopped()) {
        return cancelled();
    }
    return absences;
}

} // namespace dumpscope
