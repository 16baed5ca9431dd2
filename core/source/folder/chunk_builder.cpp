#include "core/source/folder/chunk_builder.h"

#include "core/base/file_wait.h"
#include "core/formats/dump_format.h"
#include "core/source/folder/folder_values.h"
#include "core/source/folder/plan_prefetch.h"
#include "core/source/folder/split_calls.h"
#include "core/tensor/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace dumpscope {
namespace {

Message descriptionOf(std::span<const OverflowReport> reports) {
    // More than a chip has units; it bounds how deep the message nests.
    constexpr std::size_t kMostReports = 32;
    if (reports.empty()) {
        return Message("the record names no unit");
    }
    Message all = reports.front().description;
    for (const OverflowReport& report : reports.first(std::min(reports.size(), kMostReports)).subspan(1)) {
        all = Message("{}; {}", all, report.description);
    }
    return all;
}

class ChunkBuilder {
public:
    explicit ChunkBuilder(const BuildContext& context) : m_context(context), m_strings(context.pools.strings) {
        m_graphs = context.graphs.entriesFor(context.place);
        m_chunk->place = context.place;
        m_chunk->values = folderValues();
        m_chunk->signature = context.signature;
    }

    void add(const PlannedExecution& planned) {
        if (!planned.parts.empty()) {
            addSplitCall(planned);
            return;
        }
        if (planned.file != nullptr && planned.file->named.mayHoldSeveralArrays()) {
            addArrays(planned);
            return;
        }
        begin(planned.record);
        std::ranges::copy(planned.attributes, std::back_inserter(m_chunk->attributes.edit()));
        if (planned.file != nullptr) {
            const Result<> read = addWholeFile(*planned.file, planned.filesOfOperator);
            if (!read && (!planned.file->named.isTentative() || planned.file->folder->filesWereChosen)) {
                m_chunk->problems.push_back(read.error());
            }
        }
        for (const PlannedTensor& tensor : planned.tensors) {
            addPlannedTensor(tensor, planned.linkTargets);
        }
        for (const ListedTensor& tensor : planned.listed) {
            addListedTensor(tensor, *planned.listedIn);
        }
        end(planned.format);
    }

    void reserveFor(std::span<const PlannedExecution> executions) {
        std::size_t tensors = 0;
        for (const PlannedExecution& planned : executions) {
            tensors += std::max<std::size_t>(planned.tensors.size() + planned.listed.size() + planned.parts.size(), 1);
        }
        m_chunk->executions.edit().reserve(executions.size());
        m_chunk->tensors.edit().reserve(tensors);
        m_chunk->forms.edit().reserve(tensors);
        m_statistics.reserve(tensors);
    }

    void addOverflow(const PlannedOverflow& planned, const std::set<std::uint64_t>& dumpedTasks) {
        const LaunchName& name = planned.file->named.parts.op;
        OverflowRecord record{.file = addFile(*planned.file, {}), .graph = planned.graph, .time = name.time};
        const DumpFile& named = planned.file->named;
        const auto reports = m_reader.open(*planned.file).and_then([&](const File& file) {
            return named.format->readOverflow(file, named);
        });
        if (reports) {
            std::ranges::transform(*reports, std::back_inserter(record.ids), &OverflowReport::ids);
            record.description = descriptionOf(*reports);
        } else {
            m_chunk->problems.push_back({planned.file->path(), reports.error().message});
            record.description = Message::fromKey(kUndecodedOverflow);
        }
        record.ids.push_back({name.task, name.stream});

        const auto isDumped = [&](const OverflowRecord::Ids& ids) {
            return ids.task && dumpedTasks.contains(*ids.task);
        };
        if (std::ranges::none_of(record.ids, isDumped)) {
            // The operator is listed all the same, so that the overflow has something to be a hit on.
            const auto narrowed = [](std::optional<std::uint64_t> id) {
                return id ? std::optional(static_cast<std::uint32_t>(*id)) : std::nullopt;
            };
            const OverflowRecord::Ids& ids = record.ids.front();
            const TensorEntry absent{.content = Content::NotDumped};
            add({.record = {.name = m_strings.intern(
                                fmt::format("task {} of stream {}", ids.task.value_or(0), ids.stream.value_or(0))),
                            .graph = planned.graph,
                            .task = narrowed(ids.task),
                            .stream = narrowed(ids.stream),
                            .time = name.time},
                 .format = named.format,
                 .tensors = {{nullptr, &absent, planned.file}}});
        }
        m_chunk->overflows.push_back(std::move(record));
    }

