#pragma once

#include "core/catalog/chunk.h"
#include "core/catalog/kernel_fault.h"
#include "core/ops/arguments.h"

#include <map>
#include <memory>
#include <span>
#include <stop_token>

namespace dumpscope {

/// Tensors are numbered from 0 in the order of the catalog: by run, step and rank, then as they were executed.
using TensorId = Id<TensorRecord>;

/// All about one tensor, as it was when its catalog was taken. Cheap to copy, and valid as long as any catalog holds
/// its chunk.
class TensorView {
public:
    TensorView(const Pools& pools, const Chunk& chunk, std::uint32_t index, TensorId id, Moment moment)
        : m_pools(&pools), m_chunk(&chunk), m_index(index), m_id(id), m_moment(moment) {}

    /// The same tensor with all that has been scanned by now.
    TensorView latest() const {
        // Taking the time makes threads wait for each other.
        return {*m_pools, *m_chunk, m_index, m_id, m_chunk->statistics.mayChange() ? Moment::now() : m_moment};
    }

    TensorId id() const { return m_id; }
    TensorAddress address() const { return {m_chunk, m_index}; }
    ExecutionAddress executionAddress() const { return {m_chunk, record().execution}; }
    /// These give copies, so that nobody takes a record's pointer for its identity: chunks share their records.
    TensorRecord record() const { return m_chunk->tensors[m_index]; }
    Execution execution() const { return m_chunk->executions[record().execution]; }
    /// Its place among the tensors of its execution.
    std::uint32_t indexInExecution() const { return m_index - execution().firstTensor; }
    const Place& place() const { return m_chunk->place; }
    const Chunk& chunk() const { return *m_chunk; }
    const Pools& pools() const { return *m_pools; }
    const FileRecord& file() const { return m_chunk->files[record().file]; }

    const std::string& op() const { return m_pools->strings[execution().name]; }
    const std::string& opType() const { return m_pools->strings[execution().type]; }
    const std::string& scope() const { return m_pools->strings[execution().scope]; }
    const std::string& argument() const { return m_pools->strings[record().argument]; }
    const std::string& original() const { return m_pools->strings[record().original]; }
    Direction io() const { return record().io; }
    std::uint32_t slot() const { return record().slot; }
    std::string path() const { return file().path(m_pools->strings); }
    FormId formId() const { return m_chunk->forms[m_index]; }
    const TensorForm& form() const { return m_pools->forms[formId()]; }

    /// For a backward call, the meaning of the function whose gradients it computes.
    const Meaning& meaning() const { return *execution().meaning; }
    Pass pass() const { return execution().pass; }
    CallKind callKind() const { return execution().kind; }
    Framework framework() const { return execution().framework; }
    const std::string& producer() const { return m_pools->strings[execution().producer]; }
    /// Empty outside any module, or if the dump does not say.
    const std::string& module() const { return m_pools->strings[execution().module]; }
    /// Empty if the dump has none; a graph may.
    const std::string& stack() const { return m_pools->strings[execution().stack]; }
    /// Those of its execution that are no tensors.
    std::vector<Argument> arguments() const;

    PortRole role() const { return record().role; }
    /// Its entry in the operator's signature, or null.
    const SignatureEntry* parameter() const;
    /// Of an input, its position among the operands: 1 for a denominator, also by keyword or in a reversed call.
    std::optional<std::uint32_t> operandPosition() const;

    /// `Unreadable` if its scan has failed.
    Content content() const {
        const bool hasFailed =
            record().content == Content::Values && m_chunk->statistics.hasFailedAt(m_index, m_moment);
        return hasFailed ? Content::Unreadable : record().content;
    }
    bool hasElements() const { return content() == Content::Values && form().hasElements(); }
    bool awaitsScan() const { return !m_chunk->statistics.isSettledAt(m_index, m_moment) && hasElements(); }
    const Statistics& statistics() const { return m_chunk->statistics.at(m_index, m_moment); }
    /// Why a tensor has no values to show or check. Empty if it has.
    Message reasonForNoValues() const;

    /// These show in later snapshots only.
    void setSummary(const Summary& summary) const { m_chunk->statistics.settle(m_index, Statistics(summary)); }
    void setUnreadable(const Error& error) const;

