#include "core/formats/msprobe/plan_calls.h"

#include "core/base/parallel_algorithms.h"
#include "core/base/system/heap.h"
#include "core/base/text.h"
#include "core/catalog/call_facts.h"
#include "core/formats/damage_log.h"
#include "core/formats/dump_format.h"
#include "core/formats/msprobe/call_context.h"
#include "core/formats/msprobe/call_name.h"
#include "core/formats/msprobe/call_order.h"
#include "core/formats/msprobe/captured_graph.h"
#include "core/formats/msprobe/dump_json.h"
#include "core/formats/msprobe/dump_limits.h"
#include "core/formats/msprobe/layouts.h"
#include "core/formats/msprobe/msprobe_format.h"

#include <algorithm>
#include <map>

namespace dumpscope::msprobe {
namespace {

using FilesByName = std::unordered_map<std::string_view, const PlannedFile*>;
using Calls = std::vector<PlannedExecution>;

/// What lies in the folder of one process in one step or stage.
struct DumpFiles {
    /// The folder above the tensor files.
    std::string_view folder;
    std::vector<const PlannedFile*> lists;
    FilesByName tensors;
    /// The tensor files that no call has taken.
    FilesByName unused;
};

bool isCallList(const PlannedFile& file) {
    return file.named.kind == FileKind::CallList && file.named.format == &format();
}

/// A NumPy array of texts, whose type is "<U8" or "|S8", has no numbers to check.
bool holdsStrings(const TensorForm& form) {
    const std::string& type = form.spec().typeName;
    return type.starts_with("<u") || type.starts_with("|s");
}

struct UnlistedTensor {
    Direction io;
    std::string argument;
    const PlannedFile* file;
};

using UnlistedCalls = std::map<std::string, std::vector<UnlistedTensor>, std::less<>>;

/// Takes the files that are named after a call out of `unused`.
UnlistedCalls takeUnlisted(FilesByName& unused) {
    UnlistedCalls calls;
    std::map<std::string_view, std::map<std::uint64_t, std::vector<UnlistedTensor>>> captured;
    std::erase_if(unused, [&](const auto& entry) {
        if (std::optional<CallFileName> name = parseCallFileName(entry.first)) {
            calls[std::string(name->call)].push_back({name->io, std::move(name->argument), entry.second});
            return true;
        }
        if (std::optional<CapturedFileName> name = parseCapturedFileName(entry.first)) {
            captured[name->callee][name->count].push_back({name->io, std::move(name->argument), entry.second});
            return true;
        }
        return false;
    });
    // The files of a captured graph count on across steps, whereas a dump.json starts again in each.
    for (auto& [callee, byCount] : captured) {
        for (auto& [count, tensors] : byCount) {
            std::ranges::move(tensors, std::back_inserter(calls[forwardKey(callee, count - byCount.begin()->first)]));
        }
    }
    return calls;
}

class DumpPlanner {
public:
    DumpPlanner(std::string_view folder, DumpFiles& files, Plan& plan, const PlanContext& context)
        : m_folder(folder), m_files(files), m_plan(plan), m_pools(context.pools), m_strings(m_pools.strings),
          m_stop(context.stop), m_context(context), m_first(plan.executions.size()) {}

