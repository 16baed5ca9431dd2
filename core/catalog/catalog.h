#pragma once

#include "core/catalog/chunk.h"
#include "core/formats/cann/host_log.h"

#include <map>
#include <memory>
#include <span>

namespace dumpscope {

/// Tensors are numbered from 0 in the order of the catalog: by run, step and rank, then as they were executed.
using TensorId = Id<TensorRecord>;

/// All about one tensor. Cheap to copy, and valid as long as any catalog holds its chunk.
class TensorView {
public:
    TensorView(const Pools& pools, const Chunk& chunk, std::uint32_t index, TensorId id)
        : m_pools(&pools), m_chunk(&chunk), m_index(index), m_id(id) {}

    TensorId id() const { return m_id; }
    const TensorRecord& record() const { return m_chunk->tensors[m_index]; }
    const Execution& execution() const { return m_chunk->executions[record().execution]; }
    const Place& place() const { return m_chunk->place; }
    const Chunk& chunk() const { return *m_chunk; }
    const FileRecord& file() const { return m_chunk->files[record().file]; }

    const std::string& op() const { return m_pools->strings[execution().name]; }
    const std::string& opType() const { return m_pools->strings[execution().type]; }
    const std::string& scope() const { return m_pools->strings[execution().scope]; }
    const std::string& argument() const { return m_pools->strings[record().argument]; }
    const std::string& original() const { return m_pools->strings[record().original]; }
    Direction io() const { return record().io; }
    std::uint32_t slot() const { return record().slot; }
    std::string path() const { return file().path(m_pools->strings); }
    const TensorForm& form() const { return m_pools->forms[record().form]; }

    /// Becomes `Unreadable` if the scan fails on it.
    Content content() const { return slotOfStatistics().failed() ? Content::Unreadable : record().content; }
    bool hasElements() const { return content() == Content::Values && form().hasElements(); }
    bool awaitsScan() const { return !slotOfStatistics().settled() && hasElements(); }
    const Statistics& statistics() const { return slotOfStatistics().statistics(); }

    /// Why a tensor has no values to show or check. Empty if it has.
    std::string_view whyNoValues() const;

    void setSummary(const Summary& summary) const { slotOfStatistics().settle(Statistics(summary)); }
    void setUnreadable(const Error& error) const;

    /// The tensors of the same execution, this one included.
    std::vector<TensorView> siblings() const;
    std::vector<Attribute> attributes() const;

private:
    StatisticsSlot& slotOfStatistics() const { return m_chunk->statistics[m_index]; }

    const Pools* m_pools;
    const Chunk* m_chunk;
    std::uint32_t m_index;
    TensorId m_id;
};

/// "input 0"
std::string portText(const TensorView& tensor);
/// "step 2, rank 1"; empty if neither is known.
std::string placeText(const Place& place);

class GraphSet;

struct GraphKey {
    std::string run;
    std::optional<std::int64_t> rank;
    std::optional<std::uint32_t> graph;

    auto operator<=>(const GraphKey&) const = default;
};

struct HostLog {
    std::string path;
    /// What it held, if the file itself is not at hand.
    std::optional<std::vector<cann::LoggedIncident>> incidents;

    Result<std::vector<cann::LoggedIncident>> read(const std::stop_token& stop) const {
        return incidents ? *incidents : cann::readHostLog(path, stop);
    }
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
};

/// The one model of a dump, whatever its format. A copy is a snapshot that shares all records with the original.
class Catalog {
public:
    Catalog() : Catalog(std::make_shared<Pools>(), std::make_shared<CatalogNotes>()) {}
    Catalog(std::shared_ptr<const Pools> pools, std::shared_ptr<const CatalogNotes> notes)
        : m_pools(std::move(pools)), m_notes(std::move(notes)) {}

    void append(std::shared_ptr<const Chunk> chunk);

    std::size_t size() const { return m_starts.back(); }
    TensorView operator[](TensorId id) const;

    const Pools& pools() const { return *m_pools; }
    const CatalogNotes& notes() const { return *m_notes; }
    const GraphSet& graphs() const;
    /// Whether both are the same snapshot.
    bool isSameAs(const Catalog& other) const { return m_notes == other.m_notes && m_chunks == other.m_chunks; }
    const ChunkList& chunks() const { return m_chunks; }
    bool hasSeveralRuns() const {
        return !m_chunks.empty() && m_chunks.front()->place.run != m_chunks.back()->place.run;
    }

    TensorView tensorIn(std::size_t chunk, std::uint32_t index) const {
        return {*m_pools, *m_chunks[chunk], index, TensorId(m_starts[chunk] + index)};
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

    /// The files that could not be read, so far, sorted by name.
    std::vector<Error> problems() const;

private:
    std::shared_ptr<const Pools> m_pools;
    std::shared_ptr<const CatalogNotes> m_notes;
    ChunkList m_chunks;
    /// The id of each chunk's first tensor, and then the total.
    std::vector<std::size_t> m_starts{0};
};

} // namespace dumpscope
