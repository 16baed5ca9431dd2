#include "core/source/archive/archive_source.h"

#include "core/base/pool.h"
#include "core/formats/dump_format.h"
#include "core/source/archive/packed_name.h"
#include "core/source/folder/passed_over.h"

#include <algorithm>
#include <set>

namespace dumpscope {
namespace {

constexpr int kDeepestNesting = 4;
/// A compressed file of an unknown name may be a table that belongs to the dump, unless it is large.
constexpr std::uint64_t kLargestUnknownFile = 16 * kMiB;

struct PackedFile {
    std::string unpackedPath() const { return joinPath(path.substr(0, path.rfind('/')), stem); }
    std::string mountPath() const {
        if (packing == Packing::Archive) {
            return path;
        }
        // A file that lies there would hide it.
        return os::statusOf(unpackedPath()) ? joinPath(path, stem) : unpackedPath();
    }

    std::string path;
    Packing packing = Packing::Archive;
    std::string stem;
    bool wasChosen = false;
    /// Where a compressed file is to be listed.
    Folder* folder = nullptr;
    /// Shared with the archives around it.
    std::shared_ptr<UnpackBudget> budget;

    // What became of it:
    std::shared_ptr<const Mount> mount;
    std::optional<Probe> probe;
    std::optional<Error> failure;
};

std::optional<PackedFile> asChosenPackedFile(const std::string& path) {
    const std::string_view name = afterLast(path, '/');
    if (isFolder(path)) {
        return std::nullopt;
    }
    std::optional<PackedName> packed = packedNameOf(name);
    const auto isArchive = [&] { return File::open(path).map(hasArchiveContent).value_or(false); };
    if (packed && packed->packing == Packing::Archive) {
        // PyTorch's checkpoints are often called "model.pth.tar".
        if ((stemOf(packed->stem, ".pth") || stemOf(packed->stem, ".pt")) && !isArchive()) {
            return std::nullopt;
        }
    } else if (recogniseFile(packed ? packed->stem : name).kind == FileKind::Other && isArchive()) {
        packed = PackedName{Packing::Archive, packed ? packed->stem : name};
    }
    if (!packed) {
        return std::nullopt;
    }
    return PackedFile{.path = path, .packing = packed->packing, .stem = std::string(packed->stem), .wasChosen = true};
}

template <class Item>
void moveAll(std::vector<Item>& from, std::vector<Item>& to) {
    std::ranges::move(from, std::back_inserter(to));
}

} // namespace

/// One listing.
class ArchiveSource::Search {
public:
    Search(const Findings& earlier, const ReadOptions& options, const Job& job)
        : m_earlier(earlier), m_options(options), m_job(job) {}

    Result<Discovery> run(std::span<const std::string> paths) {
        std::vector<std::string> readable;
        for (const std::string& path : paths) {
            openArchivesAbove(path);
            ASSIGN_OR_RETURN(std::string real, realPathOf(path));
            if (std::optional<std::string> opened = openChosen(real)) {
                readable.push_back(std::move(*opened));
            }
            m_result.paths.push_back(std::move(real));
        }
        if (readable.empty() && !m_result.problems.empty() && !m_job.stopped()) {
            return tl::make_unexpected(m_result.problems.front());
        }
        RETURN_IF_ERROR(addAll(readable, nullptr, 0));
        std::ranges::sort(m_result.folders, {}, &Folder::path);
        m_result.mounts = m_findings.mounts;
        return std::move(m_result);
    }

    Findings& findings() { return m_findings; }

private:
    /// A path may go on inside an archive, as those in reports do.
    void openArchivesAbove(const std::string& path) {
        if (os::statusOf(path)) {
            return;
        }
        const std::string whole = resolvedPath(path);
        for (std::size_t end = whole.find('/', 1); end != std::string::npos; end = whole.find('/', end + 1)) {
            if (const std::string above = whole.substr(0, end); stampOf(above)) {
                openChosen(above);
            }
        }
    }

