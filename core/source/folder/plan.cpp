#include "core/source/folder/plan.h"

#include "core/base/parallel_algorithms.h"
#include "core/base/system/heap.h"
#include "core/formats/name_mapping.h"
#include "core/ops/names.h"
#include "core/source/folder/converted_copies.h"
#include "core/source/folder/execution_order.h"
#include "core/source/folder/split_calls.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kNamesPerTask = 4096;
constexpr std::size_t kLookAhead = 8;

/// What a member is to its execution.
enum class Share : std::uint8_t {
    OneTensor,
    WholeExecution,
    /// Its file has one side of an execution, or the replays of a captured stream. An exception dump has neither.
    PartOfCall,
    /// Only its content tells how many there are.
    Arrays,
};

/// A container, a tensor file or a row of statistics, with the operator that it belongs to.
struct Member {
    Execution op;
    std::uint32_t position = ExecutionOrder::kNotListed;
    Share share = Share::OneTensor;
    LaunchKind kind = LaunchKind::Operator;
    bool isContainer = false;
    /// Without a time or a list, the number in a kernel's name is the best sign of the order.
    std::uint64_t kernel = UINT64_MAX;
    /// Of a part of a call.
    std::uint64_t callKey = 0;
    PlannedTensor tensor;

    bool isWholeExecution() const { return share == Share::WholeExecution || share == Share::PartOfCall; }
    const DumpFormat* format() const {
        return tensor.file != nullptr ? tensor.file->named.format : tensor.listedIn->named.format;
    }
};

Share shareOf(const DumpFile& file, const Execution& op) {
    if (!file.holdsWholeExecution()) {
        return file.mayHoldSeveralArrays() ? Share::Arrays : Share::OneTensor;
    }
    const bool isSplit = file.parts.op.kind != LaunchKind::Operator || file.parts.op.isCaptured;
    return isSplit && !op.isException ? Share::PartOfCall : Share::WholeExecution;
}

/// What gives a member its place in the order. It is all here, as sorting would miss the cache at every pointer.
struct Turn {
    Turn() = default;
    explicit Turn(const Member& of)
        : time(of.op.time), position(of.position), task(of.op.task), kernel(of.kernel), member(&of),
          file(of.tensor.file), fileName(file != nullptr ? file->name : std::string_view()) {
        // Files without a time are mostly ordered by their names.
        if (time == 0) {
            namePrefix = naturalPrefixOf(fileName);
        }
    }

    std::uint64_t time = 0;
    std::uint32_t position = 0;
    std::optional<std::uint32_t> task;
    std::uint64_t kernel = 0;
    const Member* member = nullptr;
    /// Null for a row of statistics.
    const PlannedFile* file = nullptr;
    std::string_view fileName;
    std::pair<std::uint64_t, std::uint64_t> namePrefix;
};

/// Among equal times, files go by what else is known. Rows follow them, and keep their order.
constexpr auto comesBefore = [](const Turn& a, const Turn& b) {
    if (a.time != b.time) {
        return a.time < b.time;
    }
    const bool isRowA = a.file == nullptr;
    const bool isRowB = b.file == nullptr;
    if (isRowA || isRowB) {
        return isRowA == isRowB ? a.member < b.member : isRowB;
    }
    const auto keyOf = [](const Turn& turn) {
        return std::tie(turn.position, turn.task, turn.kernel, turn.namePrefix);
    };
    if (keyOf(a) != keyOf(b)) {
        return keyOf(a) < keyOf(b);
    }
    // Two folders of one place may have files of the same name. Then the earlier member comes first.
    return a.member < b.member ? !naturallyBefore(b.fileName, a.fileName) : naturallyBefore(a.fileName, b.fileName);
};

std::uint64_t hashOf(std::optional<std::uint32_t> number) {
    return number ? *number : UINT64_MAX;
}

std::uint64_t operatorKey(const Execution& op) {
    return Hash().add(op.name.index()).add(hashOf(op.graph)).value();
}

std::uint64_t tensorKey(const Member& member) {
    return Hash()
        .add(operatorKey(member.op))
        .add(static_cast<std::uint64_t>(member.tensor.io()))
        .add(member.tensor.slot())
        .value();
}

/// "model-00001-of-00004". The shards of a checkpoint share no key.
bool isShard(std::string_view stem) {
    return isDigits(takeLast(stem, '-')) && takeLast(stem, '-') == "of" && isDigits(takeLast(stem, '-'));
}