    /// The tensors of the same execution, this one included.
    std::vector<TensorView> siblings() const;
    /// All that the dump says of its execution beside tensors and the stack, as it is written there.
    std::vector<Attribute> attributes() const;

private:
    const Pools* m_pools;
    const Chunk* m_chunk;
    std::uint32_t m_index;
    TensorId m_id;
    Moment m_moment;
};

/// "input 0"
std::string portText(const TensorView& tensor);
/// "step 2, rank 1"; empty if neither is known.
std::string placeText(const Place& place);

class GraphSet;
struct Mount;

struct GraphKey {
    std::string run;
    std::optional<std::int64_t> rank;
    std::optional<std::uint32_t> graph;

    auto operator<=>(const GraphKey&) const = default;
};

struct HostLog {
    std::string path;
    /// In bytes; it tells when the log has grown.
    std::uint64_t size = 0;
    std::function<Result<std::vector<LoggedIncident>>(const std::stop_token&)> read;
};

/// What was learnt about the opened folders as a whole.
struct CatalogNotes {
    /// As they were opened, made absolute.
    std::vector<std::string> paths;
    /// The folders that hold dump files; false for an ordinary one from which single files were chosen.
    std::map<std::string, bool> folders;
    /// The steps in which each graph ran, dumped or not, in order.
    std::map<GraphKey, std::vector<std::int64_t>> histories;
    std::vector<Error> problems;
    /// Null if there are none.
    std::shared_ptr<const GraphSet> graphs;
    std::vector<HostLog> logs;
    /// The bundles that were found; they are what the catalog holds only if there are no `folders`.
    std::vector<std::string> bundles;
    /// The archives and compressed files that were found or chosen, read or not.
    std::vector<std::string> archives;
    /// Keeps what was unpacked from them readable.
    std::vector<std::shared_ptr<const Mount>> mounts;
};

/// The one model of a dump, whatever its format. It is a snapshot: what it shows never changes, whatever is read or
/// scanned meanwhile. Copies share all records.
class Catalog {
public:
    Catalog();
    Catalog(std::shared_ptr<const Pools> pools, std::shared_ptr<const CatalogNotes> notes)
        : m_pools(std::move(pools)), m_notes(std::move(notes)) {}

    void append(std::shared_ptr<const Chunk> chunk);
    /// The same tensors with all that has been scanned by now.
    Catalog latest() const;

    std::size_t size() const { return m_starts.back(); }
    TensorView operator[](TensorId id) const {
        std::size_t chunk = m_chunksOfStretches[id.index() / kStretch];
        while (m_starts[chunk + 1] <= id.index()) {
            ++chunk;
        }
        return tensorIn(chunk, static_cast<std::uint32_t>(id.index() - m_starts[chunk]));
    }

    const Pools& pools() const { return *m_pools; }
    const CatalogNotes& notes() const { return *m_notes; }
    const GraphSet& graphs() const;
    /// Whether both have the same tensors, scanned or not.
    bool isSameAs(const Catalog& other) const { return m_notes == other.m_notes && m_chunks == other.m_chunks; }
    const ChunkList& chunks() const { return m_chunks; }
    bool hasSeveralRuns() const {
        return !m_chunks.empty() && m_chunks.front()->place.run != m_chunks.back()->place.run;
    }

    TensorView tensorIn(std::size_t chunk, std::uint32_t index) const {
        return {*m_pools, *m_chunks[chunk], index, TensorId(m_starts[chunk] + index), m_moment};
    }

    template <class Visit>
    void forEachIn(std::size_t chunk, Visit visit) const {
        for (std::uint32_t index = 0; index < m_chunks[chunk]->tensors.size(); ++index) {
            visit(tensorIn(chunk, index));
        }
    }

    template <class Visit>
    void forEach(Visit visit) const {
        for (std::size_t chunk = 0; chunk < m_chunks.size(); ++chunk) {
            forEachIn(chunk, visit);
        }
    }

    /// The files that could not be read, sorted by name.
    std::vector<Error> problems() const;

private:
    static constexpr std::size_t kStretch = 256;

    std::shared_ptr<const Pools> m_pools;
    std::shared_ptr<const CatalogNotes> m_notes;
    ChunkList m_chunks;
    /// The id of each chunk's first tensor, and then the total.
    std::vector<std::size_t> m_starts{0};
    /// For each `kStretch` tensors, the chunk of the first.
    std::vector<std::uint32_t> m_chunksOfStretches;
    Moment m_moment = Moment::now();
};

} // namespace dumpscope
