#pragma once

#include "core/base/job.h"
#include "core/base/number_set.h"
#include "core/catalog/catalog.h"
#include "core/catalog/graph_set.h"
#include "core/formats/reinterpretation.h"
#include "core/source/scan.h"

namespace dumpscope {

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
    /// All values will be scanned. Where files are slow, that is then done while each is open for its header.
    bool willScanAll = false;
    /// The process ends soon after the source, so its millions of records need not be freed one by one.
    bool lastsUntilExit = false;
    OpenTensorHandler whileOpen;
    /// Graph files beside those that are found.
    std::vector<std::string> graphs;
    /// The same for graphs that have no file here. Each has a checksum.
    std::vector<GraphSet::Entry> sentGraphs;
    /// A later read keeps the steps that a running job has deleted meanwhile, with their statistics.
    bool keepsDeletedSteps = false;
    Shard shard;
    /// What has no step or rank passes the choice of them.
    bool keepsUnnumbered = false;
    /// Given the headline of the diagnosis, if a server has it while the rows of the catalog are still on their way.
    std::function<void(const std::string& headline)> onEarlyVerdict;
};

bool admits(const ReadOptions& options, const Place& place);

/// Where a run comes from. It gives catalogs, and with them graphs, logs and a `ValueSource` for each chunk, which all
/// outlive it. For one thread at a time.
class Source {
public:
    using SnapshotHandler = std::function<void(const Catalog&)>;

    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Reads what is there now. Call it again to learn of changes: what is unchanged is not read twice.
    /// `onSnapshot` may be empty. It is given the catalog as it grows, from any thread but never from two at once.
    virtual Result<Catalog> read(const Job& job, const SnapshotHandler& onSnapshot) = 0;
    Result<Catalog> read(const Job& job) { return read(job, {}); }

    /// What was kept from an earlier time, with no file of the run looked at: provisional until `read` is done. May be
    /// empty.
    virtual Catalog recall(const Job& job) = 0;

    virtual Result<Survey> survey(const Job& job) = 0;

    /// Keeps all that has been read and scanned so far for the next time, also after a cancelled job.
    virtual Result<> saveIndex() = 0;
};

/// The one door to whatever a user may open. Nothing is touched before the first call of the source.
std::unique_ptr<Source> openSource(std::vector<std::string> paths, ReadOptions options = {});

/// The user's cache folder for this program, or empty if there is none.
std::string defaultCacheFolder();

} // namespace dumpscope
