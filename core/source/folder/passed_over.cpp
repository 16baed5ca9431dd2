#include "core/source/folder/passed_over.h"

#include "core/catalog/spec_codec.h"
#include "core/formats/dump_format.h"
#include "core/formats/name_mapping.h"
#include "core/source/bundle/container.h"
#include "core/source/bundle/privacy.h"
#include "core/source/run_folder.h"

#include <algorithm>
#include <set>

namespace dumpscope {
namespace {

/// The name of the dump file that a backup or an unfinished download stands for.
std::optional<std::string_view> originalNameOf(std::string_view name) {
    // Most names are those of tensors, and there can be a million.
    if (isDigits(name.substr(name.size() - 1)) || name.ends_with(".npy") || name.ends_with(".pt") ||
        name.ends_with(".safetensors")) {
        return std::nullopt;
    }
    for (const std::string_view ending :
         {".bak", ".old", ".orig", "~", ".tmp", ".part", ".partial", ".filepart", ".crdownload"}) {
        const std::optional<std::string_view> stem = stemOf(name, ending);
        if (stem && recogniseFile(*stem).kind != FileKind::Other && recogniseFile(name).kind == FileKind::Other) {
            return stem;
        }
    }
    return std::nullopt;
}

void addUnreadFiles(const Folder& folder, std::vector<Error>& unread) {
    std::uint64_t numbered = 0;
    bool hasMapping = false;
    for (const std::string_view name : folder.names) {
        hasMapping |= name == kMappingFile;
        if (isShortenedName(name)) {
            ++numbered;
        }
        if (const auto original = originalNameOf(name); original && !stampOf(folder.pathOf(*original))) {
            unread.push_back({.file = folder.pathOf(name),
                              .message = Message("it looks like a renamed or unfinished dump file, and was not read"),
                              .kind = ProblemKind::PassedOver});
        }
    }
    if (numbered > 0 && !hasMapping) {
        unread.push_back({.file = folder.path,
                          .message = Message::plural(
                              "{} file is named by digits and was not read, as mapping.csv is missing",
                              "{} files are named by digits and were not read, as mapping.csv is missing", numbered),
                          .kind = ProblemKind::PassedOver});
    }
}

/// "/job/node" for "/job/node1" and "/job/node2.7z". Empty if the name has no number at that place.
std::string_view withoutNumber(std::string_view path) {
    const std::string_view stem = path.substr(0, path.find('.', path.rfind('/') + 1));
    const std::size_t size = stem.find_last_not_of("0123456789") + 1;
    return size < stem.size() ? stem.substr(0, size) : std::string_view();
}

bool holdsOnlyLooseArrays(const PlacedFolder& placed) {
    const auto isLoose = [](std::string_view name) {
        const DumpFile file = recogniseFile(name);
        return name != kMappingFile && (file.kind == FileKind::Other || file.hasPlainName);
    };
    return !placed.folder.filesWereChosen && std::ranges::all_of(placed.folder.names, isLoose);
}

} // namespace

bool isShortenedName(std::string_view name) {
    constexpr std::size_t kFewestDigits = 12;
    return name.size() >= kFewestDigits && isDigits(name);
}

std::vector<Error> findUnreadData(const Discovery& discovery) {
    std::vector<Error> unread = discovery.unread;
    for (const Folder& folder : discovery.folders) {
        if (!folder.filesWereChosen) {
            addUnreadFiles(folder, unread);
        }
    }
    for (const std::string& link : discovery.danglingLinks) {
        // One with a dump file's name fails when it is read.
        if (recogniseFile(afterLast(link, '/')).kind == FileKind::Other) {
            unread.push_back({.file = link,
                              .message = Message("it is a link to something that is not there"),
                              .kind = ProblemKind::Missing});
        }
    }
    return unread;
}

bool isOfOtherPlace(std::string_view path, const NumberSet& steps, const NumberSet& ranks) {
    // The innermost label counts, as it does for the folders that are read.
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> rank;
    const std::vector<std::string_view> parts = split(path, '/');
    for (const std::string_view part : std::span(parts).last(std::min<std::size_t>(parts.size(), 3))) {
        const std::string_view stem = part.substr(0, part.find('.'));
        if (const auto number = numberAfter(stem, "step")) {
            step = number;
        }
        if (const auto number = numberAfter(stem, "rank")) {
            rank = number;
        }
    }
    return (step && !steps.admits(step)) || (rank && !ranks.admits(rank));
}

std::vector<Error> keepThoseInRuns(std::vector<Error> unread, std::span<const Unit> units) {
    if (unread.empty() || units.empty()) {
        return unread;
    }
    std::set<std::string_view> runs;
    // Loose files make no run of all that lies below their folder.
    std::set<std::string_view> looseFolders;
    for (const Unit& unit : units) {
        const std::string& folder = unit.folders.front().folder.path;
        if (unit.place.step || unit.place.rank) {
            runs.insert(runFolderOf(unit.place.run, folder));
        } else {
            looseFolders.insert(folder);
        }
    }
    std::set<std::string_view> numberedFolders;
    for (std::string_view folder : runs) {
        for (; folder.find('/') != std::string_view::npos; folder = folder.substr(0, folder.rfind('/'))) {
            numberedFolders.insert(withoutNumber(folder));
        }
    }
    numberedFolders.erase("");
    std::erase_if(unread, [&](const Error& item) {
        const std::string_view path = item.file;
        const bool isBesideLooseFiles =
            looseFolders.contains(path) || looseFolders.contains(path.substr(0, path.rfind('/')));
        return !isBesideLooseFiles && !numberedFolders.contains(withoutNumber(path)) &&
               std::ranges::none_of(runs, [&](std::string_view run) { return isAtOrBelow(path, run); });
    });
    return unread;
}

std::vector<Error> findUnreadBundles(std::span<const std::string> bundles, std::span<const Unit> units,
                                     const ReadOptions& options) {
    if (bundles.empty() || units.empty()) {
        return {};
    }
    // Runs count by their last names, as both may have been copied here.
    std::set<Place> places;
    for (const Unit& unit : units) {
        const auto& [run, step, rank] = unit.place;
        places.insert({std::string(afterLast(run, '/')), step, rank});
        places.insert({Privacy{.omitsPaths = true}.runText(run), step, rank});
    }
    const auto addsNothing = [&](const std::shared_ptr<const bundle::Container>& container) {
        const bundle::pb::Manifest& manifest = container->manifest();
        return std::ranges::all_of(manifest.units(), [&](const bundle::pb::StoredUnit& unit) {
            const Place place{std::string(afterLast(manifest.runs(static_cast<int>(unit.run())), '/')),
                              GET_OPTIONAL(unit, step), GET_OPTIONAL(unit, rank)};
            return places.contains(place) || !admits(options, place);
        });
    };
    std::vector<Error> unread;
    for (const std::string& path : bundles) {
        if (!bundle::Container::open(path).map(addsNothing).value_or(false)) {
            unread.push_back(
                {.file = path,
                 .message = Message("this bundle was not read, as it lies beside a dump; open it by its name"),
                 .kind = ProblemKind::PassedOver});
        }
    }
    return unread;
}

std::vector<Error> dropLooseArrays(std::vector<Unit>& units) {
    std::vector<Error> dropped;
    for (const Unit& unit : units) {
        for (const PlacedFolder& placed : unit.folders) {
            if (!holdsOnlyLooseArrays(placed)) {
                return {};
            }
            dropped.push_back(
                {.file = placed.folder.path,
                 .message = Message("its arrays were not read, as they lie beside bundles; open them by their names"),
                 .kind = ProblemKind::PassedOver});
        }
    }
    units.clear();
    return dropped;
}

} // namespace dumpscope