    void plan() {
        m_files.unused = m_files.tensors;
        std::vector<Result<DumpJson>> dumps;
        parallelInvoke(
            [&] {
                for (const PlannedFile* list : m_files.lists) {
                    dumps.push_back(readDumpJson(list->path(), m_pools, m_stop));
                }
            },
            [&] { m_context.read(m_folder, m_plan.problems); });
        for (std::size_t i = 0; i < dumps.size(); ++i) {
            addListed(*m_files.lists[i], std::move(dumps[i]));
        }
        addUnlisted();
        reportErrorLog();
        const std::span<PlannedExecution> calls = std::span(m_plan.executions).subspan(m_first);
        m_context.describe(calls);
        if (const std::optional<Stage> stage = stageOf(m_folder)) {
            for (PlannedExecution& call : calls) {
                call.attributes.push_back({m_strings.intern(kStageAttribute), m_strings.intern(stage->name)});
            }
        }
    }

private:
    void addListed(const PlannedFile& list, Result<DumpJson> dump) {
        if (!dump) {
            m_plan.problems.push_back(dump.error());
            return;
        }
        if (dump->damage) {
            m_plan.problems.push_back(*dump->damage);
        }
        if (dump->isOfCapturedGraph) {
            readNullsAsNonFinite(dump->operators, m_pools);
        }
        const bool wasSorted = hasLostItsOrder(*dump);
        if (dump->isOfCapturedGraph && !wasSorted) {
            putModulesLast(dump->operators, m_context.parents(), m_pools);
        }
        std::ranges::move(limitsOf(*dump, m_strings), std::back_inserter(m_plan.limits));
        const std::vector<CallTrace> traces = wasSorted ? tracesOf(dump->operators) : std::vector<CallTrace>();
        const std::size_t first = m_plan.executions.size();
        reserveAtOnce(m_plan.executions, first + dump->operators.size());
        for (ListedCall& call : dump->operators) {
            addListedCall(std::move(call), dump->framework, list);
        }
        reportMissing(list);
        if (wasSorted) {
            reorder(first, traces, list.path());
        }
    }

    void addListedCall(ListedCall call, Framework framework, const PlannedFile& list) {
        PlannedExecution& execution = m_plan.executions.emplace_back();
        execution.record = {.name = call.name, .type = call.type, .framework = framework};
        execution.attributes = std::move(call.attributes);
        for (const AttributeRecord& attribute : execution.attributes) {
            if (m_strings[attribute.name] == kOverflowFlag) {
                const std::string& flag = m_strings[attribute.value];
                execution.record.overflowed = flag != "0" && flag != "false";
            }
        }
        const bool namesFiles =
            std::ranges::any_of(call.tensors, [](const ListedTensor& tensor) { return tensor.dataFile != StringId(); });
        if (!namesFiles && m_files.tensors.empty()) {
            std::erase_if(call.tensors, [this](const ListedTensor& t) { return holdsStrings(m_pools.forms[t.form]); });
            execution.listed = std::move(call.tensors);
            execution.listedIn = &list;
            return;
        }
        std::vector<TensorEntry>& entries = m_plan.listedTensors.emplace_back();
        entries.reserve(call.tensors.size());
        execution.tensors.reserve(call.tensors.size());
        for (const ListedTensor& listed : call.tensors) {
            TensorEntry& tensor = entries.emplace_back(listed.entry(m_pools));
            const PlannedFile* file = takeFileOf(tensor);
            if (!holdsStrings(m_pools.forms[listed.form])) {
                execution.tensors.push_back({file, &tensor, &list});
            }
        }
    }

    const PlannedFile* takeFileOf(TensorEntry& tensor) {
        if (tensor.dataFile.empty()) {
            return nullptr;
        }
        const auto file = m_files.tensors.find(tensor.dataFile);
        if (file == m_files.tensors.end()) {
            // msprobe names a file also for tensors that it can neither measure nor save.
            if (tensor.recorded) {
                m_missing.push_back(tensor.dataFile);
            }
            return nullptr;
        }
        m_files.unused.erase(tensor.dataFile);
        // The statistics of a quantised tensor are of the numbers that its integers stand for.
        if (tensor.array.spec.typeName.starts_with('q')) {
            tensor.recorded.reset();
            tensor.content = Content::NotDumped;
        }
        return file->second;
    }

    void reportMissing(const PlannedFile& list) {
        if (m_missing.empty()) {
            return;
        }
        m_plan.problems.push_back(
            {.file = list.path(),
             .message = Message::plural("{0} tensor file that it lists is missing from dump_tensor_data: {1}",
                                        "{0} tensor files that it lists are missing from dump_tensor_data, first {1}",
                                        m_missing.size(), excerpt(m_missing.front())),
             .kind = ProblemKind::Missing});
        m_missing.clear();
    }

    void reportErrorLog() {
        const std::string path = joinPath(m_folder, kErrorLogFile);
        if (stampOf(path).value_or(FileStamp()).size > 0) {
            m_plan.problems.push_back({.file = path,
                                       .message = Message("msprobe failed to record some calls; this file says why"),
                                       .kind = ProblemKind::Missing});
        }
    }