    void addNotes(const Plan& plan) {
        m_chunk->problems = plan.problems;
        m_chunk->limits = plan.limits;
    }

    std::shared_ptr<Chunk> finish() {
        m_statistics.shrink_to_fit();
        m_chunk->setStatistics(std::move(m_statistics));
        // A problem may pass, and a guess depends on files that the signature does not cover.
        if (!m_chunk->problems.empty() || m_dependsOnOtherFiles) {
            m_chunk->signature = 0;
        }
        describe();
        m_chunk->files.shrink_to_fit();
        m_context.pools.shareRecords(*m_chunk);
        return std::move(m_chunk);
    }

private:
    void begin(const Execution& record) {
        m_op = record;
        m_hasFullName = false;
        m_op.firstTensor = static_cast<std::uint32_t>(m_chunk->tensors.size());
        m_op.firstAttribute = static_cast<std::uint32_t>(m_chunk->attributes.size());
    }

    /// `format` is null if the execution is located already.
    void end(const DumpFormat* format) {
        m_op.tensorCount = static_cast<std::uint32_t>(m_chunk->tensors.size()) - m_op.firstTensor;
        m_op.attributeCount = static_cast<std::uint32_t>(m_chunk->attributes.size()) - m_op.firstAttribute;
        if (m_op.tensorCount == 0) {
            return;
        }
        takeFullName();
        if (format != nullptr) {
            m_unlocated[format].push_back(m_chunk->executions.size());
        }
        m_chunk->executions.edit().push_back(m_op);
    }

    void describe() {
        for (const auto& [format, positions] : m_unlocated) {
            std::vector<Execution*> executions;
            executions.reserve(positions.size());
            for (const std::size_t position : positions) {
                executions.push_back(&m_chunk->executions.edit()[position]);
            }
            locateExecutions(*format, executions, m_strings);
        }
        describeExecutions(*m_chunk, m_strings);
    }

    std::uint32_t addFile(const PlannedFile& file, FileStamp stamp) {
        if (&file != m_lastFile) {
            if (m_lastFile == nullptr || m_lastFile->folder != file.folder) {
                m_folder = m_strings.intern(file.folder->path);
            }
            m_lastFile = &file;
            m_chunk->files.push_back(FileRecord::make(m_strings, m_folder, file.name, stamp));
        }
        return static_cast<std::uint32_t>(m_chunk->files.size() - 1);
    }

    Result<> addWholeFile(const PlannedFile& planned, std::uint32_t filesOfOperator) {
        ASSIGN_OR_RETURN(OpenExecution open, m_reader.readExecution(planned));
        addContent(open);
        const ExecutionFile& content = open.content;
        if (content.slices > filesOfOperator && m_op.occurrence == 0) {
            m_chunk->problems.push_back(
                {.file = planned.path(),
                 .message = Message("only {} of its operator's {} slices are here", filesOfOperator, content.slices),
                 .kind = ProblemKind::Missing});
        }
        return content.damage ? tl::make_unexpected(*content.damage) : Result<>();
    }

    void addContent(OpenExecution& open) {
        OperatorEntry& op = open.content.op;
        m_hasFullName = open.planned->named.parts.op.isFinal;
        if (!m_hasFullName && !op.name.empty()) {
            m_op.name = m_strings.intern(op.name);
            m_hasFullName = true;
        }
        m_op.isException |= open.content.isException;
        m_dependsOnOtherFiles |= open.content.dependsOnOtherFiles;
        for (const Attribute& attribute : op.attributes) {
            m_chunk->attributes.edit().push_back({m_strings.intern(attribute.name), m_strings.intern(attribute.value)});
        }
        for (TensorEntry& tensor : op.tensors) {
            addTensor(tensor, *open.planned, open.file ? &*open.file : nullptr);
        }
    }

