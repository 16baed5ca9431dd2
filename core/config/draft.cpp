#include "core/config/draft.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/config/config_file.h"
#include "core/config/dialects.h"
#include "core/config/name_hint.h"
#include "core/config/producers.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {
namespace {

using namespace config;

/// Matches the full names that a file spells so: any scope may be in front, and `_` may stand for another character.
std::string regexForSpelling(std::string_view name) {
    std::string pattern;
    for (const char c : name) {
        if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) {
            pattern += '\\';
        }
        pattern += c == '_' ? '.' : c;
    }
    return fmt::format("name-regex((.*/)?{})", pattern);
}

class Drafter {
public:
    Drafter(const ConfigRequest& request, ConfigKind kind, const Inventory& inventory)
        : m_request(request), m_kind(kind), m_inventory(inventory), m_plan{.mode = request.mode,
                                                                           .dumpPath = request.dumpPath,
                                                                           .steps = request.steps,
                                                                           .ranks = request.ranks,
                                                                           .io = request.io} {}

    Result<Written> write(const Job& job) {
        const bool namesOperators = !waitsForFault(m_request.mode) && !m_request.operators.empty();
        m_plan.isOfKernels = m_inventory.producer() == ConfigKind::MindSpore ||
                             (m_inventory.producer() == ConfigKind::Acl && namesOperators);
        if (m_inventory.size() > 0 && namesOperators) {
            RETURN_IF_ERROR(resolve(job));
        } else if (namesOperators) {
            m_plan.models.push_back({m_request.model, m_request.operators});
        } else {
            m_plan.models.push_back({m_request.model});
        }
        if (m_inventory.models().size() == 1 && !namesOperators) {
            m_plan.models.front().name = nameOf(m_inventory.models().front());
        }
        if (m_assumesName && m_kind == ConfigKind::Acl && !waitsForFault(m_request.mode)) {
            m_advice.push_back(
                Message("The graph file does not name its model, so the root graph's name stands for it."));
        }
        if (!namesOperators && !m_request.operators.empty()) {
            m_advice.push_back(Message("This mode dumps whichever operator goes wrong, so none is named."));
        } else if (namesOperators && m_inventory.size() == 0 && m_request.producers > 0) {
            m_advice.push_back(Message("Without a graph or a dump, no producers were added."));
        }
        ASSIGN_OR_RETURN(Written written, dialectOf(m_kind).write(m_plan));
        written.advice.insert(written.advice.end(), m_advice.begin(), m_advice.end());
        return written;
    }

    const DumpPlan& plan() const { return m_plan; }

private:
    /// MindSpore's network and CANN's model are named apart, so neither name serves for the other.
    std::string_view nameOf(const KnownModel& model) {
        if (!m_request.model.empty() || isCann(m_kind) != (m_inventory.producer() == ConfigKind::Acl)) {
            return m_request.model;
        }
        m_assumesName = m_assumesName || model.isNameAssumed;
        return model.name();
    }

    Result<> addMatches(const std::string& pattern, std::set<OperatorId>& chosen) {
        const std::vector<OperatorId> found = m_inventory.matching(pattern);
        if (found.empty()) {
            return fail(withHint(Message("no operator matches \"{}\"", pattern), hintAbout(pattern, m_inventory)));
        }
        std::vector<OperatorId> usable;
        std::ranges::copy_if(found, std::back_inserter(usable),
                             [&](OperatorId id) { return canBeDumped(m_inventory[id], m_kind); });
        if (usable.empty() && m_inventory[found.front()].node) {
            usable = consumersOf(m_inventory, *m_inventory[found.front()].node, m_kind);
            m_advice.push_back(Message("{} launches no task, so the operators that it feeds are listed.",
                                       m_inventory[found.front()].name));
        }
        if (usable.empty()) {
            return fail(Message("\"{}\" cannot be dumped: {}", pattern, reasonOf(Omission::NoTask)));
        }
        chosen.insert(usable.begin(), usable.end());
        return {};
    }

    Result<> resolve(const Job& job) {
        std::set<OperatorId> chosen;
        for (const std::string& pattern : m_request.operators) {
            RETURN_IF_ERROR(addMatches(pattern, chosen));
        }
        const std::size_t asked = chosen.size();
        RETURN_IF_ERROR(addProducers(m_inventory, m_request, m_kind, chosen, job));
        if (m_request.producers > 0 && !m_inventory[*chosen.begin()].node) {
            m_advice.push_back(chosen.size() > asked
                                   ? Message("There is no graph, so the producers are inferred from equal contents.")
                                   : Message("No producers were added: there is no graph, and the dump shows none."));
        }
        std::set<std::pair<std::string_view, std::string_view>> written;
        bool anyIsSpelled = false;
        for (const OperatorId id : chosen) {
            const KnownOperator& op = m_inventory[id];
            const std::string_view name = nameOf(m_inventory.modelOf(id));
            auto model = std::ranges::find(m_plan.models, name, &DumpPlan::Model::name);
            if (model == m_plan.models.end()) {
                model = m_plan.models.insert(model, {std::string(name)});
            }
            anyIsSpelled = anyIsSpelled || op.isSpelledForFile;
            if (written.emplace(name, op.name).second) {
                model->operators.push_back(op.isSpelledForFile && !isCann(m_kind) ? regexForSpelling(op.name)
                                                                                  : std::string(op.name));
            }
        }
        if (anyIsSpelled) {
            m_advice.push_back(
                Message("The names come from file names, which shorten them or spell / and . as _; attach the "
                        "graph to get the true ones."));
        }
        return {};
    }

    const ConfigRequest& m_request;
    ConfigKind m_kind;
    const Inventory& m_inventory;
    DumpPlan m_plan;
    std::vector<Message> m_advice;
    bool m_assumesName = false;
};

} // namespace

Result<ConfigDraft> draftConfig(const ConfigRequest& request, const std::shared_ptr<const Inventory>& inventory,
                                const Job& job) {
    const std::optional<ConfigKind> kind = request.kind ? request.kind : inventory->producer();
    if (!kind) {
        return fail(Message(
            "without a dump or a graph, the kind of configuration must be chosen: acl, ge, mindspore or msprobe"));
    }
    if (inventory->producer() == ConfigKind::Msprobe && kind != ConfigKind::Msprobe && !waitsForFault(request.mode) &&
        !request.operators.empty()) {
        return fail(Message("this dump names msprobe's calls, which {} cannot choose", textsOf(*kind).title));
    }
    Drafter drafter(request, *kind, *inventory);
    ASSIGN_OR_RETURN(Written written, drafter.write(job));
    ASSIGN_OR_RETURN(DumpConfig config, parseConfig(written.text, "", kind));
    ASSIGN_OR_RETURN(ConfigReview review, reviewConfig(std::move(config), inventory, ReviewDepth::Forecast, {}, job));
    if (review.check.foundFaults()) {
        return fail(
            Message("this would not work as {}: {}", textsOf(*kind).title, review.check.remarks.front().withKey()));
    }
    return ConfigDraft{std::move(written.text), drafter.plan().operators(), std::move(written.advice),
                       std::move(review)};
}

} // namespace dumpscope
