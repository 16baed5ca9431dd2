#include "core/source/folder/side_files.h"

#include "core/base/pool.h"
#include "core/formats/dump_format.h"
#include "core/formats/graph_choice.h"
#include "core/source/run_folder.h"

#include <algorithm>
#include <map>
#include <set>

namespace dumpscope {
namespace {

std::string parentOf(std::string_view path) {
    return std::string(path.substr(0, path.rfind('/')));
}

void addFrom(const std::string& folder, std::span<const std::string> names, const std::set<std::string>& known,
             std::vector<GraphSet::Entry>& entries) {
    const std::string parent = parentOf(folder);
    const std::string_view parentName = afterLast(parent, '/');
    const bool isOfRank =
        folder.ends_with("/graphs") && (parentName.starts_with("rank_") || parentName.starts_with("device_"));
    for (const std::string& name : chooseGraphFiles(names)) {
        const std::string path = joinPath(folder, name);
        if (!known.contains(path)) {
            entries.push_back(isOfRank ? graphEntryOf(path, numberOf(afterLast(parentName, '_')), parentOf(parent))
                                       : graphEntryOf(path, std::nullopt, folder));
        }
    }
}

std::vector<std::string> takeFrom(std::vector<Folder>& folders,
                                  const std::function<bool(std::string_view name)>& isNamedSo,
                                  const PathTest& isWantedIfChosen) {
    std::vector<std::string> paths;
    for (Folder& folder : folders) {
        if (folder.filesWereChosen) {
            std::ranges::move(takeChosen(folder, isWantedIfChosen), std::back_inserter(paths));
        }
        for (const std::string_view name : folder.names) {
            if (isNamedSo(name)) {
                paths.push_back(folder.pathOf(name));
            }
        }
    }
    std::ranges::sort(paths, naturallyBefore);
    return paths;
}

} // namespace

std::vector<std::string> takeChosen(Folder& folder, const PathTest& isWanted) {
    std::vector<std::string> taken;
    std::vector<std::string> others;
    for (const std::string_view name : folder.names) {
        if (isWanted(folder.pathOf(name))) {
            taken.push_back(folder.pathOf(name));
        } else {
            others.emplace_back(name);
        }
    }
    folder.names = std::move(others);
    return taken;
}

std::vector<std::string> takeBundlesFrom(std::vector<Folder>& folders) {
    return takeFrom(folders, isBundleName, [](const std::string& path) {
        Buffer scratch;
        const Result<File> file = File::open(path);
        return isBundleName(path) ||
               (file && asText(file->view(0, kBundleMagic.size(), scratch).value_or(Bytes())) == kBundleMagic);
    });
}

std::vector<GraphSet::Entry> takeGraphsFrom(std::vector<Folder>& folders) {
    std::vector<GraphSet::Entry> entries;
    for (Folder& folder : folders) {
        if (folder.filesWereChosen) {
            for (const std::string& path : takeChosen(folder, isChosenGraph)) {
                entries.push_back(graphEntryOf(path));
            }
        } else {
            addFrom(folder.path, folder.names, {}, entries);
        }
    }
    // A folder with nothing but one file means that file, whatever its name.
    if (entries.empty() && folders.size() == 1 && !folders.front().filesWereChosen &&
        folders.front().names.size() == 1) {
        if (const std::string path = folders.front().pathOf(folders.front().names.front()); isChosenGraph(path)) {
            entries.push_back(graphEntryOf(path));
        }
    }
    return entries;
}

void addGraphsBeside(std::span<const Unit> units, std::vector<GraphSet::Entry>& entries) {
    std::set<std::string> folders;
    std::set<std::string> runs;
    std::map<std::string, std::string_view> runOfGraphFolder;
    for (const Unit& unit : units) {
        runs.insert(unit.place.run);
        for (const PlacedFolder& folder : unit.folders) {
            if (!folder.rankFolder.empty()) {
                folders.insert(folder.rankFolder + "/graphs");
                runOfGraphFolder[folder.rankFolder + "/graphs"] = runNameOfFolder(unit.place.run, folder.rankFolder);
            } else if (folder.graph) {
                folders.insert({parentOf(unit.place.run), parentOf(parentOf(unit.place.run))});
            }
        }
    }
    const std::vector<std::string> paths(folders.begin(), folders.end());
    std::vector<std::vector<std::string>> listings(paths.size());
    parallelFor(paths.size(), [&](std::size_t i) { listings[i] = entriesOf(paths[i]); });
    std::set<std::string> known;
    std::ranges::transform(entries, std::inserter(known, known.end()), &GraphSet::Entry::path);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        addFrom(paths[i], listings[i], known, entries);
    }
    // A folder of graphs speaks for the runs in the nearest folder above it that has any.
    for (GraphSet::Entry& entry : entries) {
        if (const auto run = runOfGraphFolder.find(parentOf(entry.path)); entry.rank && run != runOfGraphFolder.end()) {
            entry.root = run->second;
        }
        const auto holdsARun = [&] {
            return std::ranges::any_of(runs, [&](const std::string& run) { return isAtOrBelow(run, entry.root); });
        };
        while (!entry.rank && !entry.root.empty() && !runs.empty() && !holdsARun()) {
            entry.root = parentOf(entry.root);
        }
    }
}

} // namespace dumpscope