/// Tensors that were converted from the files of an API repeat those of its kernels.
void dropConvertedApiTensors(std::vector<Member>& members) {
    const auto isConvertedApiTensor = [](const Member& member) {
        return member.kind == LaunchKind::ApiCall && !member.isWholeExecution();
    };
    if (std::ranges::none_of(members, isConvertedApiTensor)) {
        return;
    }
    const auto sideOf = [](const Member& member) {
        return Hash().add(callKey(*member.tensor.file)).add(static_cast<std::uint64_t>(member.tensor.io())).value();
    };
    std::unordered_set<std::uint64_t> sidesOfKernels;
    for (const Member& member : members) {
        if (member.kind == LaunchKind::KernelOfCall && !member.isWholeExecution()) {
            sidesOfKernels.insert(sideOf(member));
        }
    }
    std::erase_if(members, [&](const Member& member) {
        return isConvertedApiTensor(member) && sidesOfKernels.contains(sideOf(member));
    });
}

class Planner {
public:
    explicit Planner(const PlanContext& context) : m_context(context), m_strings(context.pools.strings) {}

    Plan plan(const Unit& unit) {
        std::vector<const PlannedFile*> files;
        for (const PlacedFolder& folder : unit.folders) {
            for (const PlannedFile& file : recogniseAll(folder.folder)) {
                if (file.named.kind != FileKind::Other) {
                    files.push_back(&file);
                    m_hasSlices |= file.named.parts.op.thread.has_value();
                }
            }
        }
        for (const DumpFormat* format : dumpFormats()) {
            format->planCalls(files, m_plan, m_context);
        }
        // The files that are left are still in the order of their folders.
        auto first = files.begin();
        for (const PlacedFolder& folder : unit.folders) {
            const auto end = std::find_if(first, files.end(),
                                          [&](const PlannedFile* file) { return file->folder != &folder.folder; });
            addMembers(folder, {first, end});
            first = end;
        }
        groupMembers();
        planReplays(m_plan.executions, m_context.stop);
        numberOccurrences();
        addLimits(unit);
        return std::move(m_plan);
    }

private:
    void addLimits(const Unit& unit) {
        std::unordered_set<std::string_view> rankFolders;
        for (const PlacedFolder& folder : unit.folders) {
            if (folder.rankFolder.empty() || !rankFolders.insert(folder.rankFolder).second) {
                continue;
            }
            for (const DumpFormat* format : dumpFormats()) {
                std::ranges::move(format->findLimits(folder), std::back_inserter(m_plan.limits));
            }
        }
    }