    void addSplitCall(const PlannedExecution& planned) {
        const auto addJoined = [&](std::span<OpenExecution> files) {
            const DumpFile& first = files.front().planned->named;
            begin(planned.record);
            if (files.front().planned != planned.parts.front()) {
                first.format->nameOperator(first, m_op, m_strings);
            }
            m_op.task = first.parts.op.task;
            m_op.stream = first.parts.op.stream;
            m_op.time = first.parts.op.time;
            for (OpenExecution& file : files) {
                addContent(file);
            }
            end(planned.format);
        };
        bool goesOn = true;
        for (std::uint32_t replay = planned.replay; goesOn && !m_context.stop.stop_requested(); ++replay) {
            const std::size_t first = m_chunk->executions.size();
            goesOn =
                readSplitCall(planned.parts, replay, m_reader, m_chunk->problems, addJoined) && planned.isLastReplay;
            numberReplay(std::span(m_chunk->executions.edit()).subspan(first), replay);
        }
    }

    /// Each array is an execution, named by its key.
    void addArrays(const PlannedExecution& planned) {
        const PlannedFile& source = *planned.file;
        const Result<File> file = m_reader.open(source);
        Result<NamedArrays> content =
            file.and_then([&](const File& open) { return source.named.format->readArrays(open, source.named); });
        const auto beginArray = [&](const std::string& key) {
            begin(planned.record);
            const std::string_view stem = source.named.parts.op.name;
            if (key.empty()) {
                m_op.name = m_strings.intern(stem);
            } else {
                m_op.name = m_strings.intern(planned.prefixesArrays ? joinPath(stem, key) : key);
            }
            if (!key.empty() || source.named.namesEachArray()) {
                m_op.occurrence = 0;
            }
        };
        if (!content) {
            beginArray({});
            addUnreadable({}, source, content.error());
            end(planned.format);
            return;
        }
        for (NamedArray& named : content->arrays) {
            beginArray(named.name);
            TensorEntry tensor{.array = std::move(named.array)};
            addTensor(tensor, source, &*file);
            end(planned.format);
        }
        if (content->damage) {
            m_chunk->problems.push_back(std::move(*content->damage));
        }
    }

    void addUnreadable(TensorEntry tensor, const PlannedFile& file, const Error& cause) {
        m_chunk->problems.push_back(cause);
        if (tensor.content != Content::Statistics) {
            tensor.content = Content::Unreadable;
        }
        addTensor(tensor, file, nullptr);
    }

    void addListedTensor(const ListedTensor& tensor, const PlannedFile& list) {
        m_chunk->forms.edit().push_back(tensor.form);
        m_statistics.push_back(tensor.statistics);
        m_chunk->tensors.edit().push_back(
            {.execution = static_cast<std::uint32_t>(m_chunk->executions.size()),
             .file = addFile(list, {}),
             .argument = tensor.argument,
             .slot = tensor.slot,
             .io = tensor.io,
             .content = tensor.statistics.known() ? Content::Statistics : Content::NotDumped,
             .requiresGrad = tensor.requiresGrad});
    }

    void addPlannedTensor(const PlannedTensor& planned, const LinkTargets* linkTargets) {
        TensorEntry tensor = planned.listed != nullptr ? *planned.listed : TensorEntry{planned.io(), planned.slot()};
        if (planned.file == nullptr) {
            addTensor(tensor, *planned.listedIn, nullptr);
            return;
        }
        const DumpFile& named = planned.file->named;
        const Result<File> file = m_reader.open(*planned.file);
        Result<StoredArray> array =
            file.and_then([&](const File& open) { return named.format->readTensor(open, named); });
        if (!array) {
            addUnreadable(std::move(tensor), *planned.file, array.error());
            return;
        }
        if (planned.listed != nullptr) {
            array->spec.setOriginalType(traits(tensor.array.spec.type).name);
        }
        tensor.array = std::move(*array);
        if (!tensor.array.spec.size && linkTargets != nullptr) {
            const auto target = linkTargets->find(named.format->readLink(*file));
            addLinked(tensor, *planned.file, target != linkTargets->end() ? target->second : nullptr);
            return;
        }
        tensor.content = Content::Values;
        addTensor(tensor, *planned.file, &*file);
    }

