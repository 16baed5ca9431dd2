#include "core/source/folder/discovery.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/base/system/path.h"
#include "core/base/text.h"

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
};

Result<Listing> list(const std::string& path, const std::stop_token& stop) {
    Listing listing{.folder = {.path = path}};
    const auto add = [&](const os::FolderEntry& entry) {
        if (!entry.name.starts_with('.')) {
            entry.isFolder ? listing.subfolders.push_back({listing.folder.pathOf(entry.name), entry.isLink})
                           : listing.folder.nameList.append(entry.name).push_back('\0');
        }
        return !stop.stop_requested();
    };
    RETURN_IF_ERROR(blaming(os::listFolder(path + "/", add), path, translatable("the folder cannot be listed")));
    return listing;
}

std::string withoutClosingSlash(std::string path) {
    path.resize(path.size() - (path.ends_with('/') ? 1 : 0));
    return path;
}

/// Goes down level by level. Links wait until all real folders are done, so that a folder is known by its real name.
class Walk {
public:
    Walk(Discovery& result, const Job& job)
        : m_result(result), m_job(job), m_meter(job, translated("Listing files"), 0) {}

    void add(Subfolder folder) { (folder.isLink ? m_links : m_next).push_back(std::move(folder.path)); }

    void run() {
        while (!m_job.stopped() && !(m_next.empty() && m_links.empty())) {
            std::vector<std::string> level = std::exchange(m_next.empty() ? m_links : m_next, {});
            std::ranges::sort(level);
            std::erase_if(level, [this](const std::string& path) { return !isNew(path); });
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

    bool isNew(const std::string& path) {
        const os::Outcome<os::FileStatus> status = os::statusOf(path + "/");
        return !status || m_seen.insert(status->identity).second;
    }

private:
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
        if (!listing->folder.nameList.empty()) {
            m_result.folders.push_back(std::move(listing->folder));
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

std::vector<std::string_view> Folder::names() const {
    std::vector<std::string_view> all;
    all.reserve(static_cast<std::size_t>(std::ranges::count(nameList, '\0')));
    for (std::size_t at = 0; at < nameList.size(); at += all.back().size() + 1) {
        all.emplace_back(&nameList[at]);
    }
    return all;
}

std::string Folder::pathOf(std::string_view name) const {
    return joinPath(path, name);
}

Result<std::string> realPathOf(const std::string& path) {
    ASSIGN_OR_RETURN(std::string real, blaming(os::realPath(path), path, translatable("cannot be opened")));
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
        if (isFolder(real)) {
            walk.add({withoutClosingSlash(real)});
            continue;
        }
        const std::string folder = real.substr(0, real.rfind('/'));
        chosenFiles[folder].emplace(afterLast(real, '/'));
        if (std::string values = joinPath(folder, "dump_tensor_data"); real.ends_with(".json") && isFolder(values)) {
            walk.add({std::move(values)});
        }
    }
    walk.run();
    if (job.stopped()) {
        return cancelled();
    }
    for (const auto& [path, names] : chosenFiles) {
        if (walk.isNew(path)) {
            Folder& folder = result.folders.emplace_back(Folder{.path = path, .filesWereChosen = true});
            for (const std::string& name : names) {
                folder.nameList.append(name).push_back('\0');
            }
        }
    }
    std::ranges::sort(result.folders, {}, &Folder::path);
    return result;
}

std::vector<std::string> entriesOf(const std::string& folder) {
    const Listing listing = list(folder, {}).value_or(Listing());
    const std::vector<std::string_view> files = listing.folder.names();
    std::vector<std::string> entries(files.begin(), files.end());
    for (const Subfolder& subfolder : listing.subfolders) {
        entries.emplace_back(afterLast(subfolder.path, '/'));
    }
    std::ranges::sort(entries);
    return entries;
}

} // namespace dumpscope