    const std::vector<PlannedFile>& recogniseAll(const Folder& folder) {
        const std::vector<std::string>& names = folder.names;
        std::vector<PlannedFile>& files = m_plan.files.emplace_back();
        resizeAtOnce(files, names.size());
        parallelForRanges(names.size(), kNamesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                files[i] = {&folder, names[i], recogniseFile(names[i])};
            }
        });
        applyMapping(folder, files);
        if (folder.filesWereChosen) {
            for (PlannedFile& file : files) {
                if (file.named.kind == FileKind::Other) {
                    file.named = recogniseChosenFile(file.path(), file.name);
                }
            }
        }
        return files;
    }

    /// A name that is too long for the file system is replaced by digits.
    void applyMapping(const Folder& folder, std::vector<PlannedFile>& files) {
        const std::string path = folder.pathOf(kMappingFile);
        const bool mayBeThere = folder.filesWereChosen || std::ranges::count(folder.names, kMappingFile) > 0;
        if (!mayBeThere || !stampOf(path)) {
            return;
        }
        auto mapping = readNameMapping(path);
        if (!mapping) {
            m_plan.problems.push_back(mapping.error());
            return;
        }
        for (PlannedFile& file : files) {
            if (const auto real = mapping->find(std::string(file.name)); real != mapping->end()) {
                file.named = recogniseFile(m_plan.mappedNames.emplace_back(afterLast(real->second, '/')));
                mapping->erase(real);
            } else if (file.named.kind == FileKind::Other && isDigits(file.name)) {
                m_plan.problems.push_back({file.path(), Message("its real name is not in mapping.csv")});
            }
        }
        for (const std::string& copy : folder.mappedCopies) {
            mapping->erase(copy);
        }
        // MindSpore 1.8 writes the row, and then fails to write the tensor.
        for (const auto& [name, real] : *mapping) {
            if (!folder.filesWereChosen && name.find('/') == std::string::npos) {
                files.push_back({&folder, m_plan.mappedNames.emplace_back(name),
                                 recogniseFile(m_plan.mappedNames.emplace_back(afterLast(real, '/')))});
            }
        }
    }

    Member memberOf(const PlannedFile& file, const PlacedFolder& folder, const ExecutionOrder& order) const {
        const LaunchName& name = file.named.parts.op;
        Execution op{.graph = folder.graph,
                     .task = name.task,
                     .stream = name.stream,
                     .isException =
                         name.isException || (folder.holdsExceptions && file.named.kind == FileKind::Container),
                     .time = name.time};
        if (!file.named.namesEachArray()) {
            file.named.format->nameOperator(file.named, op, m_strings);
        }
        const Share share = shareOf(file.named, op);
        Member member = listedIn(order, {.op = op,
                                         .share = share,
                                         .kind = name.kind,
                                         .isContainer = file.named.kind == FileKind::Container,
                                         .callKey = share == Share::PartOfCall ? callKey(file) : 0,
                                         .tensor = {&file}});
        if (file.named.namesEachArray()) {
            member.kernel = kernelNumber(name.name).value_or(UINT64_MAX);
        }
        return member;
    }

    Member listedIn(const ExecutionOrder& order, Member member) const {
        const ExecutionOrder::Entry entry = order.find(member.op.name);
        member.op.name = entry.name;
        member.position = entry.position;
        member.kernel = kernelNumber(m_strings[entry.name]).value_or(UINT64_MAX);
        return member;
    }

    void addMembers(const PlacedFolder& folder, std::vector<const PlannedFile*> files) {
        if (files.empty()) {
            return;
        }
        const ExecutionOrder order(folder, m_strings, m_plan.problems);
        std::vector<const PlannedFile*> tables;
        std::erase_if(files, [&](const PlannedFile* file) {
            const FileKind kind = file->named.kind;
            if (kind == FileKind::StepStatistics) {
                tables.push_back(file);
            } else if (kind == FileKind::Overflow) {
                m_plan.overflows.push_back({file, folder.graph});
            }
            return kind == FileKind::StepStatistics || kind == FileKind::Overflow;
        });
        std::vector<Member> members;
        resizeAtOnce(members, files.size());
        parallelForRanges(files.size(), kNamesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                members[i] = memberOf(*files[i], folder, order);
            }
        });
        dropCopies(members);
        dropConvertedApiTensors(members);
        for (const PlannedFile* table : tables) {
            addRows(*table, folder, order, members);
        }
        if (m_members.empty()) {
            m_members = std::move(members);
        } else {
            m_members.insert(m_members.end(), members.begin(), members.end());
        }
    }

    /// What was converted from a container, or recorded about it, says nothing new beside the whole container.
    static void dropCopies(std::vector<Member>& members) {
        if (std::ranges::adjacent_find(members, std::not_equal_to(), &Member::isContainer) == members.end()) {
            return;
        }
        std::unordered_map<std::uint64_t, const PlannedFile*> containers;
        for (const Member& member : members) {
            if (member.isContainer) {
                containers.emplace(launchOf(member.tensor.file->named.parts.op), member.tensor.file);
            }
        }
        std::erase_if(members, [&](const Member& member) {
            const auto container = containers.find(launchOf(member.tensor.file->named.parts.op));
            return !member.isContainer && container != containers.end() &&
                   isWholeContainer(container->second->path(), *container->second->named.format);
        });
    }

    void addRows(const PlannedFile& file, const PlacedFolder& folder, const ExecutionOrder& order,
                 std::vector<Member>& members) {
        Result<StatisticsTable> table = readStatisticsCsv(file.path());
        if (!table) {
            m_plan.problems.push_back(table.error());
            return;
        }
        if (table->damage) {
            m_plan.problems.push_back(*table->damage);
        }
        // A full dump has both a row and a file for each tensor.
        std::unordered_set<std::uint64_t> withValues;
        const auto spelledAlike = [this](Member member) {
            member.op.name = m_strings.intern(fileSpelling(m_strings[member.op.name]));
            return member;
        };
        for (const Member& member : members) {
            withValues.insert(member.isWholeExecution() ? operatorKey(spelledAlike(member).op)
                                                        : tensorKey(spelledAlike(member)));
        }
        for (const StatisticsRow& row : m_plan.rows.emplace_back(std::move(table->rows))) {
            const Execution op{.name = m_strings.intern(row.opName.empty() ? file.name : row.opName),
                               .type = m_strings.intern(row.opType),
                               .graph = folder.graph,
                               .task = row.task,
                               .stream = row.stream,
                               .time = row.time};
            const Member member = listedIn(order, {.op = op, .tensor = {nullptr, &row.tensor, &file}});
            if (withValues.empty() || !(withValues.contains(tensorKey(spelledAlike(member))) ||
                                        withValues.contains(operatorKey(spelledAlike(member).op)))) {
                members.push_back(member);
            }
        }
    }

    void groupMembers() {
        std::vector<Turn> turns(m_members.size());
        parallelForRanges(turns.size(), kNamesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                turns[i] = Turn(m_members[i]);
            }
        });
        parallelSort(std::span(turns), comesBefore);
        std::map<Share, std::size_t> counts;
        for (const Member& member : m_members) {
            ++counts[member.share];
        }
        reserveAtOnce(m_plan.executions, m_plan.executions.size() + m_members.size());
        const std::size_t expected = m_members.size() - (counts[Share::OneTensor] + counts[Share::PartOfCall]) / 2;
        prefault(m_plan.executions.data(), expected * sizeof(PlannedExecution));
        std::pmr::monotonic_buffer_resource nodes;
        std::pmr::unordered_map<std::uint64_t, std::size_t> latest(&nodes);
        latest.reserve(counts[Share::OneTensor]);
        CallGrouper calls(m_plan.executions, counts[Share::PartOfCall]);
        const bool prefixesArrays = counts[Share::Arrays] > 1;
        for (std::size_t at = 0; at < turns.size(); ++at) {
            if (at + kLookAhead < turns.size()) {
                prefetch(turns[at + kLookAhead].member);
                prefetch(turns[at + kLookAhead].file);
                prefetch(turns[at + kLookAhead].fileName.data());
            }
            const Member* member = turns[at].member;
            if (member->share == Share::PartOfCall) {
                calls.add(*member->tensor.file, member->op, member->callKey);
                continue;
            }
            if (member->share != Share::OneTensor) {
                m_plan.executions.push_back(
                    {.record = member->op,
                     .format = member->format(),
                     .file = member->tensor.file,
                     .prefixesArrays = prefixesArrays && !isShard(member->tensor.file->named.parts.op.name)});
                continue;
            }
            // The two sides of a generated call have different numbers in their names.
            const std::uint64_t name =
                member->kind == LaunchKind::GeneratedCall ? hashOf(member->op.stream) : operatorKey(member->op);
            const std::uint64_t key = Hash().add(name).add(member->op.type.index()).value();
            const auto [open, isFirst] = latest.try_emplace(key);
            if (isFirst || !join(m_plan.executions[open->second], *member)) {
                open->second = m_plan.executions.size();
                m_plan.executions.push_back(
                    {.record = member->op, .format = member->format(), .tensors = {member->tensor}});
            }
        }
    }

    /// Adds a tensor to an execution, in order. False if that has such a tensor already: the operator ran again.
    static bool join(PlannedExecution& execution, const Member& member) {
        const auto portOf = [](const PlannedTensor& tensor) { return std::pair(tensor.io(), tensor.slot()); };
        const auto at = std::ranges::lower_bound(execution.tensors, portOf(member.tensor), {}, portOf);
        if (at == execution.tensors.end() || portOf(*at) != portOf(member.tensor)) {
            execution.tensors.insert(at, member.tensor);
            return true;
        }
        if (at->file == nullptr || member.tensor.file == nullptr) {
            return false;
        }
        // One tensor may have been converted several times. The copy that names its layout says the most.
        const TensorFileName& known = at->file->named.parts;
        const TensorFileName& other = member.tensor.file->named.parts;
        const bool isCopy = known.op.hasDeviceTime && known.op.time == other.op.time &&
                            std::tie(known.op.task, known.op.stream, known.op.thread) ==
                                std::tie(other.op.task, other.op.stream, other.op.thread);
        if (isCopy && std::pair(!other.shape.empty(), !other.format.empty()) >
                          std::pair(!known.shape.empty(), !known.format.empty())) {
            *at = member.tensor;
        }
        return isCopy;
    }

    void numberOccurrences() {
        std::pmr::monotonic_buffer_resource nodes;
        std::pmr::unordered_map<std::uint64_t, std::uint32_t> counts(&nodes);
        counts.reserve(m_plan.executions.size());
        for (PlannedExecution& execution : m_plan.executions) {
            execution.record.occurrence = counts[operatorKey(execution.record)]++;
        }
        if (!m_hasSlices) {
            return;
        }
        for (PlannedExecution& execution : m_plan.executions) {
            if (execution.file != nullptr && execution.file->named.parts.op.thread) {
                execution.filesOfOperator = counts[operatorKey(execution.record)];
            }
        }
    }

    const PlanContext& m_context;
    StringPool& m_strings;
    Plan m_plan;
    std::vector<Member> m_members;
    bool m_hasSlices = false;
};

} // namespace

Plan planUnit(const Unit& unit, const PlanContext& context) {
    return Planner(context).plan(unit);
}

std::vector<std::string> sideFilesOf(const Unit& unit) {
    std::vector<std::string> paths;
    for (const PlacedFolder& folder : unit.folders) {
        paths.push_back(folder.folder.pathOf(kMappingFile));
        for (const DumpFormat* format : dumpFormats()) {
            std::ranges::move(format->sideFiles(folder), std::back_inserter(paths));
        }
    }
    return paths;
}

} // namespace dumpscope
