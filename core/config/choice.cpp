#include "core/config/choice.h"

#include "core/base/text.h"
#include "core/config/name_regex.h"
#include "core/formats/dumper_rules.h"
#include "core/formats/graph_reading.h"
#include "core/ops/names.h"

#include <algorithm>

namespace dumpscope::config {
namespace {

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::vector<OperatorId> operatorsWhere(const Inventory& inventory,
                                       const std::function<bool(const KnownOperator&)>& test) {
    std::vector<OperatorId> ids;
    for (std::size_t i = 0; i < inventory.size(); ++i) {
        if (test(inventory[OperatorId(i)])) {
            ids.emplace_back(i);
        }
    }
    return ids;
}

std::vector<OperatorId> operatorsNamed(std::string_view name, const Inventory& inventory) {
    std::vector<OperatorId> ids = inventory.named(name);
    for (const std::string& spelling : {fileSpelling(name), std::string(afterLast(name, '/'))}) {
        if (ids.empty()) {
            std::ranges::copy_if(inventory.named(spelling), std::back_inserter(ids),
                                 [&](OperatorId id) { return inventory[id].isSpelledForFile; });
        }
    }
    return ids;
}

/// What one entry of a configuration lists, of all operators.
class Listing {
public:
    Listing(const DumpConfig& config, const ModelChoice& choice, const Inventory& inventory)
        : m_config(config), m_choice(choice), m_inventory(inventory), m_named(inventory.size()),
          m_inRange(inventory.size()) {
        for (const NameRule& rule : choice.names) {
            if (rule.match == NameRule::Match::UnsupportedRegex) {
                m_hasUncheckedPattern = true;
            }
            for (const OperatorId id : operatorsFor(rule, inventory)) {
                m_named[id.index()] = true;
            }
        }
        for (const NameRange& range : choice.ranges) {
            const std::vector<OperatorId> lasts = operatorsFor(range.last, inventory);
            for (const OperatorId first : operatorsFor(range.first, inventory)) {
                const auto last = std::ranges::lower_bound(lasts, first);
                if (last != lasts.end() && inventory[*last].model == inventory[first].model) {
                    std::fill(m_inRange.begin() + first.index(), m_inRange.begin() + last->index() + 1, true);
                }
            }
        }
    }

    bool has(OperatorId id) const {
        if (m_config.kind != ConfigKind::Msprobe) {
            return m_named[id.index()] || m_inRange[id.index()] || m_choice.listsAll();
        }
        // A module is recorded after the calls inside it, and takes them in.
        const std::string_view scope = m_config.msprobe.level == MsprobeLevel::Both ? m_inventory[id].scope : "";
        const auto isAround = [scope](const NameRule& rule) { return !scope.empty() && contains(scope, rule.text); };
        const bool isListed =
            m_choice.names.empty() || m_named[id.index()] || std::ranges::any_of(m_choice.names, isAround);
        const bool isInRange =
            m_choice.ranges.empty() || m_inRange[id.index()] || isAround(m_choice.ranges.front().first);
        return isListed && isInRange;
    }

