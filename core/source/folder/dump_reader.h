#pragma once

#include "core/base/job.h"
#include "core/base/number_set.h"
#include "core/catalog/catalog.h"
#include "core/catalog/reinterpretation.h"
#include "core/source/scan.h"

namespace dumpscope {

class IndexFile;
struct Unit;

/// One of `count` workers' share of the steps and ranks, which are dealt out in turn.
struct Shard {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
};

/// What can be told about a dump without opening its files.
struct Survey {
    /// A hash of the steps and ranks of all shards together.
    std::uint64_t plan = 0;
    /// A hash of the names, sizes and times of this shard's files.
    std::uint64_t signature = 0;
};

struct ReadOptions {
    /// Other steps and ranks are not opened at all.
    NumberSet steps;
    NumberSet ranks;
    std::vector<Reinterpretation> reinterpretations;
    /// Where the index is kept. Empty for none.
    std::string cacheFolder;
    /// Lets a later `read` skip what has not changed even without an index, at the cost of examining each file.
    bool willReadAgain = false;
    OpenTensorHandler whileOpen;
    /// Graph files beside those that are found.
    std::vector<std::string> graphs;
    /// A later read keeps the steps that a running job has deleted meanwhile, with their statistics.
    bool keepsDeletedSteps = false;
    Shard shard;
    /// What has no step or rank passes the choice of them.
    bool keepsUnnumbered = false;
};

bool admits(const ReadOptions& options, const Place& place);

/// Turns folders into a catalog, from names and headers. For one thread at a time.
class DumpReader {
public:
    using SnapshotHandler = std::function<void(const Catalog&)>;

    DumpReader(std::vector<std::string> paths, ReadOptions options);
    ~DumpReader();

    /// Reads what is there now; what is unchanged since the index was saved, or since the last call, is not read again.
    /// `onSnapshot` is given the catalog as it grows, from any thread but never from two at once.
    Result<Catalog> read(const Job& job, const SnapshotHandler& onSnapshot = {});

    /// What the index holds, with no file of the dump looked at: provisional until `read` is done. May be empty.
    Catalog recall(const Job& job);

    Result<Survey> survey(const Job& job);

    /// Keeps all that has been read and scanned so far for the next time, also after a cancelled job.
    Result<> saveIndex();

private:
    class Pass;
    struct Listing;

    Result<Listing> list(const Job& job);
    /// A hash of what, beside its own files, the records of a place depend on.
    std::uint64_t settingsSignature() const;

    std::vector<std::string> m_paths;
    ReadOptions m_options;
    std::shared_ptr<Pools> m_pools = std::make_shared<Pools>();
    std::unique_ptr<IndexFile> m_index;
    /// Kept as long as its files stay the same, so that they are read once.
    std::shared_ptr<const GraphSet> m_graphs;
    std::uint64_t m_graphsSignature = 0;
    /// The places that were read to their end.
    std::map<Place, ChunkList> m_whole;
};

/// The user's cache folder for this program, or empty if there is none.
std::string defaultCacheFolder();

} // namespace dumpscope
