#pragma once

#include "core/base/file.h"
#include "core/base/interner.h"
#include "core/base/language.h"
#include "core/base/shared_array.h"
#include "core/catalog/records.h"
#include "core/ops/meaning.h"
#include "core/tensor/statistics.h"
#include "core/tensor/tensor_form.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

// The records that a catalog is made of. They are small, as there can be millions.
namespace dumpscope {

class ValueSource;
struct AttributeRecord;
struct Chunk;
struct Execution;
struct TensorRecord;

using FormId = Id<TensorForm>;

/// What the records of a catalog point into.
struct Pools {
    StringPool strings;
    Interner<TensorForm> forms;
    const StringId sourceAttribute = strings.intern(kSourceAttribute);

    FormId formOf(const TensorSpec& spec);
    /// Lets a finished chunk share those of its records that an earlier one has too.
    void shareRecords(Chunk& chunk);

private:
    ArrayPool<Execution> m_executions;
    ArrayPool<AttributeRecord> m_attributes;
    ArrayPool<TensorRecord> m_tensors;
    ArrayPool<FormId> m_forms;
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
    /// Makes a later `make` with this name quicker.
    static void prefetch(const StringPool& strings, std::string_view name);
    std::string path(const StringPool& strings) const;
};

struct Execution {
    /// The full name where it is known, else as the file spells it.
    StringId name;
    StringId type;
    /// The calls of the modules around it, joined by `/`, where the name does not show them.
    StringId scope;
    /// The innermost module's path, as the framework spells it.
    StringId module;
    /// A line for each frame, innermost first.
    StringId stack;
    /// The name of the format that describes it.
    StringId producer;
    std::optional<std::uint32_t> graph;
    std::optional<std::uint32_t> task;
    std::optional<std::uint32_t> stream;
    /// Counts the earlier executions of this operator in the same place.
    std::uint32_t occurrence = 0;

    /// Dumped after a kernel fault, so its outputs may be unfinished.
    bool isException = false;
    /// The device's overflow flag after this execution, if the producer read it.
    std::optional<bool> overflowed;
    /// The dump does not record when it ran, and the data flow does not fix its place among its neighbours.
    bool hasUnknownOrder = false;
    Framework framework = Framework::Unknown;
    CallKind kind = CallKind::Kernel;
    Pass pass = Pass::Forward;
    const Meaning* meaning = &unknownMeaning();
    /// By the clock of its own rank; 0 if unknown.
    std::uint64_t time = 0;
    std::uint32_t firstTensor = 0;
    std::uint32_t tensorCount = 0;
    std::uint32_t firstAttribute = 0;
    std::uint32_t attributeCount = 0;

    bool operator==(const Execution&) const = default;
};

struct AttributeRecord {
    StringId name;
    StringId value;

    bool operator==(const AttributeRecord&) const = default;
};

struct TensorRecord {
    std::uint32_t execution = 0;
    std::uint32_t file = 0;
    StringId argument;
    StringId original;
    std::uint32_t slot = 0;
    std::uint64_t offset = 0;
    Direction io = Direction::Output;
    Content content = Content::Values;
    PortRole role = PortRole::Data;
    std::optional<bool> requiresGrad;

    bool operator==(const TensorRecord&) const = default;
};

/// What the producer recorded of a tensor whose values were dumped too. It shows values that are left from another run.
struct RecordedRange {
    std::uint32_t tensor = 0;
    /// NaN and infinities are as recorded.
    double min = 0;
    double max = 0;
};

/// A hash of all that a tensor's values depend on: its file with its stamp, its place in that, and its form.
/// It means something only among records with the same pools.
std::uint64_t contentKey(const FileRecord& file, const TensorRecord& tensor, FormId form);

/// A point in time of this process. What is settled later is hidden from a snapshot that was taken at it.
struct Moment {
    static Moment now();

    std::uint64_t tick = 0;
};

/// The statistics of a chunk's tensors. Any thread may settle the outcome of a tensor's scan, once, while others read.
class ChunkStatistics {
public:
    ChunkStatistics() = default;
    /// Those that are known are settled from the start. The others stay unknown for ever unless `mayBeScanned`.
    ChunkStatistics(std::vector<Statistics> known, bool mayBeScanned);

