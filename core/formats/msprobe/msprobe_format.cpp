#include "core/formats/msprobe/msprobe_format.h"

#include "core/base/pool.h"
#include "core/base/system/thread_storage.h"
#include "core/formats/msprobe/call_name.h"
#include "core/formats/msprobe/layouts.h"
#include "core/formats/msprobe/plan_calls.h"
#include "core/formats/msprobe/side_files.h"
#include "core/ops/names.h"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <unordered_map>

namespace dumpscope::msprobe {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// Older dumps do not name their framework, and the two share some prefixes.
Framework frameworkOf(std::span<Execution* const> calls, const StringPool& strings) {
    for (const Execution* call : calls) {
        if (call->framework != Framework::Unknown) {
            return call->framework;
        }
        const std::string_view name = strings[call->name];
        if (isOneOf(name.substr(0, name.find('.')),
                    {"Cell", "Primitive", "Jit", "Mint", "MintFunctional", "MintDistributed"})) {
            return Framework::MindSpore;
        }
    }
    return Framework::PyTorch;
}

/// The innermost module among the calls that `scope` lists.
std::string_view moduleOfScope(std::string_view scope) {
    for (std::string_view rest = scope; !rest.empty();) {
        const std::string_view inner = afterLast(rest, '/');
        if (const std::optional<CallName> call = CallName::parse(inner); call && call->kind == CallKind::Module) {
            return modulePathOf(*call);
        }
        rest.remove_suffix(std::min(rest.size(), inner.size() + 1));
    }
    return {};
}

void locateByNames(std::span<Execution* const> executions, Framework framework, StringPool& strings) {
    StringId lastScope;
    StringId moduleOfLastScope;
    for (Execution* execution : executions) {
        execution->framework = framework;
        const std::string_view name = strings[execution->name];
        const std::optional<CallName> call = CallName::parse(name);
        if (!call) {
            execution->kind = name.ends_with(".debug") ? CallKind::Saved : CallKind::Api;
            continue;
        }
        const std::string_view scope = strings[execution->scope];
        execution->kind = call->kind;
        if (call->kind == CallKind::Api && std::exchange(lastScope, execution->scope) != execution->scope) {
            moduleOfLastScope = strings.intern(moduleOfScope(scope));
        }
        execution->module = call->kind == CallKind::Api ? moduleOfLastScope : strings.intern(modulePathOf(*call));
        if (call->isBackward()) {
            execution->pass = Pass::Backward;
        } else if (isOneOf(scope.substr(0, scope.find('/')), {"optimizer", "clip_grad"})) {
            execution->pass = Pass::Update;
        }
    }
}

/// The parent that construct.json gives a backward call is the module whose hook ran last, which may be another.
void takeModulesOfForwardCalls(std::span<Execution* const> calls, const StringPool& strings) {
    // Names repeat where a step has several stages, so the latest forward call counts.
    std::pmr::monotonic_buffer_resource nodes;
    std::pmr::unordered_map<std::string_view, StringId> modules(calls.size(), &nodes);
    for (Execution* call : calls) {
        if (call->kind != CallKind::Api) {
            continue;
        }
        if (call->pass == Pass::Forward && call->module != StringId()) {
            modules.insert_or_assign(strings[call->name], call->module);
        } else if (call->pass == Pass::Backward && !modules.empty()) {
            const auto forward = modules.find(forwardNameOf(strings[call->name]));
            call->module = forward != modules.end() ? forward->second : StringId();
        }
    }
}

const Meaning* meaningOfCall(const CallName& call, Framework framework) {
    if (call.prefix == "Primitive") {
        return &meaningOfKernel(afterLast(call.function, '.'), Framework::MindSpore);
    }
    std::string qualified = inPyTorchTerms(std::string(call.prefix) + '.');
    if (call.prefix.starts_with("Mint")) {
        framework = Framework::PyTorch;
    } else if (call.prefix == "Cell") {
        qualified = "Cell.";
    }
    const bool hasOrdinaryOperators =
        isOneOf(qualified, {"Tensor.", "Torch.", "Functional.", "VF.", "Aten.", "NPU.", "MindSpeed."});
    std::string_view function = call.function;
    if (call.prefix == "NPU" && function.starts_with("atb.")) {
        function = afterLast(function, '.');
    }
    // The dispatcher's operators may have an overload after their name.
    if (call.prefix == "Aten" || call.prefix == "NPU") {
        function = function.substr(0, function.find('.'));
    }
    if (const Meaning* meaning = findMeaning(framework, qualified.append(function))) {
        return meaning;
    }
    return hasOrdinaryOperators ? findMeaning(framework, function) : nullptr;
}

class MsprobeFormat final : public DumpFormat {
public:
    std::string_view name() const override { return "msprobe"; }
    Message description() const override { return Message("msprobe's dump.json"); }