    Omission causeOfUnlisted() const {
        return m_hasUncheckedPattern ? Omission::UncheckedPattern : Omission::NotListed;
    }

private:
    const DumpConfig& m_config;
    const ModelChoice& m_choice;
    const Inventory& m_inventory;
    std::vector<bool> m_named;
    std::vector<bool> m_inRange;
    bool m_hasUncheckedPattern = false;
};

Omission causeOfCall(const DumpConfig::Msprobe& settings, std::string_view name) {
    const MsprobeLevel own = levelOf(name);
    if (settings.level != own && !(settings.level == MsprobeLevel::Both && own != MsprobeLevel::Kernels)) {
        return Omission::OtherLevel;
    }
    if (!dumpsPassOf(settings, name)) {
        return Omission::OtherPass;
    }
    return settings.omitsCasts && isLowRiskCall(name) ? Omission::LowRisk : Omission::None;
}

Omission causeOfListed(const DumpConfig& config, const ModelChoice& choice, const KnownOperator& op) {
    if (isExcluded(choice, op)) {
        return Omission::Excluded;
    }
    if (config.mindspore.onlyMarked && op.node && attributeOf(op.node->node(), "dump") != "true") {
        return Omission::NotMarked;
    }
    return config.kind == ConfigKind::Msprobe ? causeOfCall(config.msprobe, op.name) : Omission::None;
}

} // namespace

std::vector<OperatorId> operatorsFor(const NameRule& rule, const Inventory& inventory) {
    switch (rule.match) {
    case NameRule::Match::NameOrType:
        if (!contains(rule.text, "/") && !rule.text.empty()) {
            return operatorsWhere(inventory, [&, part = lowerCase(rule.text)](const KnownOperator& op) {
                return op.name == rule.text || (!op.isStored() && contains(lowerCase(op.type), part));
            });
        }
        [[fallthrough]];
    case NameRule::Match::Exact:
        return operatorsNamed(rule.text, inventory);
    case NameRule::Match::Part:
        return operatorsWhere(inventory, [&](const KnownOperator& op) { return contains(op.name, rule.text); });
    case NameRule::Match::Regex:
        if (const std::optional<NameTest> test = compileNameRegex(rule.text).value_or(std::nullopt)) {
            return operatorsWhere(inventory, [&](const KnownOperator& op) { return (*test)(op.name); });
        }
        break;
    case NameRule::Match::UnsupportedRegex:
        break;
    }
    return {};
}

const ModelChoice* choiceFor(const DumpConfig& config, const KnownModel& model) {
    const auto found = std::ranges::find_if(config.choices, [&](const ModelChoice& choice) {
        return choice.model.text.empty() || model.names.empty() || model.isCalled(choice.model.text);
    });
    return found == config.choices.end() ? nullptr : &*found;
}

std::vector<Omission> causesOf(const DumpConfig& config, const Inventory& inventory) {
    std::vector<Omission> causes(inventory.size());
    std::map<const ModelChoice*, Listing> listings;
    for (std::size_t i = 0; i < causes.size(); ++i) {
        const OperatorId id(i);
        const ModelChoice* choice = choiceFor(config, inventory.modelOf(id));
        if (!canBeDumped(inventory[id], config.kind)) {
            causes[i] = Omission::NoTask;
        } else if (choice == nullptr) {
            causes[i] = config.choices.empty() ? Omission::Off : Omission::ModelNotListed;
        } else {
            const Listing& listing = listings.try_emplace(choice, config, *choice, inventory).first->second;
            causes[i] = listing.has(id) ? causeOfListed(config, *choice, inventory[id]) : listing.causeOfUnlisted();
        }
    }
    return causes;
}

bool isExcluded(const ModelChoice& choice, const KnownOperator& op,
                std::optional<std::pair<Direction, std::uint32_t>> port) {
    return std::ranges::any_of(choice.exclusions, [&](const Exclusion& exclusion) {
        return exclusion.name.text == (exclusion.isType ? op.type : op.name) &&
               (exclusion.ports.empty() || (port && std::ranges::count(exclusion.ports, *port) > 0));
    });
}

bool canBeDumped(const KnownOperator& op, ConfigKind kind) {
    if (!op.node) {
        return !isCann(kind) || !isGraphInputType(op.type);
    }
    const GraphNode& node = op.node->node();
    if (node.role == NodeRole::Operator) {
        return op.dumped || (node.subgraphs.empty() && !launchesNoTask(node.type));
    }
    return !isCann(kind) && (node.role == NodeRole::Parameter || node.role == NodeRole::Input);
}

bool isView(const KnownOperator& op, ConfigKind kind) {
    return kind != ConfigKind::Msprobe && !op.dumped && sharesInputMemory(op.type);
}

MsprobeLevel levelOf(std::string_view name) {
    const std::optional<CallName> call = CallName::parse(name);
    if (!call) {
        return MsprobeLevel::Kernels;
    }
    return call->kind == CallKind::Api ? MsprobeLevel::Apis : MsprobeLevel::Modules;
}

bool dumpsPassOf(const DumpConfig::Msprobe& settings, std::string_view name) {
    const std::optional<CallName> call = CallName::parse(name);
    return call && call->isBackward() ? settings.dumpsBackward : settings.dumpsForward;
}

bool choosesRank(const DumpConfig& config, std::optional<std::int64_t> rank) {
    return !rank || config.ranks.admits(rank) ||
           (config.kind == ConfigKind::MindSpore && config.ranks.admits(*rank % kDevicesPerHost));
}

} // namespace dumpscope::config
