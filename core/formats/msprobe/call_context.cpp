#include "core/formats/msprobe/call_context.h"

#include "core/base/hash.h"
#include "core/base/parallel_algorithms.h"
#include "core/catalog/call_facts.h"
#include "core/formats/json.h"

#include <algorithm>

namespace dumpscope::msprobe {
namespace {

using Scopes = std::unordered_map<StringId, StringId>;

/// The depth limit also ends a cycle.
StringId addScope(StringId module, const CallParents& parents, int depth, Scopes& scopes, StringPool& strings) {
    constexpr int kMaxDepth = 64;
    if (const auto known = scopes.find(module); known != scopes.end()) {
        return known->second;
    }
    StringId scope = module;
    if (const auto parent = parents.find(module); parent != parents.end() && depth < kMaxDepth) {
        const std::string& outer = strings[addScope(parent->second, parents, depth + 1, scopes, strings)];
        if (const std::string path = joinPath(outer, strings[module]); std::ranges::count(path, '/') <= kMaxDepth) {
            scope = strings.intern(path);
        }
    }
    scopes[module] = scope;
    return scope;
}

Scopes scopesOf(const CallParents& parents, StringPool& strings) {
    std::vector<StringId> modules;
    Scopes seen;
    for (const auto& [call, module] : parents) {
        if (seen.emplace(module, module).second) {
            modules.push_back(module);
        }
    }
    // Where a cycle is cut must not depend on the ids.
    std::ranges::sort(modules, {}, [&](StringId module) -> const std::string& { return strings[module]; });
    Scopes scopes;
    for (const StringId module : modules) {
        addScope(module, parents, 0, scopes, strings);
    }
    return scopes;
}

/// Leaves `target` as it is if there is no such file.
template <class Value, class Read>
Result<> readShared(const std::string& path, ReadingCache& cache, const Read& read,
                    std::shared_ptr<const Value>& target) {
    Result<std::string> text = readFile(path, kMaxJsonFileSize);
    if (!text) {
        return stampOf(path) ? tl::make_unexpected(text.error()) : Result<>();
    }
    const std::uint64_t hash = checksumOf(*text);
    if (std::shared_ptr<const Value> known = cache.find<Value>(hash)) {
        target = std::move(known);
        return {};
    }
    ASSIGN_OR_RETURN(Value value, read(std::move(*text), path));
    target = std::make_shared<const Value>(std::move(value));
    cache.keep(hash, target);
    return {};
}

} // namespace

void CallContext::read(std::string_view folder, std::vector<Error>& problems) {
    const auto readTree = [this](std::string text, const std::string& path) -> Result<ModuleTree> {
        ASSIGN_OR_RETURN(Construct construct, readConstruct(std::move(text), path, m_strings));
        Scopes scopes = scopesOf(construct.parents, m_strings);
        return ModuleTree{std::move(construct), std::move(scopes)};
    };
    const auto readAllStacks = [this](std::string text, const std::string& path) {
        return readStacks(std::move(text), path, m_strings);
    };
    std::array<Result<>, 2> outcomes;
    parallelInvoke([&] { outcomes[0] = readShared(joinPath(folder, kConstructFile), m_cache, readTree, m_tree); },
                   [&] { outcomes[1] = readShared(joinPath(folder, kStackFile), m_cache, readAllStacks, m_stacks); });
    for (const Result<>& outcome : outcomes) {
        if (!outcome) {
            problems.push_back(outcome.error());
        }
    }
}

CallParents& CallContext::parents() {
    if (!m_changedParents) {
        m_changedParents = m_tree->construct.parents;
    }
    return *m_changedParents;
}

void CallContext::describe(std::span<PlannedExecution> calls) {
    if (m_changedParents) {
        m_tree = std::make_shared<const ModuleTree>(
            ModuleTree{.construct = {*m_changedParents, m_tree->construct.microSteps},
                       .scopes = scopesOf(*m_changedParents, m_strings)});
        m_changedParents.reset();
    }
    constexpr std::size_t kCallsPerTask = 8192;
    parallelForRanges(calls.size(), kCallsPerTask, [&](std::size_t begin, std::size_t end) {
        for (PlannedExecution& call : calls.subspan(begin, end - begin)) {
            describeCall(call);
        }
    });
}

void CallContext::describeCall(PlannedExecution& call) const {
    const StringId name = call.record.name;
    const Construct& construct = m_tree->construct;
    if (const auto parent = construct.parents.find(name); parent != construct.parents.end()) {
        call.record.scope = m_tree->scopes.at(parent->second);
    }
    if (const auto stack = m_stacks->find(name); stack != m_stacks->end()) {
        call.record.stack = stack->second;
    }
    if (const auto step = construct.microSteps.find(name); step != construct.microSteps.end()) {
        call.attributes.push_back(
            {m_strings.intern(kMicroStepAttribute), m_strings.intern(std::to_string(step->second))});
    }
}

} // namespace dumpscope::msprobe