    std::optional<DumpFile> recognise(std::string_view fileName) const override {
        const bool isIndex = equalsIgnoringCase(fileName, "dump.json") || equalsIgnoringCase(fileName, "debug.json");
        return isIndex ? recogniseChosen(fileName, {}) : std::nullopt;
    }

    std::optional<DumpFile> recogniseChosen(std::string_view fileName, Bytes /*head*/) const override {
        if (!stemOf(fileName, ".json")) {
            return std::nullopt;
        }
        return DumpFile{.format = this, .kind = FileKind::CallList};
    }

    std::string folderBeside(const std::string& chosenPath) const override {
        return stemOf(chosenPath, ".json") ? joinPath(chosenPath.substr(0, chosenPath.rfind('/')), kTensorFolder) : "";
    }

    bool place(FolderPath& placement, const DumpFile& sample) const override { return placeFolder(placement, sample); }

    std::vector<std::string> sideFiles(const PlacedFolder& placed) const override {
        return {placed.folder.pathOf(kConstructFile), placed.folder.pathOf(kStackFile),
                placed.folder.pathOf(kErrorLogFile)};
    }

    void planCalls(std::vector<const PlannedFile*>& files, Plan& plan, const PlanContext& context) const override {
        const std::size_t first = plan.executions.size();
        StringPool& strings = context.pools.strings;
        addCalls(files, plan, context);
        std::vector<Execution*> calls;
        for (PlannedExecution& call : std::span(plan.executions).subspan(first)) {
            calls.push_back(&call.record);
        }
        locateExecutions(*this, calls, strings);
        addMicroSteps(files, plan, strings);
    }

    void locate(std::span<Execution* const> executions, StringPool& strings) const override {
        const Framework framework = frameworkOf(executions, strings);
        constexpr std::size_t kCallsPerTask = 8192;
        parallelForRanges(executions.size(), kCallsPerTask, [&](std::size_t begin, std::size_t end) {
            locateByNames(executions.subspan(begin, end - begin), framework, strings);
        });
        takeModulesOfForwardCalls(executions, strings);
    }

    const Meaning& meaningOf(const Execution& execution, const StringPool& strings) const override {
        const std::optional<CallName> call = CallName::parse(strings[execution.name]);
        if (!call || call->kind == CallKind::ParameterGradients) {
            return unknownMeaning();
        }
        // A step calls few functions, and each of them often.
        thread_local auto& known = newForThread<std::unordered_map<std::uint64_t, const Meaning*>>();
        const Hash key =
            Hash().add(call->prefix).add(call->function).add(static_cast<std::uint64_t>(execution.framework));
        const auto [meaning, isNew] = known.try_emplace(key.value());
        if (isNew) {
            meaning->second = meaningOfCall(*call, execution.framework);
        }
        return meaning->second != nullptr ? *meaning->second : unknownMeaning();
    }

    bool wrote(std::string_view operatorName, std::string_view fileName) const override {
        return CallName::parse(operatorName) || operatorName.ends_with(".debug") || recognise(fileName);
    }
};

} // namespace

const DumpFormat& format() {
    static const MsprobeFormat kFormat;
    return kFormat;
}

} // namespace dumpscope::msprobe
