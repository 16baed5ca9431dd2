#pragma once

#include "core/base/file.h"
#include "core/base/interner.h"
#include "core/base/language.h"
#include "core/catalog/records.h"
#include "core/tensor/statistics.h"
#include "core/tensor/tensor_form.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

// The records that a catalog is made of. They are small, as there can be millions.
namespace dumpscope {

using FormId = Id<TensorForm>;

/// What the records of a catalog point into.
struct Pools {
    StringPool strings;
    Interner<TensorForm> forms;

    FormId formOf(const TensorSpec& spec);
};

/// One step of one rank of one run. Places are ordered as a catalog lists them; unknown numbers come first.
struct Place {
    /// The run's folder.
    std::string run;
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> rank;

    auto operator<=>(const Place&) const = default;
};

/// A file's name is kept as the text before its timestamp, the timestamp and the rest, since the texts recur.
struct FileRecord {
    StringId folder;
    StringId head;
    StringId tail;
    std::uint64_t number = 0;
    FileStamp stamp;

    static FileRecord make(StringPool& strings, StringId folder, std::string_view name, FileStamp stamp);
    std::string path(const StringPool& strings) const;
};

struct Execution {
    /// The full name where it is known, else as the file spells it.
    StringId name;
    StringId type;
    /// The modules around it, joined by `/`, where the name does not show them.
    StringId scope;
    std::optional<std::uint32_t> graph;
    std::optional<std::uint32_t> task;
    std::optional<std::uint32_t> stream;
    /// Counts the earlier executions of this operator in the same place.
    std::uint32_t occurrence = 0;
    /// By the clock of its own rank; 0 if unknown.
    std::uint64_t time = 0;
    /// Dumped after a kernel fault, so its outputs may be unfinished.
    bool isException = false;
    std::uint32_t firstTensor = 0;
    std::uint32_t tensorCount = 0;
    std::uint32_t firstAttribute = 0;
    std::uint32_t attributeCount = 0;
};

struct AttributeRecord {
    StringId name;
    StringId value;
};

struct TensorRecord {
    std::uint32_t execution = 0;
    std::uint32_t file = 0;
    FormId form;
    StringId argument;
    StringId original;
    std::uint32_t slot = 0;
    std::uint64_t offset = 0;
    Direction io = Direction::Output;
    Content content = Content::Values;
};

/// A hash of all that a tensor's values depend on: its file with size and time, its place in that, and its form.
/// It means something only among records with the same pools.
std::uint64_t contentKey(const FileRecord& file, const TensorRecord& tensor);

/// The statistics of a tensor, which any thread may settle once while others read.
class StatisticsSlot {
public:
    bool settled() const { return m_state.load(std::memory_order_acquire) > State::Writing; }
    bool failed() const { return m_state.load(std::memory_order_acquire) == State::Failed; }
    /// Unknown until they are settled.
    const Statistics& statistics() const;

    /// Later calls have no effect.
    void settle(const Statistics& statistics) { finish(statistics, State::Ready); }
    void fail() { finish({}, State::Failed); }

private:
    enum class State : std::uint8_t { Pending, Writing, Ready, Failed };
    void finish(const Statistics& statistics, State outcome);

    Statistics m_statistics;
    std::atomic<State> m_state = State::Pending;
};

constexpr std::string_view kUndecodedOverflow = translatable("the record cannot be decoded");

/// A report by the device that an operator overflowed.
struct OverflowRecord {
    struct Ids {
        std::optional<std::uint64_t> task;
        std::optional<std::uint64_t> stream;
    };

    std::uint32_t file = 0;
    std::optional<std::uint32_t> graph;
    std::uint64_t time = 0;
    /// Those inside the record, then those in its file name: the first that match an operator count.
    std::vector<Ids> ids;
    /// Unit and cause, in words.
    std::string description;
};

/// Consecutive executions of one place. Once it is in a catalog, only its statistics and read failures change.
struct Chunk {
    Place place;
    /// 0 if the chunks of this place must always be made again. In the last of them, a hash of all they were made from.
    std::uint64_t signature = 0;
    std::vector<FileRecord> files;
    std::vector<Execution> executions;
    std::vector<AttributeRecord> attributes;
    std::vector<TensorRecord> tensors;
    std::vector<OverflowRecord> overflows;
    std::vector<Error> problems;

    /// Opens the values of a tensor that are not in its own file, but in a bundle. They are at the same offset.
    std::function<File(const TensorRecord&)> openBundled;

    /// One for each tensor.
    mutable std::vector<StatisticsSlot> statistics;
    mutable std::mutex readFailureMutex;
    mutable std::vector<Error> readFailures;
};

using ChunkList = std::vector<std::shared_ptr<const Chunk>>;

} // namespace dumpscope
