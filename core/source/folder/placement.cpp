#include "core/source/folder/placement.h"

#include "core/base/parallel_algorithms.h"
#include "core/formats/dump_format.h"
#include "core/formats/name_mapping.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace dumpscope {
namespace {

using Index = std::optional<std::int64_t>;

/// What remains of the producers' layouts when part of a dump is copied: `[[<device>/]<name>/<graph>/]<step>`.
void readBareNumbers(FolderPath& path) {
    const bool isConstants = path.back() == "constants" && numberOf(path.back(1));
    if (!numberOf(path.back()) && !isConstants) {
        return;
    }
    path.step = numberOf(path.pop());
    if (numberOf(path.back())) {
        path.graph = numberOf(path.pop());
        if (numberOf(path.back(1))) {
            path.pop();
            path.rank = numberOf(path.pop());
        }
    }
}

Index numberAfterEither(std::string_view text, std::string_view word, std::string_view otherWord) {
    const Index number = numberAfter(text, word);
    return number ? number : numberAfter(text, otherWord);
}

/// Folders that say what they are: step3, iteration_3, rank0, device_0, and those of a process without a rank.
void readLabels(FolderPath& path) {
    bool hasStep = false;
    bool hasRank = false;
    while (true) {
        const Index step = numberAfterEither(path.back(), "step", "iteration");
        const Index rank = rankOfLabel(path.back());
        const bool isProcess =
            numberAfter(path.back(1), "step") && (path.back() == "rank" || numberAfter(path.back(), "proc"));
        if (step && !hasStep) {
            hasStep = true;
            path.timeIsOfStep = true;
            if (!path.time.empty() || !path.step) {
                path.step = step;
            }
        } else if (rank && !hasRank) {
            hasRank = true;
            path.rank = rank;
            path.rankFolder = path.rest;
        } else if (isProcess && !hasRank) {
            hasRank = true;
            path.runSuffix = path.back() == "rank" ? "" : "/" + std::string(path.back());
        } else {
            return;
        }
        path.pop();
    }
}

struct PlacedPath {
    Folder* folder;
    FolderPath placement;
    std::string run;
    /// That of its sample; may be null.
    const DumpFormat* format;
};

PlacedPath placePath(Folder& folder, const DumpFile& sample) {
    FolderPath placement{.rest = folder.path};
    const bool hasLayout =
        std::ranges::any_of(dumpFormats(), [&](const DumpFormat* format) { return format->place(placement, sample); });
    if (!hasLayout && !sample.hasPlainName) {
        readBareNumbers(placement);
    }
    readLabels(placement);
    return {&folder, placement, std::string(placement.rest) + placement.runSuffix, sample.format};
}

/// The name of one dump file of the folder, a producer's if there is any.
std::optional<DumpFile> sampleOf(const Folder& folder) {
    const std::vector<std::string>& names = folder.names;
    const auto showsProducer = [](std::string_view name) {
        const DumpFile file = recogniseFile(name);
        return name == kMappingFile || (file.kind != FileKind::Other && !file.hasPlainName);
    };
    if (const std::size_t at = parallelFindIf(std::span(names), showsProducer); at < names.size()) {
        return names[at] == kMappingFile ? DumpFile{.kind = FileKind::Container} : recogniseFile(names[at]);
    }
    const auto isRead = [&](std::string_view name) {
        return folder.filesWereChosen || recogniseFile(name).kind != FileKind::Other;
    };
    return std::ranges::any_of(names, isRead) ? std::optional(DumpFile{.hasPlainName = true}) : std::nullopt;
}

/// Each process of a job makes its own time folder, moments apart. A later one, or one that repeats a rank's step, is
/// another run.
void separateRuns(const std::map<std::string, std::vector<PlacedPath*>>& byTime) {
    const auto keyOf = [](const PlacedPath* path) {
        return std::tuple(path->placement.rank, path->placement.step, path->placement.graph);
    };
    std::string runStart;
    std::set<std::tuple<Index, Index, Index>> taken;
    for (const auto& [time, paths] : byTime) {
        const bool isLater =
            runStart.empty() || (!paths.front()->placement.timeIsOfStep && !areMomentsApart(runStart, time));
        const bool repeats =
            std::ranges::any_of(paths, [&](const PlacedPath* path) { return taken.contains(keyOf(path)); });
        if (isLater || repeats) {
            runStart = time;
            taken.clear();
        }
        for (PlacedPath* path : paths) {
            taken.insert(keyOf(path));
            path->run += "/" + runStart;
        }
    }
}

/// The processes of one job have rising ids. One that repeats a rank belongs to another run, and then each run is
/// named after its first process.
void separateProcesses(std::vector<PlacedPath>& paths) {
    std::map<std::string, std::map<std::pair<Index, Index>, std::vector<PlacedPath*>>> byRunAndProcess;
    for (PlacedPath& path : paths) {
        if (path.placement.process) {
            byRunAndProcess[path.run][{path.placement.process, path.placement.rank}].push_back(&path);
        }
    }
    for (const auto& [run, byProcess] : byRunAndProcess) {
        std::vector<std::vector<PlacedPath*>> jobs(1);
        std::set<Index> ranks;
        for (const auto& [key, members] : byProcess) {
            if (!ranks.insert(key.second).second) {
                ranks = {key.second};
                jobs.emplace_back();
            }
            jobs.back().insert(jobs.back().end(), members.begin(), members.end());
        }
        if (jobs.size() == 1) {
            continue;
        }
        for (const std::vector<PlacedPath*>& job : jobs) {
            for (PlacedPath* path : job) {
                path->run += fmt::format("/pid{}", job.front()->placement.process.value_or(0));
            }
        }
    }
}

/// "node*" for "node12".
std::string withStarsForNumbers(std::string_view name) {
    std::string pattern;
    for (const char letter : name) {
        if (letter < '0' || letter > '9') {
            pattern += letter;
        } else if (!pattern.ends_with('*')) {
            pattern += '*';
        }
    }
    return pattern;
}

/// Folders such as node0 and node1 that lie side by side are one job, if no rank is in two of them.
void joinNodes(std::vector<PlacedPath>& paths) {
    std::map<std::pair<std::string_view, std::string>, std::vector<PlacedPath*>> byParentAndName;
    for (PlacedPath& path : paths) {
        const FolderPath& placement = path.placement;
        const std::string name = withStarsForNumbers(afterLast(placement.rest, '/'));
        const bool isNumbered = name.find('*') != std::string::npos;
        // CANN numbers the devices of every host from 0, and has its own rule for runs.
        if (isNumbered && placement.time.empty()) {
            byParentAndName[{placement.rest.substr(0, placement.rest.rfind('/')), name}].push_back(&path);
        }
    }
    for (const auto& [key, members] : byParentAndName) {
        std::map<std::int64_t, std::string_view> nodeOfRank;
        std::set<std::string_view> nodes;
        bool sharesRanks = false;
        for (const PlacedPath* member : members) {
            if (const FolderPath& placement = member->placement; placement.rank) {
                nodes.insert(placement.rest);
                sharesRanks |= nodeOfRank.try_emplace(*placement.rank, placement.rest).first->second != placement.rest;
            }
        }
        if (sharesRanks || nodes.size() < 2) {
            continue;
        }
        for (PlacedPath* member : members) {
            if (member->placement.rank) {
                member->run = joinPath(key.first, key.second) + member->placement.runSuffix;
            }
        }
    }
}

} // namespace

