#include "core/source/folder/discovery.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/mounts.h"
#include "core/base/pool.h"
#include "core/base/system/path.h"
#include "core/base/text.h"
#include "core/formats/dump_format.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

struct Subfolder {
    std::string path;
    bool isLink = false;
};

struct Listing {
    Folder folder;
    std::vector<Subfolder> subfolders;
    std::vector<std::string> danglingLinks;
};

Result<Listing> list(const std::string& path, const std::stop_token& stop) {
    Listing listing{.folder = {.path = path}};
    const auto add = [&](const os::FolderEntry& entry) {
        if (entry.name.starts_with('.')) {
            return true;
        }
        if (entry.isFolder) {
            listing.subfolders.push_back({listing.folder.pathOf(entry.name), entry.isLink});
        } else {
            listing.folder.names.emplace_back(entry.name);
        }
        if (entry.isLink && !entry.isFolder && !os::statusOf(listing.folder.pathOf(entry.name))) {
            listing.danglingLinks.push_back(listing.folder.pathOf(entry.name));
        }
        return !stop.stop_requested();
    };
    RETURN_IF_ERROR(blaming(listFolder(path, add), path, translatable("the folder cannot be listed")));
    return listing;
}

std::string withoutClosingSlash(std::string path) {
    if (path.ends_with('/')) {
        path.pop_back();
    }
    return path;
}

/// Goes down level by level. Links wait until all real folders are done, so that a folder is known by its real name.
class Walk {
public:
    Walk(Discovery& result, const Job& job)
        : m_result(result), m_job(job), m_meter(job, translated("Listing files"), 0) {}

    void add(Subfolder folder) {
        std::vector<std::string>& queue = folder.isLink ? m_links : m_next;
        queue.push_back(std::move(folder.path));
    }

    void run() {
        while (!m_job.stopped() && !(m_next.empty() && m_links.empty())) {
            std::vector<std::string> level = std::exchange(m_next.empty() ? m_links : m_next, {});
            std::ranges::sort(level);
            level = newOnesAmong(std::move(level));
            std::vector<Result<Listing>> listings(level.size());
            parallelFor(level.size(), [&](std::size_t i) {
                listings[i] = list(level[i], m_job.stop);
                m_meter.advance(1);
            });
            for (Result<Listing>& listing : listings) {
                take(listing);
            }
        }
    }

    bool isNew(const std::string& path) { return isNew(os::statusOf(path + "/")); }

private:
    bool isNew(const os::Outcome<os::FileStatus>& status) { return !status || m_seen.insert(status->identity).second; }

    /// Of several paths to one folder, the first stays.
    std::vector<std::string> newOnesAmong(std::vector<std::string> paths) {
        std::vector<os::Outcome<os::FileStatus>> statuses(paths.size());
        parallelFor(paths.size(), [&](std::size_t i) { statuses[i] = os::statusOf(paths[i] + "/"); });
        std::vector<std::string> newOnes;
        for (std::size_t i = 0; i < paths.size(); ++i) {
            if (isNew(statuses[i])) {
                newOnes.push_back(std::move(paths[i]));
            }
        }
        return newOnes;
    }

    void take(Result<Listing>& listing) {
        if (!listing) {
            m_result.problems.push_back(listing.error());
            return;
        }
        for (Subfolder& subfolder : listing->subfolders) {
            // A link to a folder above would bring in everything beside the dump.
            if (!subfolder.isLink ||
                !subfolder.path.starts_with(withoutClosingSlash(resolvedPath(subfolder.path)) + "/")) {
                add(std::move(subfolder));
            }
        }
        std::ranges::move(listing->danglingLinks, std::back_inserter(m_result.danglingLinks));
        if (!listing->folder.names.empty()) {
            m_result.folders.push_back(std::move(listing->folder));
        } else if (listing->subfolders.empty()) {
            m_result.emptyFolders.push_back(std::move(listing->folder.path));
        }
    }

    Discovery& m_result;
    const Job& m_job;
    ProgressMeter m_meter;
    std::vector<std::string> m_next;
    std::vector<std::string> m_links;
    std::set<decltype(os::FileStatus::identity)> m_seen;
};

} // namespace

Result<std::string> realPathOf(const std::string& path) {
    os::Outcome<std::string> found = os::realPath(path);
    if (!found) {
        if (std::string inArchive = resolvedPath(path); findMountedFile(inArchive) || isMountedFolder(inArchive)) {
            return inArchive;
        }
    }
    ASSIGN_OR_RETURN(std::string real, blaming(std::move(found), path, translatable("cannot be opened")));
    if (isFolder(real)) {
        return real;
    }
    // A link to a file keeps its own name, which is what describes the tensor.
    return joinPath(withoutClosingSlash(resolvedPath(os::folderOf(path))), os::textOf(os::pathOf(path).filename()));
}

Result<Discovery> discover(std::span<const std::string> paths, const Job& job) {
    Discovery result;
    Walk walk(result, job);
    std::map<std::string, std::set<std::string>> chosenFiles;
    for (const std::string& path : paths) {
        ASSIGN_OR_RETURN(const std::string real, realPathOf(path));
        result.paths.push_back(real);
        if (isFolder(real) || isMountedFolder(real)) {
            walk.add({withoutClosingSlash(real)});
            continue;
        }
        const std::string folder = real.substr(0, real.rfind('/'));
        chosenFiles[folder].emplace(afterLast(real, '/'));
        for (const DumpFormat* format : dumpFormats()) {
            if (std::string beside = format->folderBeside(real); !beside.empty() && isFolder(beside)) {
                walk.add({std::move(beside)});
            }
        }
    }
    walk.run();
    if (job.stopped()) {
        return cancelled();
    }
    for (const auto& [path, names] : chosenFiles) {
        if (walk.isNew(path)) {
            result.folders.push_back({.path = path, .names = {names.begin(), names.end()}, .filesWereChosen = true});
        }
    }
    std::ranges::sort(result.folders, {}, &Folder::path);
    return result;
}

} // namespace dumpscope
