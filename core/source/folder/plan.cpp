#include "core/source/folder/plan.h"

#include "core/base/hash.h"
#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/base/system/heap.h"
#include "core/base/text.h"
#include "core/formats/mindspore/execution_order.h"
#include "core/formats/name_mapping.h"
#include "core/source/folder/plan_msprobe.h"
#include "core/source/folder/twins.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_set>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kNamesPerTask = 4096;
constexpr std::uint32_t kNotListed = UINT32_MAX;

/// MindSpore's list of a graph's kernels, which gives the full names that file names shorten.
class ExecutionOrder {
public:
    struct Entry {
        StringId name;
        std::uint32_t position;
    };

    ExecutionOrder(const PlacedFolder& folder, StringPool& strings, std::vector<Error>& problems) {
        if (folder.rankFolder.empty() || !stampOf(folder.executionOrderFile())) {
            return;
        }
        const auto names = mindspore::readExecutionOrder(folder.executionOrderFile());
        if (!names) {
            problems.push_back(names.error());
            return;
        }
        for (std::uint32_t position = 0; position < names->size(); ++position) {
            const std::string& name = (*names)[position];
            const Entry entry{strings.intern(name), position};
            for (const StringId spelling :
                 {entry.name, strings.intern(afterLast(name, '/')), strings.intern(cann::fileSpelling(name))}) {
                // A spelling that two kernels share stays as it is.
                if (Entry& known = m_entries.try_emplace(spelling, entry).first->second; known.name != entry.name) {
                    known = {spelling, kNotListed};
                }
            }
        }
    }

    Entry find(StringId spelling) const {
        const auto found = m_entries.find(spelling);
        return found == m_entries.end() ? Entry{spelling, kNotListed} : found->second;
    }

private:
    std::unordered_map<StringId, Entry> m_entries;
};

/// A container, a tensor file or a row of statistics, with the operator that it belongs to.
struct Member {
    Execution op;
    std::uint32_t position = kNotListed;
    PlannedTensor tensor;

    bool isWholeExecution() const {
        return tensor.file != nullptr && tensor.file->meaning.kind <= FileKind::OperatorStatistics;
    }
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

/// Without a time or a list, the number in "Conv2D-op12" is the best sign of the order.
std::uint64_t kernelNumber(std::string_view name) {
    const std::size_t mark = name.rfind("-op");
    return mark == std::string_view::npos ? UINT64_MAX
                                          : parseNumber<std::uint64_t>(name.substr(mark + 3)).value_or(UINT64_MAX);
}

/// The first touch of fresh memory takes longer than all else that a plan does with it, so the cores share that.
template <class T>
std::vector<T> blanks(std::size_t count) {
    std::vector<T> items;
    reserveAtOnce(items, count);
    auto* room = reinterpret_cast<std::byte*>(items.data());
    parallelForRanges(count * sizeof(T), 2 * kMiB,
                      [room](std::size_t begin, std::size_t end) { std::fill(room + begin, room + end, std::byte()); });
    items.resize(count);
    return items;
}

class Planner {
public:
    Planner(StringPool& strings, const std::stop_token& stop) : m_strings(strings), m_stop(stop) {}

