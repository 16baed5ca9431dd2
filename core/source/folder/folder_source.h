#pragma once

#include "core/source/folder/discovery.h"
#include "core/source/source.h"

namespace dumpscope {

class IndexFile;
struct Unit;

/// Turns folders into a catalog, from names and headers. It only notes the bundles that lie there.
class FolderSource : public Source {
public:
    FolderSource(std::vector<std::string> paths, ReadOptions options);
    ~FolderSource() override;

    Result<Catalog> read(const Job& job, const SnapshotHandler& onSnapshot) override;
    Catalog recall(const Job& job) override;
    Result<Survey> survey(const Job& job) override;
    Result<> saveIndex() override;

private:
    // A source that knows more kinds of folder finds and places them itself.
    virtual Result<Discovery> discoverFiles(std::span<const std::string> paths, const ReadOptions& options,
                                            const Job& job);
    virtual std::vector<Unit> placeAll(std::vector<Folder> folders) const;

    class Reading;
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
    /// What a cancelled reading has scanned of the others. It goes into the index, so that the next can resume.
    std::map<Place, ChunkList> m_unfinished;
};

} // namespace dumpscope