    /// A tensor whose values were saved once, in `target`. It keeps its own shape. A damaged target is a problem where
    /// it is read as itself.
    void addLinked(TensorEntry& tensor, const PlannedFile& link, const PlannedFile* target) {
        if (target != nullptr) {
            const Result<File> file = m_reader.open(*target, DumpFileReader::Stamping::Leave);
            const Result<StoredArray> array =
                file.and_then([&](const File& open) { return target->named.format->readTensor(open, target->named); });
            if (array && array->spec.size) {
                tensor.array.offset = array->offset;
                tensor.array.spec.size = array->spec.size;
                tensor.content = Content::Values;
                addTensor(tensor, *target, &*file);
                return;
            }
        }
        tensor.content = tensor.recorded ? Content::Statistics : Content::NotDumped;
        addTensor(tensor, link, nullptr);
    }

    void addTensor(TensorEntry& tensor, const PlannedFile& planned, const File* file) {
        reinterpret(tensor, planned);
        if (tensor.content == Content::Unreadable || tensor.content == Content::NotDumped) {
            TensorSpec& spec = tensor.array.spec;
            spec = {.type = spec.type,
                    .typeName = spec.typeName,
                    .shape = spec.logicalShape ? spec.logicalShape : spec.shape};
        }
        const FormId formId = m_chunk->forms.edit().emplace_back(formOf(tensor));
        Statistics& statistics = m_statistics.emplace_back();
        const TensorRecord& record = m_chunk->tensors.edit().emplace_back(
            TensorRecord{.execution = static_cast<std::uint32_t>(m_chunk->executions.size()),
                         .file = addFile(planned, file != nullptr ? file->stamp() : FileStamp()),
                         .argument = m_strings.intern(tensor.argument),
                         .original = m_strings.intern(tensor.original),
                         .slot = tensor.slot,
                         .offset = tensor.array.offset,
                         .io = tensor.io,
                         .content = tensor.content,
                         .requiresGrad = tensor.requiresGrad});
        const TensorForm& form = m_context.pools.forms[formId];
        const std::size_t index = m_chunk->tensors.size() - 1;
        const bool hasExactRange =
            tensor.recorded && tensor.recorded->min && tensor.recorded->max && tensor.recorded->rounding == 0;
        if (tensor.content == Content::Values && hasExactRange) {
            m_chunk->recordedRanges.push_back(
                {static_cast<std::uint32_t>(index), toDouble(*tensor.recorded->min), toDouble(*tensor.recorded->max)});
        }
        if (tensor.content == Content::Statistics && tensor.recorded) {
            statistics = Statistics(*tensor.recorded);
        } else if (tensor.content != Content::Values || !form.hasElements()) {
            return;
        } else if (const Summary* known = m_context.known.find(m_chunk->files.back(), record, formId)) {
            statistics = Statistics(*known);
        } else if (record.offset < kFirstPackedOffset && isWorthScanningNow(*file, form)) {
            if (const Result<Summary> summary = summarizeTensor({file, record.offset, &form}, {m_context.stop})) {
                statistics = Statistics(*summary);
            }
            if (m_context.whileOpen) {
                m_context.whileOpen(contentKey(m_chunk->files.back(), record, formId), {file, record.offset, &form});
            }
        }
    }

    /// Where opening a file again costs little, a large tensor is left to the scan, which shows its progress in bytes.
    bool isWorthScanningNow(const File& file, const TensorForm& form) const {
        if (m_context.willScanAll && filesAreSlow()) {
            return true;
        }
        return file.isInMemory() && bytesToRead(form) <= kBlockBytes;
    }