    bool isSettledAt(std::size_t tensor, Moment moment) const {
        if (m_ticks.empty()) {
            return m_statistics[tensor].known();
        }
        const std::uint64_t tick = m_ticks[tensor].load();
        return (tick == kWriting ? awaitTick(tensor) : tick) <= moment.tick;
    }
    /// Unknown until they are settled.
    const Statistics& at(std::size_t tensor, Moment moment) const {
        return isSettledAt(tensor, moment) ? m_statistics[tensor] : unknown();
    }
    /// The scan of a tensor with elements gives no statistics only if it fails.
    bool hasFailedAt(std::size_t tensor, Moment moment) const {
        return isSettledAt(tensor, moment) && !m_statistics[tensor].known();
    }

    bool mayChange() const { return !m_ticks.empty(); }

    /// Later calls have no effect.
    void settle(std::size_t tensor, Statistics statistics);
    void fail(std::size_t tensor) { settle(tensor, {}); }

private:
    static constexpr std::uint64_t kPending = UINT64_MAX;
    static constexpr std::uint64_t kWriting = UINT64_MAX - 1;

    static const Statistics& unknown();
    std::uint64_t awaitTick(std::size_t tensor) const;

    std::vector<Statistics> m_statistics;
    /// When each was settled. Empty if nothing can be scanned.
    std::vector<std::atomic<std::uint64_t>> m_ticks;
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
    /// Unit and cause.
    Message description;

    bool isDecoded() const { return description.key != kUndecodedOverflow; }
};

struct ReadFailure {
    Moment noted;
    Error error;
};

/// Consecutive executions of one place. Once it is in a catalog, only the outcomes of scans are added to it.
struct Chunk {
    std::span<const TensorRecord> tensorsOf(const Execution& execution) const {
        return std::span(tensors.items()).subspan(execution.firstTensor, execution.tensorCount);
    }
    std::span<const AttributeRecord> attributesOf(const Execution& execution) const {
        return std::span(attributes.items()).subspan(execution.firstAttribute, execution.attributeCount);
    }
    /// Takes what is known of each tensor, once all of them are there.
    void setStatistics(std::vector<Statistics> known);

    Place place;
    /// 0 if the chunks of this place must always be made again. In the last of them, a hash of all they were made from.
    std::uint64_t signature = 0;
    std::vector<FileRecord> files;
    /// Ranks and steps mostly make the same calls, and their chunks then share these.
    SharedArray<Execution> executions;
    SharedArray<AttributeRecord> attributes;
    SharedArray<TensorRecord> tensors;
    /// One for each tensor. They are apart from its record, as shapes often differ where all else is the same.
    SharedArray<FormId> forms;
    std::vector<OverflowRecord> overflows;
    std::vector<Error> problems;
    /// Sorted by tensor.
    std::vector<RecordedRange> recordedRanges;
    /// How the producer was told to limit the dump. Such a dump is complete for what it holds.
    std::vector<Message> limits;

    /// Where requests about the values of its tensors go.
    std::shared_ptr<const ValueSource> values;
    mutable ChunkStatistics statistics;
    mutable std::mutex readFailureMutex;
    mutable std::vector<ReadFailure> readFailures;
};

using ChunkList = std::vector<std::shared_ptr<const Chunk>>;

/// Tells a record from all others, in every snapshot that holds its chunk.
template <class Record>
struct RecordAddress {
    const Chunk* chunk = nullptr;
    std::uint32_t index = 0;

    auto operator<=>(const RecordAddress&) const = default;
};

using TensorAddress = RecordAddress<TensorRecord>;
using ExecutionAddress = RecordAddress<Execution>;

} // namespace dumpscope

template <class Record>
struct std::hash<dumpscope::RecordAddress<Record>> {
    std::size_t operator()(const dumpscope::RecordAddress<Record>& address) const noexcept {
        return dumpscope::Hash().add(std::hash<const void*>()(address.chunk)).add(address.index).value();
    }
};
