#include "core/config/config_check.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/config/name_hint.h"
#include "core/graph/redirection.h"
#include "core/ops/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

using namespace config;

/// Why a name can match nothing in any graph.
std::optional<Message> flawInName(const NameRule& rule) {
    if (rule.match == NameRule::Match::Regex) {
        return std::nullopt;
    }
    if (rule.text.empty()) {
        return Message("an empty name matches nothing");
    }
    if (isGlob(rule.text)) {
        return Message("\"{}\" matches nothing: there are no wildcards", rule.text);
    }
    if (trimmed(rule.text) != rule.text) {
        return Message("\"{}\" matches nothing: the spaces count", rule.text);
    }
    return std::nullopt;
}

class Checker {
public:
    Checker(const DumpConfig& config, const Inventory& inventory, const Job& job)
        : m_config(config), m_inventory(inventory), m_job(job),
          m_check{.remarks = config.remarks, .hadInventory = inventory.size() > 0} {}

    ConfigCheck run() {
        for (const ModelChoice& choice : m_config.choices) {
            checkChoice(choice);
        }
        for (const NameRule& rule : m_config.msprobe.withValues) {
            lookUp(rule, m_config.choices.front());
        }
        if (m_check.hadInventory) {
            checkChosen();
            checkPlaces();
        }
        std::ranges::stable_sort(m_check.remarks, {}, &ConfigRemark::severity);
        return std::move(m_check);
    }

private:
    void say(Severity severity, std::string key, Message message) {
        m_check.remarks.push_back({severity, std::move(key), std::move(message)});
    }

    /// A dump may be narrow and a graph partial, and then a name's absence proves nothing.
    Severity severityOfAbsence() const { return m_inventory.isComplete() ? Severity::Silent : Severity::Unchecked; }
    Message byEvidence(const Message& ofGraph, const Message& ofDump) const {
        return m_inventory.hasGraphs() ? ofGraph : ofDump;
    }

    bool isKnown(const NameRule& model) const {
        return std::ranges::any_of(m_inventory.models(), [&](const KnownModel& m) { return m.isCalled(model.text); });
    }

    void checkModel(const NameRule& model) {
        ++m_check.names;
        std::vector<std::string_view> known;
        for (const KnownModel& other : m_inventory.models()) {
            known.insert(known.end(), other.names.begin(), other.names.end());
        }
        if (!m_check.hadInventory || isKnown(model)) {
            return;
        }
        std::ranges::sort(known);
        known.erase(std::unique(known.begin(), known.end()), known.end());
        if (known.empty()) {
            say(Severity::Unchecked, model.key,
                byEvidence(Message("the graph does not give its model's name"),
                           Message("the dump does not give its model's name")));
        } else if (std::ranges::count(known, fileSpelling(model.text)) == 0) {
            const std::string names = fmt::format("\"{}\"", fmt::join(known, "\", \""));
            say(severityOfAbsence(), model.key,
                Message("no model is called \"{}\", so the entry dumps nothing; the known names are {}", model.text,
                        names));
        }
    }

    /// Says so if the rule matches nothing.
    std::vector<OperatorId> lookUp(const NameRule& rule, const ModelChoice& choice) {
        ++m_check.names;
        if (m_job.stopped() || rule.match == NameRule::Match::UnsupportedRegex) {
            return {};
        }
        const std::vector<OperatorId> anywhere = operatorsFor(rule, m_inventory);
        std::vector<OperatorId> found;
        std::ranges::copy_if(anywhere, std::back_inserter(found), [&](OperatorId id) {
            return !isKnown(choice.model) || m_inventory.modelOf(id).isCalled(choice.model.text);
        });
        if (!found.empty()) {
            return found;
        }
        if (const std::optional<Message> flaw = flawInName(rule)) {
            say(Severity::Silent, rule.key, *flaw);
        } else if (!anywhere.empty()) {
            say(severityOfAbsence(), rule.key,
                Message("\"{}\" is in the model \"{}\", not in this one", rule.text,
                        m_inventory.modelOf(anywhere.front()).name()));
        } else if (m_check.hadInventory) {
            const Message absence = byEvidence(Message("\"{}\" matches no operator in the graph", rule.text),
                                               Message("\"{}\" matches no operator in the dump", rule.text));
            say(severityOfAbsence(), rule.key, withHint(absence, hintAbout(rule.text, m_inventory)));
        }
        return found;
    }

    void checkListed(const NameRule& rule, const ModelChoice& choice) {
        const std::vector<OperatorId> found = lookUp(rule, choice);
        if (found.empty()) {
            return;
        }
        const KnownOperator& first = m_inventory[found.front()];
        if (std::ranges::none_of(found, [&](OperatorId id) { return canBeDumped(m_inventory[id], m_config.kind); })) {
            say(Severity::Silent, rule.key,
                Message("\"{}\" is a {}, which launches no task; list an operator that it feeds, and dump inputs",
                        rule.text, first.type));
        } else if (std::ranges::all_of(found, [&](OperatorId id) { return isView(m_inventory[id], m_config.kind); })) {
            say(Severity::Note, rule.key, Message("\"{}\" may get no file: {}", rule.text, reasonOf(Omission::View)));
        } else if (rule.match == NameRule::Match::Exact && first.node && first.name != rule.text) {
            say(Severity::Note, rule.key,
                Message("\"{}\" was fused into \"{}\", which is dumped in its place", rule.text, first.name));
        } else if (rule.match == NameRule::Match::NameOrType && first.node && first.name != rule.text) {
            say(Severity::Note, rule.key,
                Message("\"{}\" matches as a type, which needs a late MindSpore 2.x", rule.text));
        }
    }

