#include "core/formats/msprobe/plan_calls.h"

#include "core/base/text.h"
#include "core/formats/msprobe/call_name.h"
#include "core/formats/msprobe/dump_json.h"
#include "core/formats/msprobe/side_files.h"

#include <algorithm>
#include <map>

namespace dumpscope::msprobe {
namespace {

using FilesByName = std::unordered_map<std::string_view, const PlannedFile*>;

/// The module tree and the call stacks beside a dump.json. Both are optional.
class CallContext {
public:
    CallContext(const Folder& folder, StringPool& strings, std::vector<Error>& problems) : m_strings(strings) {
        const auto readIfPresent = [&](std::string_view name, auto read, auto& target) {
            if (const std::string path = folder.pathOf(name); stampOf(path)) {
                if (auto content = read(path)) {
                    target = std::move(*content);
                } else {
                    problems.push_back(content.error());
                }
            }
        };
        readIfPresent(kConstructFile, readConstruct, m_parents);
        readIfPresent(kStackFile, readStacks, m_stacks);
    }

    StringId scopeOf(const std::string& call) {
        const auto parent = m_parents.find(call);
        return parent == m_parents.end() ? StringId() : pathOf(parent->second, 0);
    }

    StringId stackOf(const std::string& call) {
        const auto stack = m_stacks.byCall.find(call);
        return stack == m_stacks.byCall.end() ? StringId() : m_strings.intern(m_stacks.texts[stack->second]);
    }

private:
    /// The depth limit also ends a cycle.
    StringId pathOf(const std::string& module, int depth) {
        constexpr int kMaxDepth = 64;
        if (const auto known = m_paths.find(module); known != m_paths.end()) {
            return known->second;
        }
        const auto parent = m_parents.find(module);
        const bool isRoot = parent == m_parents.end() || parent->second.empty() || depth == kMaxDepth;
        std::string path = isRoot ? module : m_strings[pathOf(parent->second, depth + 1)] + "/" + module;
        if (std::ranges::count(path, '/') > kMaxDepth) {
            path = module;
        }
        const StringId id = m_strings.intern(path);
        m_paths[module] = id;
        return id;
    }

    StringPool& m_strings;
    std::unordered_map<std::string, std::string> m_parents;
    std::unordered_map<std::string, StringId> m_paths;
    Stacks m_stacks;
};

void planListedCalls(const PlannedFile& index, FilesByName& unused, Plan& plan, StringPool& strings,
                     const std::stop_token& stop) {
    Result<DumpJson> dump = readDumpJson(index.path(), stop);
    if (!dump) {
        plan.problems.push_back(dump.error());
        return;
    }
    if (dump->damage) {
        plan.problems.push_back(*dump->damage);
    }
    plan.executions.reserve(plan.executions.size() + dump->operators.size());
    const FilesByName files = unused;
    CallContext context(*index.folder, strings, plan.problems);
    for (OperatorEntry& call : dump->operators) {
        PlannedExecution& execution = plan.executions.emplace_back();
        execution.record = {.name = strings.intern(call.name),
                            .type = strings.intern(call.type),
                            .scope = context.scopeOf(call.name),
                            .stack = context.stackOf(call.name),
                            .framework = dump->framework};
        for (const Attribute& attribute : call.attributes) {
            execution.attributes.push_back({strings.intern(attribute.name), strings.intern(attribute.value)});
        }
        execution.tensors.reserve(call.tensors.size());
        for (const TensorEntry& tensor : plan.listedTensors.emplace_back(std::move(call.tensors))) {
            const auto file = files.find(tensor.dataFile);
            unused.erase(tensor.dataFile);
            execution.tensors.push_back({file == files.end() ? nullptr : file->second, &tensor, &index});
        }
        call = {};
    }
}

/// Tensor files are written at once and the index only now and then, so their times are all that orders these.
void planUnlistedCalls(FilesByName& unused, Plan& plan, StringPool& strings) {
    struct Unlisted {
        std::int64_t written;
        CallFileName name;
        const PlannedFile* file;
    };
    std::vector<Unlisted> tensors;
    std::map<std::string_view, std::int64_t> callTimes;
    std::erase_if(unused, [&](const auto& entry) {
        std::optional<CallFileName> name = parseCallFileName(entry.first);
        if (name) {
            const std::int64_t written = stampOf(entry.second->path()).value_or(FileStamp()).modifiedNs;
            std::int64_t& finished = callTimes[name->call];
            finished = std::max(finished, written);
            tensors.push_back({0, std::move(*name), entry.second});
        }
        return name.has_value();
    });
    for (Unlisted& tensor : tensors) {
        tensor.written = callTimes[tensor.name.call];
    }
    std::ranges::sort(tensors, [](const Unlisted& a, const Unlisted& b) {
        const auto keyOf = [](const Unlisted& t) { return std::tuple(t.written, t.name.call, t.name.io); };
        return keyOf(a) != keyOf(b) ? keyOf(a) < keyOf(b) : naturallyBefore(a.name.argument, b.name.argument);
    });
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        const CallFileName& name = tensors[i].name;
        if (i == 0 || name.call != tensors[i - 1].name.call) {
            plan.executions.push_back({.record = {strings.intern(name.call), strings.intern(callType(name.call))}});
        }
        std::vector<PlannedTensor>& siblings = plan.executions.back().tensors;
        const std::uint32_t slot = siblings.empty() || siblings.back().io() != name.io ? 0 : siblings.back().slot() + 1;
        plan.listedTensors.push_back({{.io = name.io, .slot = slot, .argument = name.argument}});
        siblings.push_back({tensors[i].file, plan.listedTensors.back().data(), tensors[i].file});
    }
}

} // namespace

void addCalls(std::vector<const PlannedFile*>& files, Plan& plan, StringPool& strings, const std::stop_token& stop) {
    const auto isInTensorFolder = [](const PlannedFile* file) {
        return afterLast(file->folder->path, '/') == kTensorFolder;
    };
    const auto isList = [](const PlannedFile* file) { return file->named.kind == FileKind::CallList; };
    FilesByName unused;
    for (const PlannedFile* file : files) {
        if (isInTensorFolder(file) && !isList(file)) {
            unused.emplace(file->name, file);
        }
    }
    for (const PlannedFile* file : files) {
        if (isList(file)) {
            planListedCalls(*file, unused, plan, strings, stop);
        }
    }
    planUnlistedCalls(unused, plan, strings);
    std::erase_if(files, [&](const PlannedFile* file) {
        return isList(file) || (isInTensorFolder(file) && !unused.contains(file->name));
    });
}

} // namespace dumpscope::msprobe