std::vector<Unit> placeFolders(std::vector<Folder> folders) {
    std::vector<PlacedPath> paths;
    for (Folder& folder : folders) {
        if (const std::optional<DumpFile> sample = sampleOf(folder)) {
            paths.push_back(placePath(folder, *sample));
        }
    }
    joinNodes(paths);
    std::map<std::string, std::map<std::string, std::vector<PlacedPath*>>> byRootAndTime;
    for (PlacedPath& path : paths) {
        if (!path.placement.time.empty()) {
            byRootAndTime[path.run][path.placement.time].push_back(&path);
        }
    }
    for (const auto& [root, byTime] : byRootAndTime) {
        separateRuns(byTime);
    }
    separateProcesses(paths);

    std::vector<std::map<std::int64_t, Folder>> stepsInside(paths.size());
    parallelFor(paths.size(), [&](std::size_t i) {
        if (paths[i].format != nullptr) {
            stepsInside[i] = paths[i].format->splitIntoSteps(*paths[i].folder);
        }
    });
    std::map<Place, std::vector<PlacedFolder>> byPlace;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const auto& [folder, placement, run, format] = paths[i];
        for (auto& [step, part] : stepsInside[i]) {
            byPlace[{run, step, placement.rank}].push_back({.folder = std::move(part)});
        }
        if (folder->names.empty()) {
            continue;
        }
        PlacedFolder placed{.folder = std::move(*folder),
                            .rankFolder = placement.rankFolder,
                            .holdsExceptions = placement.holdsExceptions};
        if (placement.graph && *placement.graph <= UINT32_MAX) {
            placed.graph = static_cast<std::uint32_t>(*placement.graph);
        }
        byPlace[{run, placement.step, placement.rank}].push_back(std::move(placed));
    }
    std::vector<Unit> units;
    units.reserve(byPlace.size());
    for (auto& [place, members] : byPlace) {
        units.push_back({place, std::move(members)});
    }
    return units;
}

} // namespace dumpscope