    /// The path under which its content is, if it has any.
    std::optional<std::string> openChosen(const std::string& path) {
        std::optional<PackedFile> packed = asChosenPackedFile(path);
        if (!packed) {
            return path;
        }
        unpackAll({&*packed, 1});
        if (!take(*packed)) {
            return std::nullopt;
        }
        if (packed->packing == Packing::Archive) {
            m_budgets[path] = packed->budget;
        } else if (packed->mount->path != packed->unpackedPath()) {
            m_findings.layout.push_back({path, path.substr(0, path.rfind('/'))});
        }
        return packed->mount->path;
    }

    /// Lists the paths, and then the archives that are found there.
    Result<> addAll(std::span<const std::string> paths, const std::shared_ptr<UnpackBudget>& budget, int depth) {
        ASSIGN_OR_RETURN(Discovery found, discover(paths, m_job));
        std::vector<PackedFile> packedFiles;
        for (Folder& folder : found.folders) {
            addPackedFiles(folder, budget ? budget : budgetAbove(folder.path), packedFiles);
        }
        std::ranges::sort(packedFiles, {}, &PackedFile::path);
        if (depth == kDeepestNesting) {
            for (PackedFile& packed : packedFiles) {
                packed.packing = Packing::Unsupported;
            }
        }
        unpackAll(packedFiles);
        for (PackedFile& packed : packedFiles) {
            if (!take(packed)) {
                continue;
            }
            if (packed.packing == Packing::Archive) {
                RETURN_IF_ERROR(addAll({&packed.path, 1}, packed.budget, depth + 1));
            } else {
                packed.folder->names.emplace_back(packed.stem);
            }
        }
        moveAll(found.folders, m_result.folders);
        moveAll(found.emptyFolders, m_result.emptyFolders);
        moveAll(found.problems, m_result.problems);
        moveAll(found.danglingLinks, m_result.danglingLinks);
        return m_job.stopped() ? cancelled() : Result<>();
    }

    /// That of the chosen archive in which a folder lies, if any.
    std::shared_ptr<UnpackBudget> budgetAbove(const std::string& folder) const {
        for (std::size_t end = folder.size(); end != 0 && end != std::string::npos && !m_budgets.empty();
             end = folder.rfind('/', end - 1)) {
            if (const auto chosen = m_budgets.find(folder.substr(0, end)); chosen != m_budgets.end()) {
                return chosen->second;
            }
        }
        return nullptr;
    }

    void addPackedFiles(Folder& folder, const std::shared_ptr<UnpackBudget>& budget, std::vector<PackedFile>& files) {
        if (folder.filesWereChosen) {
            return;
        }
        const std::vector<std::string>& names = folder.names;
        std::set<std::string_view> taken;
        for (const std::string_view name : names) {
            const std::optional<PackedName> packed = packedNameOf(name);
            if (!packed) {
                continue;
            }
            std::string path = folder.pathOf(name);
            m_result.archives.push_back(path);
            if (taken.empty()) {
                taken.insert(names.begin(), names.end());
            }
            const bool liesUnpacked = packed->packing == Packing::Compressed && !taken.insert(packed->stem).second;
            if (!liesUnpacked && !m_budgets.contains(path) && !isOfOtherPlace(path, m_options.steps, m_options.ranks)) {
                files.push_back({.path = std::move(path),
                                 .packing = packed->packing,
                                 .stem = std::string(packed->stem),
                                 .folder = &folder,
                                 .budget = budget});
            }
        }
    }

    void unpackAll(std::span<PackedFile> files) const {
        if (files.empty()) {
            return;
        }
        std::uint64_t bytes = 0;
        for (const PackedFile& packed : files) {
            bytes += stampOf(packed.path).value_or(FileStamp()).size;
        }
        ProgressMeter meter(m_job, translated("Unpacking archives"), bytes);
        parallelFor(files.size(), [&](std::size_t i) {
            if (const Result<> outcome = unpack(files[i], meter); !outcome) {
                files[i].failure = outcome.error();
            }
        });
    }

