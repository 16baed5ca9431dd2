#include "core/config/config_check.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/config/section.h"
#include "core/formats/cann/file_name.h"
#include "core/graph/redirection.h"
#include "core/ops/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

using namespace config;

/// MindSpore numbers its operators anew in each compilation.
std::string_view withoutNumber(std::string_view name) {
    const std::size_t mark = name.rfind("-op");
    return mark != std::string_view::npos && isDigits(name.substr(mark + 3)) ? name.substr(0, mark) : name;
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
    void say(Severity severity, std::string key, std::string message) {
        m_check.remarks.push_back({severity, std::move(key), std::move(message)});
    }

    /// A dump may be narrow and a graph partial, and then a name's absence proves nothing.
    Severity severityOfAbsence() const { return m_inventory.isComplete() ? Severity::Silent : Severity::Unchecked; }
    std::string_view source() const {
        return m_inventory.hasGraphs() ? translated("the graph") : translated("the dump");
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
            say(Severity::Unchecked, model.key, translated("{} does not give its model's name", source()));
        } else if (std::ranges::count(known, fileSpelling(model.text)) == 0) {
            say(severityOfAbsence(), model.key,
                translated("no model is called \"{}\", so the entry dumps nothing; {} has \"{}\"", model.text, source(),
                           fmt::join(known, "\", \"")));
        }
    }

    /// Says so if the rule matches nothing.
    std::vector<OperatorId> lookUp(const NameRule& rule, const ModelChoice& choice) {
        ++m_check.names;
        const std::vector<OperatorId> anywhere =
            m_job.stopped() ? std::vector<OperatorId>() : operatorsFor(rule, m_inventory);
        std::vector<OperatorId> found;
        std::ranges::copy_if(anywhere, std::back_inserter(found), [&](OperatorId id) {
            return !isKnown(choice.model) || m_inventory.modelOf(id).isCalled(choice.model.text);
        });
        if (!found.empty() || m_job.stopped()) {
            return found;
        }
        const bool isLiteral = rule.match != NameRule::Match::Regex;
        if (isLiteral && (isGlob(rule.text) || rule.text.empty() || trimmed(rule.text) != rule.text)) {
            say(Severity::Silent, rule.key,
                translated("\"{}\" matches nothing: {}", rule.text,
                           isGlob(rule.text)   ? translated("there are no wildcards")
                           : rule.text.empty() ? translated("the name is empty")
                                               : translated("the spaces count")));
        } else if (!anywhere.empty()) {
            say(severityOfAbsence(), rule.key,
                translated("\"{}\" is in the model \"{}\", not in this one", rule.text,
                           m_inventory.modelOf(anywhere.front()).name()));
        } else if (m_check.hadInventory) {
            say(severityOfAbsence(), rule.key,
                translated("\"{}\" matches no operator in {}{}", rule.text, source(),
                           hintAbout(rule.text, m_inventory)));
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
                translated("\"{}\" is a {}, which launches no task; list an operator that it feeds, and dump inputs",
                           rule.text, first.type));
        } else if (std::ranges::all_of(found, [&](OperatorId id) { return isView(m_inventory[id], m_config.kind); })) {
            say(Severity::Note, rule.key,
                translated("\"{}\" may get no file: {}", rule.text, textsOf(Omission::View).sentence));
        } else if (rule.match == NameRule::Match::Exact && first.node && first.name != rule.text) {
            say(Severity::Note, rule.key,
                translated("\"{}\" was fused into \"{}\", which is dumped in its place", rule.text, first.name));
        } else if (rule.match == NameRule::Match::NameOrType && first.node && first.name != rule.text) {
            say(Severity::Note, rule.key,
                translated("\"{}\" matches as a type, which needs a late MindSpore 2.x", rule.text));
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
                translated("no operator in {} has the type \"{}\"", source(), exclusion.name.text));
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
                    translated("the range ends at \"{}\", which runs before its start, \"{}\"", range.last.text,
                               range.first.text));
            }
        }
    }

    void checkRedirections(const NodeRef& ref, Direction io) {
        for (const Port& port : io == Direction::Input ? ref.node().inputPorts : ref.node().outputPorts) {
            if (m_config.dumps(io) && redirected(*ref.graph, port) == nullptr) {
                say(Severity::Refused, "",
                    translated("\"{}\" redirects an {} to \"{}\", which is not in the graph, so setting up the dump "
                               "fails; leave that operator out",
                               ref.node().name, directionName(io), port.redirection));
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
        if (m_check.names == 0 && std::ranges::max(causes) == Omission::OtherLevel) {
            say(Severity::Note, "level",
                translated("records another kind of call than {} has, so its size is unknown", source()));
        } else {
            // A graph need not show the marks of set_dump.
            say(m_config.mindspore.onlyMarked ? Severity::Unchecked : severityOfAbsence(), "",
                translated("no operator in {} is dumped; for example, one is left out as {}", source(),
                           textsOf(std::ranges::max(causes)).sentence));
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
        if (!ranks.empty() && (m_config.kind == ConfigKind::Msprobe ? joined != ranks : !anyIsChosen)) {
            say(Severity::Unchecked,
                m_config.kind == ConfigKind::Msprobe ? "rank" : "common_dump_settings.support_device",
                translated("chooses {}, and the dump has only {}; one that the job lacks dumps nothing",
                           m_config.ranks.text(", "), ranks.text(", ")));
        }
        if (lastStep && m_config.steps.first() > lastStep) {
            say(Severity::Note, "",
                translated("the first chosen step is {}, and the dump ends at step {}; the job must get that far",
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

std::string ConfigCheck::headline() const {
    const std::size_t errors = count(Severity::Refused);
    const std::size_t warnings = count(Severity::Silent);
    if (errors > 0) {
        const std::string refused = countText(errors, translated("error"));
        return warnings > 0 ? translated("The producer refuses it: {} and {}", refused,
                                         countText(warnings, translated("warning")))
                            : translated("The producer refuses it: {}", refused);
    }
    if (warnings > 0) {
        return translated("It would not do what it seems to ask: ") + countText(warnings, translated("warning"));
    }
    if (count(Severity::Unchecked) > 0) {
        return translated("It follows the producer's rules, but {} could not be checked",
                          countText(count(Severity::Unchecked), translated("point")));
    }
    return names == 0     ? translated("It follows the producer's rules")
           : hadInventory ? translated("It follows the producer's rules, and every name in it was found")
                          : translated("It follows the producer's rules; without a graph, {} in it went unchecked",
                                       countText(names, translated("name")));
}

Result<ConfigCheck> checkConfig(const DumpConfig& config, const Inventory& inventory, const Job& job) {
    ConfigCheck check = Checker(config, inventory, job).run();
    return job.stopped() ? cancelled() : Result<ConfigCheck>(std::move(check));
}

std::string hintAbout(std::string_view name, const Inventory& inventory) {
    std::vector<std::string_view> near;
    std::string_view inScope;
    std::string_view ofType;
    for (std::size_t i = 0; i < inventory.size(); ++i) {
        const KnownOperator& op = inventory[OperatorId(i)];
        if (afterLast(op.name, '/') == name || (op.name.size() == name.size() && fileSpelling(op.name) == name)) {
            return translated("; that is how files spell \"{}\", and the true name is needed", op.name);
        }
        if (withoutNumber(op.name) == withoutNumber(name) || isSlipFor(name, op.name)) {
            near.push_back(op.name);
        }
        const bool isBelow =
            op.name.starts_with(name) && (name.ends_with('/') || op.name.substr(name.size()).starts_with('/'));
        inScope = isBelow ? op.name : inScope;
        ofType = op.type == name ? op.name : ofType;
    }
    return !inScope.empty()  ? translated("; it is a scope, and each operator must be named, such as \"{}\"", inScope)
           : !ofType.empty() ? translated("; it is a type, and each operator must be named, such as \"{}\"", ofType)
           : !near.empty()   ? translated("; did you mean \"{}\"?", nearestName(name, near))
                             : std::string();
}

} // namespace dumpscope
