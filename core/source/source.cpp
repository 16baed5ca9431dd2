#include "core/source/source.h"

#include "core/base/system/host.h"
#include "core/source/bundle/bundle_source.h"
#include "core/source/folder/folder_source.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// Paths of this machine. Only a listing tells whether they hold a dump, or else bundles.
class LocalSource final : public Source {
public:
    LocalSource(std::vector<std::string> paths, ReadOptions options)
        : m_options(options), m_folders(std::move(paths), std::move(options)) {}

    Result<Catalog> read(const Job& job, const SnapshotHandler& onSnapshot) override {
        ASSIGN_OR_RETURN(Catalog dump, m_folders.read(job, onSnapshot));
        const CatalogNotes& notes = dump.notes();
        if (notes.folders.empty() && !notes.bundles.empty()) {
            return readBundles(dump, m_options, job);
        }
        if (const auto chosen = std::ranges::find_first_of(notes.bundles, notes.paths); chosen != notes.bundles.end()) {
            return fail(*chosen, Message("a bundle cannot be opened together with a dump"));
        }
        return dump;
    }

    Catalog recall(const Job& job) override { return m_folders.recall(job); }
    Result<Survey> survey(const Job& job) override { return m_folders.survey(job); }
    Result<> saveIndex() override { return m_folders.saveIndex(); }

private:
    ReadOptions m_options;
    FolderSource m_folders;
};

} // namespace

bool admits(const ReadOptions& options, const Place& place) {
    const auto passes = [&](const NumberSet& chosen, std::optional<std::int64_t> number) {
        return (options.keepsUnnumbered && !number) || chosen.admits(number);
    };
    return passes(options.steps, place.step) && passes(options.ranks, place.rank);
}

std::unique_ptr<Source> openSource(std::vector<std::string> paths, ReadOptions options) {
    return std::make_unique<LocalSource>(std::move(paths), std::move(options));
}

std::string defaultCacheFolder() {
    const std::string caches = os::cacheFolder();
    return caches.empty() ? caches : joinPath(caches, "dumpscope");
}

} // namespace dumpscope