    /// Graphs can be large, so they are read only for what the dump leaves open.
    std::optional<NodeRef> findNode() const {
        return m_context.graphs.find(m_graphs, m_op.graph, m_strings[m_op.name], {m_context.stop});
    }

    void takeFullName() {
        const bool isFull = m_hasFullName || m_strings[m_op.name].find('/') != std::string::npos;
        if (m_graphs.empty() || isFull || meaningOfKernel(m_strings[m_op.type]).family == Family::Parameter) {
            return;
        }
        if (const std::optional<NodeRef> node = findNode()) {
            m_op.name = m_strings.intern(node->node().name);
        }
    }

    FormId formOf(TensorEntry& tensor) const {
        const FormId form = m_context.pools.formOf(tensor.array.spec);
        const bool isOpen = !m_graphs.empty() && tensor.content == Content::Values &&
                            m_context.pools.forms[form].uncertainty() != LayoutUncertainty::None;
        const std::optional<NodeRef> node = isOpen ? findNode() : std::nullopt;
        return node && completeFromGraph(*node, tensor.io, tensor.slot, tensor.array.spec)
                   ? m_context.pools.formOf(tensor.array.spec)
                   : form;
    }

    void reinterpret(TensorEntry& tensor, const PlannedFile& planned) {
        if (const Result<> applied = dumpscope::reinterpret(m_context.reinterpretations, m_strings[m_op.name], tensor);
            !applied) {
            m_chunk->problems.push_back({planned.path(), applied.error().message});
        }
    }

    const BuildContext& m_context;
    StringPool& m_strings;
    std::shared_ptr<Chunk> m_chunk = std::make_shared<Chunk>();
    std::vector<Statistics> m_statistics;
    std::vector<std::size_t> m_graphs;
    Execution m_op;
    bool m_hasFullName = false;
    const PlannedFile* m_lastFile = nullptr;
    StringId m_folder;
    DumpFileReader m_reader;
    /// The positions of the executions that each format is still to locate.
    std::map<const DumpFormat*, std::vector<std::size_t>> m_unlocated;
    bool m_dependsOnOtherFiles = false;
};

} // namespace

std::shared_ptr<Chunk> buildChunk(std::span<const PlannedExecution> executions, const BuildContext& context) {
    ChunkBuilder builder(context);
    builder.reserveFor(executions);
    for (std::size_t at = 0; at < executions.size() && !context.stop.stop_requested(); ++at) {
        prefetchAhead(executions.subspan(at + 1), context.pools.strings);
        builder.add(executions[at]);
    }
    return builder.finish();
}

std::shared_ptr<Chunk> buildClosingChunk(const Plan& plan, const BuildContext& context) {
    ChunkBuilder builder(context);
    builder.addNotes(plan);
    // A record may lie there both as the device wrote it and decoded; the first is the better source.
    const auto keyOf = [](const PlannedOverflow& overflow) {
        const LaunchName& name = overflow.file->named.parts.op;
        return std::tuple(name.time, overflow.graph, name.task, name.stream, name.thread);
    };
    std::set<std::uint64_t> dumpedTasks;
    for (std::size_t i = 0; i < plan.executions.size() && !plan.overflows.empty(); ++i) {
        dumpedTasks.insert(plan.executions[i].record.task.value_or(UINT32_MAX));
        for (const PlannedFile* part : plan.executions[i].parts) {
            dumpedTasks.insert(part->named.parts.op.task.value_or(UINT32_MAX));
        }
    }
    std::vector<PlannedOverflow> overflows = plan.overflows;
    std::ranges::sort(overflows, {}, [&](const PlannedOverflow& o) {
        return std::pair(keyOf(o), o.file->named.encoding != FileEncoding::Native);
    });
    for (std::size_t i = 0; i < overflows.size(); ++i) {
        if (i == 0 || keyOf(overflows[i]) != keyOf(overflows[i - 1])) {
            builder.addOverflow(overflows[i], dumpedTasks);
        }
    }
    return builder.finish();
}

} // namespace dumpscope
