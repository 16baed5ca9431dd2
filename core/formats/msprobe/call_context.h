#pragma once

#include "core/formats/msprobe/side_files.h"
#include "core/formats/plan.h"

namespace dumpscope::msprobe {

/// The module tree and the call stacks beside a dump.json. Both are optional.
class CallContext {
public:
    explicit CallContext(const PlanContext& context) : m_strings(context.pools.strings), m_cache(context.cache) {}

    void read(std::string_view folder, std::vector<Error>& problems);

    /// For parents that the dump does not record. Add them between `read` and `describe`.
    CallParents& parents();

    /// Sets the scope, the stack and the micro step of named calls.
    void describe(std::span<PlannedExecution> calls);

private:
    struct ModuleTree {
        Construct construct;
        /// By a module's call, that of its calls.
        std::unordered_map<StringId, StringId> scopes;
    };

    void describeCall(PlannedExecution& call) const;

    StringPool& m_strings;
    ReadingCache& m_cache;
    /// Ranks whose files are equal share these.
    std::shared_ptr<const ModuleTree> m_tree = std::make_shared<const ModuleTree>();
    std::shared_ptr<const Stacks> m_stacks = std::make_shared<const Stacks>();
    std::optional<CallParents> m_changedParents;
};

} // namespace dumpscope::msprobe