    Plan plan(const Unit& unit) {
        std::vector<const PlannedFile*> indexes;
        std::vector<std::vector<const PlannedFile*>> tensorFiles;
        for (const PlacedFolder& folder : unit.folders) {
            std::vector<const PlannedFile*>& files = tensorFiles.emplace_back();
            for (const PlannedFile& file : classifyAll(folder.folder)) {
                if (file.meaning.kind == FileKind::MsprobeIndex) {
                    indexes.push_back(&file);
                } else if (file.meaning.kind != FileKind::Other) {
                    files.push_back(&file);
                }
            }
        }
        for (std::size_t i = unit.folders.size(); i-- > 0;) {
            // dump_tensor_data sorts after the folder of its index, so it is reached while the index is still unread.
            if (unit.folders[i].folder.path.ends_with("/dump_tensor_data") || !indexes.empty()) {
                planMsprobeCalls(std::exchange(indexes, {}), tensorFiles[i], m_plan, m_strings, m_stop);
            }
            addMembers(unit.folders[i], tensorFiles[i]);
        }
        groupMembers();
        numberOccurrences();
        return std::move(m_plan);
    }

private:
    const std::vector<PlannedFile>& classifyAll(const Folder& folder) {
        const std::vector<std::string_view> names = folder.names();
        std::vector<PlannedFile>& files = m_plan.files.emplace_back(blanks<PlannedFile>(names.size()));
        parallelForRanges(names.size(), kNamesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                files[i] = {&folder, names[i], classify(names[i])};
            }
        });
        applyMapping(folder, files);
        for (PlannedFile& file : files) {
            if (folder.filesWereChosen && file.meaning.kind == FileKind::Other) {
                file.meaning = classifyByContent(file.path(), file.name);
            }
        }
        return files;
    }

    /// A name that is too long for the file system is replaced by digits.
    void applyMapping(const Folder& folder, std::vector<PlannedFile>& files) {
        const std::string path = folder.pathOf(kMappingFile);
        if (!stampOf(path)) {
            return;
        }
        auto mapping = readNameMapping(path);
        if (!mapping) {
            m_plan.problems.push_back(mapping.error());
            return;
        }
        for (PlannedFile& file : files) {
            if (const auto real = mapping->find(std::string(file.name)); real != mapping->end()) {
                file.meaning = classify(m_plan.mappedNames.emplace_back(afterLast(real->second, '/')));
                mapping->erase(real);
            } else if (file.meaning.kind == FileKind::Other && isDigits(file.name)) {
                m_plan.problems.push_back({file.path(), Message("its real name is not in mapping.csv")});
            }
        }
        for (const std::string& twin : folder.mappedTwins) {
            mapping->erase(twin);
        }
        // MindSpore 1.8 writes the row, and then fails to write the tensor.
        for (const auto& [name, real] : *mapping) {
            if (!folder.filesWereChosen && name.find('/') == std::string::npos) {
                files.push_back({&folder, m_plan.mappedNames.emplace_back(name),
                                 classify(m_plan.mappedNames.emplace_back(afterLast(real, '/')))});
            }
        }
    }

    Member memberOf(const PlannedFile& file, const PlacedFolder& folder, const ExecutionOrder& order) const {
        const cann::FileName& name = file.meaning.parts.op;
        Execution op{.graph = folder.graph,
                     .task = name.task,
                     .stream = name.stream,
                     .time = name.time,
                     .isException = name.isException};
        if (file.meaning.naming == Naming::OldMindSpore) {
            const auto [fullName, type] = mindspore::oldOperatorName(name.name);
            op.name = m_strings.intern(fullName);
            op.type = m_strings.intern(type);
        } else {
            op.name = m_strings.intern(name.name);
            op.type = m_strings.intern(name.type);
        }
        return listedIn(order, {.op = op, .tensor = {&file}});
    }

    static Member listedIn(const ExecutionOrder& order, Member member) {
        const ExecutionOrder::Entry entry = order.find(member.op.name);
        member.op.name = entry.name;
        member.position = entry.position;
        return member;
    }

    void addMembers(const PlacedFolder& folder, std::vector<const PlannedFile*>& files) {
        const ExecutionOrder order(folder, m_strings, m_plan.problems);
        std::vector<const PlannedFile*> tables;
        std::erase_if(files, [&](const PlannedFile* file) {
            if (file->meaning.kind == FileKind::StepStatistics) {
                tables.push_back(file);
            } else if (file->meaning.kind >= FileKind::OverflowRecord) {
                m_plan.overflows.push_back({file, folder.graph});
            }
            return file->meaning.kind >= FileKind::StepStatistics;
        });
        std::vector<Member> members = blanks<Member>(files.size());
        parallelForRanges(files.size(), kNamesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                members[i] = memberOf(*files[i], folder, order);
            }
        });
        dropTwins(members);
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
    static void dropTwins(std::vector<Member>& members) {
        const auto isContainer = [](const Member& m) { return m.tensor.file->meaning.kind == FileKind::Container; };
        if (std::ranges::all_of(members, isContainer)) {
            return;
        }
        std::unordered_map<std::uint64_t, const PlannedFile*> containers;
        for (const Member& member : members) {
            if (isContainer(member)) {
                containers.emplace(launchOf(member.tensor.file->meaning.parts.op), member.tensor.file);
            }
        }
        std::erase_if(members, [&](const Member& member) {
            const auto container = containers.find(launchOf(member.tensor.file->meaning.parts.op));
            return !isContainer(member) && container != containers.end() && isWholeContainer(container->second->path());
        });
    }

    void addRows(const PlannedFile& file, const PlacedFolder& folder, const ExecutionOrder& order,
                 std::vector<Member>& members) {
        Result<StatisticsTable> table = readStatisticsCsv(file.path());
        if (!table || table->damage) {
            m_plan.problems.push_back(table ? *table->damage : table.error());
        }
        if (!table) {
            return;
        }
        // A full dump has both a row and a file for each tensor.
        std::unordered_set<std::uint64_t> withValues;
        const auto spelledAlike = [this](Member member) {
            member.op.name = m_strings.intern(cann::fileSpelling(m_strings[member.op.name]));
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

    /// Among equal times, rows keep their order, and files go by what else is known.
    bool comesBefore(const Member& a, const Member& b) const {
        if (a.tensor.file == nullptr || b.tensor.file == nullptr) {
            return a.tensor.file != nullptr ? b.tensor.file == nullptr : b.tensor.file == nullptr && &a < &b;
        }
        const auto keyOf = [this](const Member& m) {
            return std::tuple(m.position, m.op.task, kernelNumber(m_strings[m.op.name]));
        };
        return keyOf(a) != keyOf(b) ? keyOf(a) < keyOf(b) : naturallyBefore(a.tensor.file->name, b.tensor.file->name);
    }

    void groupMembers() {
        std::vector<std::pair<std::uint64_t, const Member*>> byTime;
        byTime.reserve(m_members.size());
        for (const Member& member : m_members) {
            byTime.emplace_back(member.op.time, &member);
        }
        std::ranges::sort(byTime, [this](const auto& a, const auto& b) {
            return a.first != b.first ? a.first < b.first : comesBefore(*a.second, *b.second);
        });
        reserveAtOnce(m_plan.executions, m_plan.executions.size() + m_members.size());
        std::pmr::monotonic_buffer_resource nodes;
        std::pmr::unordered_map<std::uint64_t, std::size_t> latest(&nodes);
        latest.reserve(m_members.size());
        for (const auto& [time, member] : byTime) {
            if (member->isWholeExecution()) {
                m_plan.executions.push_back({.record = member->op, .file = member->tensor.file});
                continue;
            }
            const std::uint64_t key = Hash().add(operatorKey(member->op)).add(member->op.type.index()).value();
            const auto [open, isFirst] = latest.try_emplace(key);
            if (isFirst || !join(m_plan.executions[open->second], *member)) {
                open->second = m_plan.executions.size();
                m_plan.executions.push_back({.record = member->op, .tensors = {member->tensor}});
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
        const mindspore::TensorFileName& known = at->file->meaning.parts;
        const mindspore::TensorFileName& other = member.tensor.file->meaning.parts;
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
        for (PlannedExecution& execution : m_plan.executions) {
            if (execution.file != nullptr && execution.file->meaning.parts.op.thread) {
                execution.filesOfOperator = counts[operatorKey(execution.record)];
            }
        }
    }

    StringPool& m_strings;
    const std::stop_token& m_stop;
    Plan m_plan;
    std::vector<Member> m_members;
};

} // namespace

Plan planUnit(const Unit& unit, StringPool& strings, const std::stop_token& stop) {
    return Planner(strings, stop).plan(unit);
}

std::vector<std::string> sideFilesOf(const Unit& unit) {
    std::vector<std::string> paths;
    for (const PlacedFolder& folder : unit.folders) {
        for (const std::string_view name :
             {kMappingFile, std::string_view("construct.json"), std::string_view("stack.json")}) {
            paths.push_back(folder.folder.pathOf(name));
        }
        paths.push_back(folder.executionOrderFile());
    }
    return paths;
}

} // namespace dumpscope
