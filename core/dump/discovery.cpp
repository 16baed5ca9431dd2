#include "core/dump/discovery.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/base/text.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

namespace dumpscope {
namespace {

namespace fs = std::filesystem;

struct Subfolder {
    std::string path;
    bool isLink = false;
};

struct Listing {
    Folder folder;
    std::vector<Subfolder> subfolders;
};

Result<Listing> list(const std::string& path, const std::stop_token& stop) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(path.empty() ? "/" : path.c_str()), ::closedir);
    if (!stream) {
        return systemError(path, "the folder cannot be listed");
    }
    Listing listing{.folder = {.path = path}};
    errno = 0;
    for (const dirent* entry = nullptr; !stop.stop_requested() && (entry = ::readdir(stream.get())) != nullptr;
         errno = 0) {
        const std::string_view name = entry->d_name;
        if (name.starts_with('.')) {
            continue;
        }
        struct stat status{};
        const bool mustAsk = entry->d_type == DT_UNKNOWN || entry->d_type == DT_LNK;
        if (entry->d_type == DT_DIR ||
            (mustAsk && ::fstatat(::dirfd(stream.get()), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode))) {
            listing.subfolders.push_back({listing.folder.pathOf(name), entry->d_type == DT_LNK});
        } else {
            listing.folder.nameList.append(name).push_back('\0');
        }
    }
    if (errno != 0) {
        return systemError(path, "the folder cannot be listed");
    }
    return listing;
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
        struct stat status{};
        return ::stat((path + "/").c_str(), &status) != 0 || m_seen.emplace(status.st_dev, status.st_ino).second;
    }

private:
    void take(Result<Listing>& listing) {
        if (!listing) {
            m_result.problems.push_back(listing.error());
            return;
        }
        for (Subfolder& subfolder : listing->subfolders) {
            // A link to a folder above would bring in everything beside the dump.
            std::error_code ignored;
            const std::string target = subfolder.isLink ? fs::canonical(subfolder.path, ignored).string() : "";
            if (!subfolder.isLink || !subfolder.path.starts_with(target == "/" ? target : target + "/")) {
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
    std::set<std::pair<dev_t, ino_t>> m_seen;
};

std::string withoutClosingSlash(const fs::path& path) {
    return path == "/" ? std::string() : path.string();
}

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
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) {
        return fail(path, "cannot be opened: " + error.message());
    }
    // A link to a file keeps its own name, which is what describes the tensor.
    return fs::is_directory(real, error)
               ? real
               : fs::canonical(fs::absolute(path, error).parent_path(), error) / fs::path(path).filename();
}

Result<Discovery> discover(std::span<const std::string> paths, const Job& job) {
    Discovery result;
    Walk walk(result, job);
    std::map<std::string, std::set<std::string>> chosenFiles;
    for (const std::string& path : paths) {
        ASSIGN_OR_RETURN(const fs::path real, realPathOf(path));
        result.paths.push_back(real);
        std::error_code error;
        if (fs::is_directory(real, error)) {
            walk.add({withoutClosingSlash(real)});
            continue;
        }
        const fs::path folder = real.parent_path();
        const fs::path name = real.filename();
        chosenFiles[withoutClosingSlash(folder)].insert(name);
        if (name.extension() == ".json" && fs::is_directory(folder / "dump_tensor_data", error)) {
            walk.add({folder / "dump_tensor_data"});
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
