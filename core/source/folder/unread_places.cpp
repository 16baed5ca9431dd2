#include "core/source/folder/unread_places.h"

#include "core/formats/dump_format.h"
#include "core/source/run_folder.h"

#include <algorithm>
#include <map>
#include <set>

namespace dumpscope {
namespace {

std::string_view parentOf(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string withoutDigits(std::string_view path) {
    std::string rest(path);
    std::erase_if(rest, [](char letter) { return letter >= '0' && letter <= '9'; });
    return rest;
}

void addWithParents(std::string_view path, std::set<std::string_view>& paths) {
    while (!path.empty() && paths.insert(path).second) {
        path = parentOf(path);
    }
}

/// A dump of overflows or of some kernels has nothing to write in most steps.
bool maySkipSteps(const PlacedFolder& placed) {
    const auto isLimited = [&](const DumpFormat* format) { return !format->findLimits(placed).empty(); };
    const auto isOverflow = [](std::string_view name) { return recogniseFile(name).kind == FileKind::Overflow; };
    return std::ranges::any_of(dumpFormats(), isLimited) || std::ranges::any_of(placed.folder.names, isOverflow);
}

/// A folder with dump files, which others of its run may resemble.
struct Model {
    const PlacedFolder* placed = nullptr;
    /// It is resembled itself, and not one of the folders above it.
    bool isItself = false;
    std::optional<bool> maySkipSteps;
};

/// By the run's folder, and the rest of a path without its digits.
using Models = std::map<std::pair<std::string_view, std::string>, Model>;

Models modelsOf(std::span<const Unit> units) {
    Models models;
    for (const Unit& unit : units) {
        for (const PlacedFolder& placed : unit.folders) {
            const std::string_view own = placed.folder.path;
            const std::string_view run = runFolderOf(unit.place.run, own);
            const bool isNumbered = unit.place.step || unit.place.rank;
            for (std::string_view path = own; isNumbered && path.size() > run.size(); path = parentOf(path)) {
                Model& model =
                    models.try_emplace({run, withoutDigits(path.substr(run.size()))}, Model{&placed}).first->second;
                model.isItself |= path == own;
            }
        }
    }
    return models;
}

Model* findModel(Models& models, std::string_view folder) {
    for (std::string_view run = parentOf(folder); !run.empty(); run = parentOf(run)) {
        if (const auto model = models.find({run, withoutDigits(folder.substr(run.size()))}); model != models.end()) {
            return &model->second;
        }
    }
    return nullptr;
}

} // namespace

std::vector<ListedFolder> listedFoldersOf(const Discovery& discovery) {
    std::vector<ListedFolder> listed;
    listed.reserve(discovery.folders.size() + discovery.emptyFolders.size());
    for (const Folder& folder : discovery.folders) {
        if (!folder.filesWereChosen) {
            listed.push_back({folder.path, false});
        }
    }
    for (const std::string& path : discovery.emptyFolders) {
        listed.push_back({path, true});
    }
    return listed;
}

std::vector<Error> findUnreadPlaces(std::span<const ListedFolder> listed, std::span<const Unit> units,
                                    std::span<const Error> problems) {
    std::set<std::string_view> read;
    std::set<std::string_view> accountedFor;
    for (const Unit& unit : units) {
        for (const PlacedFolder& placed : unit.folders) {
            if (unit.place.step || unit.place.rank) {
                read.insert(placed.folder.path);
            }
            addWithParents(placed.folder.path, accountedFor);
        }
    }
    for (const Error& problem : problems) {
        addWithParents(problem.file, accountedFor);
    }
    std::optional<Models> models;
    std::vector<Error> unread;
    for (const auto& [path, isEmpty] : listed) {
        // What a step keeps in the folders below its own, it lists itself.
        if (accountedFor.contains(path) || read.contains(parentOf(path))) {
            continue;
        }
        if (!models) {
            models = modelsOf(units);
        }
        Model* model = findModel(*models, path);
        if (model == nullptr) {
            continue;
        }
        if (isEmpty && !model->maySkipSteps) {
            model->maySkipSteps = maySkipSteps(*model->placed);
        }
        if (isEmpty && !*model->maySkipSteps) {
            unread.push_back({.file = path,
                              .message = Message("this folder of a step or a rank is empty"),
                              .kind = ProblemKind::Missing});
        } else if (!isEmpty && model->isItself) {
            unread.push_back(
                {.file = path,
                 .message = Message("no file in this folder of a step or a rank is named like a dump file"),
                 .kind = ProblemKind::PassedOver});
        }
    }
    return unread;
}

} // namespace dumpscope