    Result<> unpack(PackedFile& packed, ProgressMeter& meter) const {
        if (packed.packing == Packing::Unsupported) {
            return tl::make_unexpected(Error{.file = packed.path,
                                             .message = Message("it is packed, and was not read; unpack it"),
                                             .kind = ProblemKind::PassedOver});
        }
        ASSIGN_OR_RETURN(const File file, File::open(packed.path));
        if (!packed.budget) {
            packed.budget = std::make_shared<UnpackBudget>(file.size());
        }
        const UnpackJob job{*packed.budget, m_job.stop, &meter};
        if (!packed.wasChosen && !isWorthUnpacking(packed, file, job)) {
            return {};
        }
        const bool isArchive = packed.packing == Packing::Archive;
        const std::string path = packed.mountPath();
        std::shared_ptr<const Mount> mount = mountAt(path);
        if (!mount || mount->origin.hash() != file.stamp().hash()) {
            mount =
                std::make_shared<const Mount>(isArchive ? unpackArchive(file, job) : unpackCompressed(file, path, job));
            if (m_job.stopped()) {
                return cancelled();
            }
            addMount(mount);
        }
        packed.mount = std::move(mount);
        return {};
    }

    bool isWorthUnpacking(PackedFile& packed, const File& file, const UnpackJob& job) const {
        if (packed.packing == Packing::Compressed) {
            return looksLikeDumpData(packed.stem) || file.size() <= kLargestUnknownFile;
        }
        const auto known = m_earlier.probes.find(packed.path);
        const bool isKnown = known != m_earlier.probes.end() && known->second.isCurrent(file.stamp());
        packed.probe = isKnown ? known->second : probeArchive(file, packed.stem, job);
        if (packed.probe->verdict == Probe::Verdict::Unknown) {
            packed.failure = packed.probe->problem;
        }
        return packed.probe->verdict == Probe::Verdict::HoldsDumpData;
    }

    /// Notes what became of it. True if it has files to read.
    bool take(PackedFile& packed) {
        if (packed.wasChosen) {
            m_result.archives.push_back(packed.path);
        }
        if (packed.probe) {
            m_findings.probes[packed.path] = *packed.probe;
        }
        const bool mayMatter =
            packed.wasChosen || packed.packing != Packing::Compressed || looksLikeDumpData(packed.stem);
        if (packed.failure && packed.wasChosen) {
            m_result.problems.push_back(*packed.failure);
        } else if (packed.failure && mayMatter && entriesOf(packed.unpackedPath()).empty()) {
            m_result.unread.push_back(*packed.failure);
        }
        if (!packed.mount) {
            return false;
        }
        m_findings.mounts.push_back(packed.mount);
        for (const Error& problem : packed.mount->problems) {
            // A link that leads nowhere counts as it does in a folder.
            if (problem.kind == ProblemKind::Missing) {
                m_result.unread.push_back(problem);
            } else if (mayMatter) {
                m_result.problems.push_back(problem);
            }
        }
        if (packed.mount->files.empty()) {
            return false;
        }
        if (packed.packing == Packing::Archive) {
            m_findings.layout.push_back(unpackedFolderOf(*packed.mount, packed.stem));
        }
        return true;
    }

    const Findings& m_earlier;
    const ReadOptions& m_options;
    const Job& m_job;
    Findings m_findings;
    Discovery m_result;
    /// Of the archives that the user chose.
    std::map<std::string, std::shared_ptr<UnpackBudget>> m_budgets;
};

Result<Discovery> ArchiveSource::discoverFiles(std::span<const std::string> paths, const ReadOptions& options,
                                               const Job& job) {
    Search search(m_findings, options, job);
    ASSIGN_OR_RETURN(Discovery discovery, search.run(paths));
    m_findings = std::move(search.findings());
    return discovery;
}

std::vector<Unit> ArchiveSource::placeAll(std::vector<Folder> folders) const {
    return placeAsIfUnpacked(std::move(folders), m_findings.layout);
}

} // namespace dumpscope
