#pragma once

#include "core/formats/named_arrays.h"
#include "core/formats/plan.h"

#include <functional>
#include <map>
#include <span>
#include <stop_token>

namespace dumpscope {

/// What a file with a whole execution holds.
struct ExecutionFile {
    /// Its type is only in the file's name, and so is the name in older files.
    OperatorEntry op;
    /// It has what only exception dumps have.
    bool isException = false;
    /// How many files an automatically sliced operator should have; else 0.
    std::uint64_t slices = 0;
    /// Where its last tensor ends, if more bytes follow; else 0.
    std::uint64_t endOfTensors = 0;
    /// Other files went into it, so it must be read again even if it has not changed.
    bool dependsOnOtherFiles = false;
    /// Set if the file is cut off. The tensors before the cut are whole.
    std::optional<Error> damage;
};

/// For one thread; it may remember what lies beside the files.
using ExecutionReader = std::function<Result<ExecutionFile>(const File&, const DumpFile&)>;

/// One unit of the chip that flagged an overflow.
struct OverflowReport {
    OverflowRecord::Ids ids;
    Message description;
};

/// All that is particular to one producer of dumps: it recognises a file, places it, reads it, and describes its
/// operators. A format overrides the readers for the kinds of file that it recognises. Any thread may call it.
class DumpFormat {
public:
    DumpFormat() = default;
    DumpFormat(const DumpFormat&) = delete;
    DumpFormat& operator=(const DumpFormat&) = delete;
    virtual ~DumpFormat() = default;

    /// Bundles store it, so it never changes.
    virtual std::string_view name() const = 0;
    /// The files that it reads, for a user whose folder has none.
    virtual Message description() const = 0;

    /// By the bare name. Nothing leaves the file to the next format.
    virtual std::optional<DumpFile> recognise(std::string_view fileName) const = 0;
    /// For a file that the user chose and whose name says nothing, from its first bytes.
    virtual std::optional<DumpFile> recogniseChosen(std::string_view fileName, Bytes head) const = 0;
    /// A folder that belongs to a chosen file, or empty.
    virtual std::string folderBeside(const std::string& chosenPath) const;

    /// Takes what it knows off the end of a folder's path, which holds `sample`. True if that settles the layout.
    virtual bool place(FolderPath& placement, const DumpFile& sample) const;
    /// For files that say in their content which steps they hold: takes them out of `folder`, and gives those of each
    /// step.
    virtual std::map<std::int64_t, Folder> splitIntoSteps(Folder& folder) const;
    /// The files that it may read beside those of a folder. They need not exist.
    virtual std::vector<std::string> sideFiles(const PlacedFolder& folder) const;
    /// The full names of a graph's kernels in the order of launch, or none.
    virtual Result<std::vector<std::string>> launchOrder(const PlacedFolder& folder) const;
    /// The steps in which the folder's graph ran, dumped or not, if that is recorded.
    virtual Result<std::optional<std::vector<std::int64_t>>> stepHistory(const PlacedFolder& folder) const;
    /// Says so if the producer saved only a part of each tensor, which the files themselves do not show; or why the
    /// record of that cannot be read.
    virtual std::optional<Error> findSampling(const PlacedFolder& folder) const;
    /// How the producer was told to limit the dump, where that is recorded beside it.
    virtual std::vector<Message> findLimits(const PlacedFolder& folder) const;
    /// Plans the executions that file names alone do not order, and takes their files out of `files`.
    virtual void planCalls(std::vector<const PlannedFile*>& files, Plan& plan, const PlanContext& context) const;
    /// The name and the type of the operator that a file is named after.
    virtual void nameOperator(const DumpFile& file, Execution& execution, StringPool& strings) const;

    virtual ExecutionReader newExecutionReader() const;
    /// By default, a .npy or .pt file.
    virtual Result<StoredArray> readTensor(const File& file, const DumpFile& named) const;
    /// Where `readTensor` gives no size: the key among the execution's `linkTargets` of the file with the values.
    virtual std::string readLink(const File& file) const;
    /// For a file that may hold several.
    virtual Result<NamedArrays> readArrays(const File& file, const DumpFile& named) const;
    virtual Result<std::vector<OverflowReport>> readOverflow(const File& file, const DumpFile& named) const;

    /// Sets the framework, kind, pass and module of executions of one place, from their names and scopes. By default
    /// they are the operators of a graph.
    virtual void locate(std::span<Execution* const> executions, StringPool& strings) const;
    virtual const Meaning& meaningOf(const Execution& execution, const StringPool& strings) const = 0;
    /// Whether an execution that was stored without its producer is this one's. By default, its file tells.
    virtual bool wrote(std::string_view operatorName, std::string_view fileName) const;
};

/// In the order in which they are asked.
std::span<const DumpFormat* const> dumpFormats();

DumpFile recogniseFile(std::string_view name);

/// For a file that the user chose, and whose name says nothing.
DumpFile recogniseChosenFile(const std::string& path, std::string_view name);

/// What to tell a user whose folder has no dump.
std::string whatIsLookedFor();

/// Sets the producer of executions of one place, and what `DumpFormat::locate` does.
void locateExecutions(const DumpFormat& format, std::span<Execution* const> executions, StringPool& strings);

/// The same for the chunks of one place that release 0.1 stored, which say nothing of it.
void locateStoredExecutions(std::span<Chunk* const> chunks, StringPool& strings);

/// Gives each execution of a new or decoded chunk its meaning, and each tensor its role.
void describeExecutions(Chunk& chunk, const StringPool& strings);

} // namespace dumpscope