    void checkExclusion(const Exclusion& exclusion, const ModelChoice& choice) {
        if (!exclusion.isType) {
            lookUp(exclusion.name, choice);
            return;
        }
        ++m_check.names;
        bool occurs = !m_check.hadInventory;
        for (std::size_t i = 0; i < m_inventory.size(); ++i) {
            occurs = occurs || m_inventory[OperatorId(i)].type == exclusion.name.text;
        }
        if (!occurs) {
            say(severityOfAbsence(), exclusion.name.key,
                byEvidence(Message("no operator in the graph has the type \"{}\"", exclusion.name.text),
                           Message("no operator in the dump has the type \"{}\"", exclusion.name.text)));
        }
    }

    void checkChoice(const ModelChoice& choice) {
        if (!choice.model.text.empty()) {
            checkModel(choice.model);
        }
        for (const NameRule& rule : choice.names) {
            checkListed(rule, choice);
        }
        for (const NameRule& rule : choice.watched) {
            lookUp(rule, choice);
        }
        for (const Exclusion& exclusion : choice.exclusions) {
            checkExclusion(exclusion, choice);
        }
        for (const NameRange& range : choice.ranges) {
            const std::vector<OperatorId> firsts = lookUp(range.first, choice);
            const std::vector<OperatorId> lasts = lookUp(range.last, choice);
            if (!firsts.empty() && !lasts.empty() && lasts.back() < firsts.front()) {
                say(Severity::Silent, range.last.key,
                    Message("the range ends at \"{}\", which runs before its start, \"{}\"", range.last.text,
                            range.first.text));
            }
        }
    }

    void checkRedirections(const NodeRef& ref, Direction io) {
        for (const Port& port : io == Direction::Input ? ref.node().inputPorts : ref.node().outputPorts) {
            if (m_config.dumps(io) && redirected(*ref.graph, port) == nullptr) {
                say(Severity::Refused, "",
                    Message("\"{}\" redirects a tensor to \"{}\", which is not in the graph, so setting up the dump "
                            "fails; leave that operator out",
                            ref.node().name, port.redirection));
            }
        }
    }

    void checkChosen() {
        const std::vector<Omission> causes = causesOf(m_config, m_inventory);
        for (std::size_t i = 0; i < causes.size(); ++i) {
            if (const std::optional<NodeRef>& node = m_inventory[OperatorId(i)].node;
                node && causes[i] == Omission::None) {
                checkRedirections(*node, Direction::Input);
                checkRedirections(*node, Direction::Output);
            }
        }
        const bool isExplained = m_check.foundFaults() || m_check.count(Severity::Unchecked) > 0;
        if (isExplained || std::ranges::count(causes, Omission::None) > 0) {
            return;
        }
        const Omission cause = std::ranges::min(causes, isMoreSurprising);
        if (m_check.names == 0 && cause == Omission::OtherLevel) {
            say(Severity::Note, "level",
                Message("this level records another kind of call than the operators at hand, so its size is unknown"));
        } else {
            const Message nothing = byEvidence(Message("no operator in the graph is dumped"),
                                               Message("no operator in the dump would be dumped"));
            // A graph need not show the marks of set_dump.
            say(m_config.mindspore.onlyMarked ? Severity::Unchecked : severityOfAbsence(), "",
                Message("{}; one is left out for this reason: {}", nothing, reasonOf(cause)));
        }
    }

    void checkPlaces() {
        std::optional<std::int64_t> lastStep;
        NumberSet ranks;
        bool anyIsChosen = false;
        for (const KnownPlace& known : m_inventory.places()) {
            lastStep = std::max(lastStep, known.place.step);
            anyIsChosen = anyIsChosen || choosesRank(m_config, known.place.rank);
            if (known.place.rank) {
                ranks.add(*known.place.rank);
            }
        }
        NumberSet joined = m_config.ranks;
        for (const std::int64_t rank : ranks.numbers()) {
            joined.add(rank);
        }
        // MindSpore's list is of devices, and commonly has all of a host's.
        const bool isMsprobe = m_config.kind == ConfigKind::Msprobe;
        const bool choosesAbsentRanks = isMsprobe ? joined != ranks : !anyIsChosen;
        if (!ranks.empty() && choosesAbsentRanks) {
            say(Severity::Unchecked, isMsprobe ? "rank" : "common_dump_settings.support_device",
                Message("the list chooses {}, and the dump has only {}; one that the job lacks dumps nothing",
                        m_config.ranks.text(", "), ranks.text(", ")));
        }
        if (lastStep && m_config.steps.first() > lastStep) {
            say(Severity::Note, "",
                Message("the first chosen step is {}, and the dump ends at step {}; the job must get that far",
                        *m_config.steps.first(), *lastStep));
        }
    }

    const DumpConfig& m_config;
    const Inventory& m_inventory;
    const Job& m_job;
    ConfigCheck m_check;
};

} // namespace

std::size_t ConfigCheck::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(remarks, severity, &ConfigRemark::severity));
}

Result<ConfigCheck> checkConfig(const DumpConfig& config, const Inventory& inventory, const Job& job) {
    ConfigCheck check = Checker(config, inventory, job).run();
    if (job.stopped()) {
        return cancelled();
    }
    return check;
}

} // namespace dumpscope