    std::vector<CallTrace> tracesOf(std::span<const ListedCall> calls) const {
        std::vector<CallTrace> traces(calls.size());
        for (std::size_t i = 0; i < calls.size(); ++i) {
            traces[i].id = calls[i].name;
            traces[i].name = m_strings[calls[i].name];
            for (const ListedTensor& tensor : calls[i].tensors) {
                traces[i].marksOf(tensor.io).push_back(markOfStatistics(tensor.statistics, m_pools.forms[tensor.form]));
            }
        }
        return traces;
    }

    /// The order of the keys is the only record of the order of execution, and JSON tools may sort them.
    bool hasLostItsOrder(const DumpJson& dump) const {
        const auto nameOf = [this](const ListedCall& call) -> const std::string& { return m_strings[call.name]; };
        if (dump.operators.size() < 2 || !std::ranges::is_sorted(dump.operators, {}, nameOf)) {
            return false;
        }
        return dump.hasDataBeforeTask || seemsRearranged(tracesOf(dump.operators));
    }

    /// Tensor files are written at once, and dump.json only now and then. So these calls follow all that it has whole.
    void addUnlisted() {
        UnlistedCalls unlisted = takeUnlisted(m_files.unused);
        if (unlisted.empty()) {
            return;
        }
        const auto isWhole = [&](const PlannedExecution& call) {
            const auto isOutput = [](const PlannedTensor& tensor) { return tensor.io() == Direction::Output; };
            return std::ranges::any_of(call.tensors, isOutput) || !unlisted.contains(m_strings[call.record.name]);
        };
        Calls& calls = m_plan.executions;
        const std::size_t unfinished = std::ranges::stable_partition(std::span(calls).subspan(m_first), isWhole).size();
        const std::size_t first = calls.size() - unfinished;
        for (PlannedExecution& call : std::span(calls).subspan(m_first)) {
            if (const auto tensors = unlisted.extract(m_strings[call.record.name])) {
                addTensors(call, tensors.mapped());
            }
        }
        for (auto& [key, tensors] : unlisted) {
            calls.push_back({.record = {.name = m_strings.intern(key), .type = m_strings.intern(callType(key))}});
            addTensors(calls.back(), tensors);
        }
        reorder(first, readTraces(std::span(calls).subspan(first)), std::string(m_folder));
    }

    void addTensors(PlannedExecution& call, std::vector<UnlistedTensor>& tensors) {
        std::ranges::sort(tensors, naturallyBefore, &UnlistedTensor::argument);
        std::map<Direction, std::uint32_t> slots;
        for (const PlannedTensor& listed : call.tensors) {
            ++slots[listed.io()];
        }
        std::vector<TensorEntry>& entries = m_plan.listedTensors.emplace_back();
        entries.reserve(tensors.size());
        for (UnlistedTensor& tensor : tensors) {
            entries.push_back({.io = tensor.io, .slot = slots[tensor.io]++, .argument = std::move(tensor.argument)});
            call.tensors.push_back({tensor.file, &entries.back(), tensor.file});
        }
        std::ranges::stable_partition(call.tensors, [](const PlannedTensor& t) { return t.io() == Direction::Input; });
    }

    std::vector<CallTrace> readTraces(std::span<const PlannedExecution> calls) const {
        std::vector<CallTrace> traces(calls.size());
        parallelFor(calls.size(), [&](std::size_t i) {
            traces[i].id = calls[i].record.name;
            traces[i].name = m_strings[calls[i].record.name];
            for (const PlannedTensor& tensor : calls[i].tensors) {
                if (tensor.file != nullptr && !m_stop.stop_requested()) {
                    traces[i].marksOf(tensor.io()).push_back(markOfFile(*tensor.file));
                }
            }
        });
        return traces;
    }

