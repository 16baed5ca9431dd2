#include "core/source/folder/converted_copies.h"

#include "core/formats/name_mapping.h"

#include <algorithm>
#include <unordered_map>

namespace dumpscope {
namespace {

struct Original {
    const Folder* folder;
    std::string name;
    const DumpFormat* format;
    std::optional<bool> isWhole;
};

using Originals = std::unordered_map<std::uint64_t, Original>;

bool hasMapping(const Folder& folder) {
    return std::ranges::find(folder.names, kMappingFile) != folder.names.end();
}

/// Calls `visit(name, realName)` for each file. A faulty mapping is left for the plan to report.
template <class Visit>
void forEachFile(const Folder& folder, Visit visit) {
    const auto mapping =
        hasMapping(folder) ? readNameMapping(folder.pathOf(kMappingFile)).value_or(NameMapping()) : NameMapping();
    for (const std::string_view name : folder.names) {
        const auto real = mapping.empty() ? mapping.end() : mapping.find(std::string(name));
        visit(name, real == mapping.end() ? name : afterLast(real->second, '/'));
    }
}

bool mayHoldCopies(const Unit& unit, const Folder& folder) {
    const auto namesInputOrOutput = [](std::string_view name) { return name.find("put.") != std::string_view::npos; };
    return !unit.place.step && !unit.place.rank && !folder.filesWereChosen &&
           (std::ranges::any_of(folder.names, namesInputOrOutput) || hasMapping(folder));
}

Originals containersIn(const std::vector<Unit>& units) {
    Originals originals;
    for (const Unit& unit : units) {
        for (const PlacedFolder& placed : unit.folders) {
            forEachFile(placed.folder, [&](std::string_view name, std::string_view realName) {
                const DumpFile file = realName.ends_with(".npy") ? DumpFile() : recogniseFile(realName);
                if (file.kind == FileKind::Container && !file.isTentative()) {
                    originals.try_emplace(launchOf(file.parts.op),
                                          Original{&placed.folder, std::string(name), file.format});
                }
            });
        }
    }
    return originals;
}

bool isCopy(const Folder& folder, std::string_view name, Originals& originals) {
    const DumpFile file = recogniseFile(name);
    const auto found = originals.find(launchOf(file.parts.op));
    if (file.kind != FileKind::Tensor || found == originals.end() || found->second.folder == &folder) {
        return false;
    }
    Original& original = found->second;
    if (!original.isWhole) {
        original.isWhole = isWholeContainer(original.folder->pathOf(original.name), *original.format);
    }
    return *original.isWhole;
}

} // namespace

std::uint64_t launchOf(const LaunchName& op) {
    return Hash()
        .add(op.type)
        .add(op.task.value_or(UINT32_MAX))
        .add(op.stream.value_or(UINT32_MAX))
        .add(op.time)
        .value();
}

bool isWholeContainer(const std::string& path, const DumpFormat& format) {
    const Result<ExecutionFile> container =
        File::open(path).and_then([&](const File& file) { return format.newExecutionReader()(file, {}); });
    return container && !container->damage;
}

void dropCopiesInOtherFolders(std::vector<Unit>& units, const std::stop_token& stop) {
    if (units.size() == 1) {
        return;
    }
    std::vector<Folder*> suspects;
    for (Unit& unit : units) {
        for (PlacedFolder& placed : unit.folders) {
            if (mayHoldCopies(unit, placed.folder)) {
                suspects.push_back(&placed.folder);
            }
        }
    }
    if (suspects.empty()) {
        return;
    }
    Originals originals = containersIn(units);
    if (originals.empty()) {
        return;
    }
    for (Folder* folder : suspects) {
        std::vector<std::string> kept;
        forEachFile(*folder, [&](std::string_view name, std::string_view realName) {
            if (stop.stop_requested() || !isCopy(*folder, realName, originals)) {
                kept.emplace_back(name);
            } else if (name != realName) {
                folder->mappedCopies.emplace_back(name);
            }
        });
        const bool keepsOnlyMapping = !folder->mappedCopies.empty() && kept.size() == 1 && kept.front() == kMappingFile;
        if (keepsOnlyMapping) {
            kept.clear();
        }
        folder->names = std::move(kept);
    }
    std::erase_if(units, [](const Unit& unit) {
        return std::ranges::all_of(unit.folders, [](const auto& placed) { return placed.folder.names.empty(); });
    });
}

} // namespace dumpscope
