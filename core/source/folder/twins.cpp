#include "core/source/folder/twins.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/formats/cann/container.h"
#include "core/formats/name_mapping.h"
#include "core/source/folder/dump_file.h"

#include <algorithm>
#include <unordered_map>

namespace dumpscope {
namespace {

struct Original {
    const Folder* folder;
    std::string name;
    std::optional<bool> isWhole;
};

using Originals = std::unordered_map<std::uint64_t, Original>;

bool hasMapping(const Folder& folder) {
    return folder.nameList.find(kMappingFile) != std::string::npos;
}

/// Calls `visit(name, realName)` for each file. A faulty mapping is left for the plan to report.
template <class Visit>
void forEachFile(const Folder& folder, Visit visit) {
    const auto mapping =
        hasMapping(folder) ? readNameMapping(folder.pathOf(kMappingFile)).value_or(NameMapping()) : NameMapping();
    for (const std::string_view name : folder.names()) {
        const auto real = mapping.empty() ? mapping.end() : mapping.find(std::string(name));
        visit(name, real == mapping.end() ? name : afterLast(real->second, '/'));
    }
}

bool mayHoldTwins(const Unit& unit, const Folder& folder) {
    return !unit.place.step && !unit.place.rank && !folder.filesWereChosen &&
           (folder.nameList.find("put.") != std::string::npos || hasMapping(folder));
}

Originals containersIn(const std::vector<Unit>& units) {
    Originals originals;
    for (const Unit& unit : units) {
        for (const PlacedFolder& placed : unit.folders) {
            forEachFile(placed.folder, [&](std::string_view name, std::string_view realName) {
                const DumpFileName file = realName.ends_with(".npy") ? DumpFileName() : classify(realName);
                if (file.kind == FileKind::Container && !file.isTentative()) {
                    originals.try_emplace(launchOf(file.parts.op), Original{&placed.folder, std::string(name)});
                }
            });
        }
    }
    return originals;
}

bool isTwin(const Folder& folder, std::string_view name, Originals& originals) {
    const DumpFileName file = classify(name);
    const auto found = originals.find(launchOf(file.parts.op));
    if (file.kind < FileKind::Npy || file.kind > FileKind::Raw || found == originals.end() ||
        found->second.folder == &folder) {
        return false;
    }
    Original& original = found->second;
    if (!original.isWhole) {
        original.isWhole = isWholeContainer(original.folder->pathOf(original.name));
    }
    return *original.isWhole;
}

} // namespace

std::uint64_t launchOf(const cann::FileName& op) {
    return Hash()
        .add(op.type)
        .add(op.task.value_or(UINT32_MAX))
        .add(op.stream.value_or(UINT32_MAX))
        .add(op.time)
        .value();
}

bool isWholeContainer(const std::string& path) {
    const Result<cann::Container> container =
        File::open(path).and_then([](const File& file) { return cann::readContainer(file); });
    return container && !container->damage;
}

void dropTwinsInOtherFolders(std::vector<Unit>& units, const std::stop_token& stop) {
    std::vector<Folder*> suspects;
    for (Unit& unit : units) {
        for (PlacedFolder& placed : unit.folders) {
            if (mayHoldTwins(unit, placed.folder)) {
                suspects.push_back(&placed.folder);
            }
        }
    }
    Originals originals = suspects.empty() || units.size() == 1 ? Originals() : containersIn(units);
    if (originals.empty()) {
        return;
    }
    for (Folder* folder : suspects) {
        std::string kept;
        forEachFile(*folder, [&](std::string_view name, std::string_view realName) {
            if (stop.stop_requested() || !isTwin(*folder, realName, originals)) {
                kept.append(name).push_back('\0');
            } else if (name != realName) {
                folder->mappedTwins.emplace_back(name);
            }
        });
        const bool keepsOnlyMapping = !folder->mappedTwins.empty() && kept == std::string(kMappingFile) + '\0';
        folder->nameList = keepsOnlyMapping ? "" : std::move(kept);
    }
    std::erase_if(units, [](const Unit& unit) {
        return std::ranges::all_of(unit.folders, [](const auto& placed) { return placed.folder.nameList.empty(); });
    });
}

} // namespace dumpscope