    /// Orders the plan's executions from `first` on, which `traces` describes.
    void reorder(std::size_t first, std::span<const CallTrace> traces, const std::string& source) {
        addParentsByPath(traces, m_context.parents());
        const CallOrder order = orderByDataFlow(traces, m_context.parents(), readCallSequences(m_folder));
        const std::span<PlannedExecution> planned = std::span(m_plan.executions).subspan(first);
        Calls calls(std::make_move_iterator(planned.begin()), std::make_move_iterator(planned.end()));
        for (std::size_t at = 0; at < planned.size(); ++at) {
            planned[at] = std::move(calls[order.calls[at]]);
            planned[at].record.hasUnknownOrder = !order.isCertain[order.calls[at]];
        }
        if (std::ranges::count(order.isCertain, false) > 0) {
            m_plan.limits.push_back(
                Message("the order of some calls is not recorded, and is inferred from the data flow"));
        }
        if (order.possibleOrigins > 1) {
            m_plan.problems.push_back(
                {.file = source,
                 .message = Message::plural(
                     "{} call may be the first to have NaN or Inf; the order is not recorded, and the data flow does "
                     "not decide it",
                     "{} calls may be the first to have NaN or Inf; their order is not recorded, and the data flow "
                     "does not decide it",
                     order.possibleOrigins),
                 .kind = ProblemKind::Unordered});
        }
    }

    std::string_view m_folder;
    DumpFiles& m_files;
    Plan& m_plan;
    Pools& m_pools;
    StringPool& m_strings;
    const std::stop_token& m_stop;
    CallContext m_context;
    /// Where its calls start among the plan's.
    std::size_t m_first;
    std::vector<std::string_view> m_missing;
};

} // namespace

void addCalls(std::vector<const PlannedFile*>& files, Plan& plan, const PlanContext& context) {
    std::map<std::pair<std::optional<Stage>, std::string_view>, DumpFiles> dumps;
    std::unordered_map<const Folder*, DumpFiles*> tensorFolders;
    const auto dumpIn = [&](std::string_view folder) { return &dumps[{stageOf(folder), folder}]; };
    const Folder* previous = nullptr;
    DumpFiles* owner = nullptr;
    for (const PlannedFile* file : files) {
        if (const Folder* folder = file->folder; std::exchange(previous, folder) != folder) {
            owner = isTensorFolder(folder->layoutPath()) ? dumpIn(listFolderOf(folder->layoutPath())) : nullptr;
            if (owner != nullptr) {
                owner->folder = listFolderOf(folder->path);
                tensorFolders.emplace(folder, owner);
            }
        }
        if (isCallList(*file)) {
            dumpIn(file->folder->layoutPath())->lists.push_back(file);
        } else if (owner != nullptr) {
            owner->tensors.emplace(file->name, file);
        }
    }
    if (dumps.empty()) {
        return;
    }
    for (auto& [key, dump] : dumps) {
        const std::string_view folder = dump.lists.empty() ? dump.folder : dump.lists.front()->folder->path;
        DumpPlanner(folder, dump, plan, context).plan();
    }
    std::erase_if(files, [&](const PlannedFile* file) {
        const auto dump = tensorFolders.find(file->folder);
        return isCallList(*file) || (dump != tensorFolders.end() && !dump->second->unused.contains(file->name));
    });
}

void addMicroSteps(std::vector<const PlannedFile*>& files, Plan& plan, StringPool& strings) {
    std::vector<std::pair<std::int64_t, const PlannedFile*>> arrays;
    std::erase_if(files, [&](const PlannedFile* file) {
        const bool isArray = file->named.hasPlainName && file->named.encoding == FileEncoding::Npy;
        const std::optional<std::int64_t> microStep = isArray ? microStepOf(file->folder->layoutPath()) : std::nullopt;
        if (microStep) {
            arrays.emplace_back(*microStep, file);
        }
        return microStep.has_value();
    });
    std::ranges::stable_sort(arrays, [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : naturallyBefore(a.second->name, b.second->name);
    });
    for (const auto& [microStep, file] : arrays) {
        PlannedExecution& saved = plan.executions.emplace_back();
        saved.format = file->named.format;
        saved.format->nameOperator(file->named, saved.record, strings);
        saved.tensors.push_back({file});
        saved.attributes.push_back({strings.intern(kMicroStepAttribute), strings.intern(std::to_string(microStep))});
    }
}

} // namespace dumpscope::msprobe
