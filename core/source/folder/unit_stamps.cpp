#include "core/source/folder/unit_stamps.h"

#include "core/base/pool.h"
#include "core/base/text.h"

#include <atomic>

namespace dumpscope {
namespace {

constexpr std::size_t kStampsPerTask = 64;

/// Digits may stand for any name.
bool mayBeTable(std::string_view name) {
    const std::string_view extension = afterLast(name, '.');
    return equalsIgnoringCase(extension, "json") || equalsIgnoringCase(extension, "csv") || isDigits(name);
}

} // namespace

std::uint64_t stampHash(Hash folder, std::string_view name, const Result<FileStamp>& found) {
    const FileStamp stamp = found.value_or(FileStamp{UINT64_MAX});
    return folder.add(name).add(stamp.hash()).value();
}

std::uint64_t stampsOf(const Unit& unit, FileGroup group, const Job& job, const Plan* plan) {
    std::atomic<std::uint64_t> sum = 0;
    if (group == FileGroup::Tables) {
        for (const std::string& path : sideFilesOf(unit)) {
            sum += stampHash({}, path, stampOf(path));
        }
    }
    for (std::size_t at = 0; at < unit.folders.size(); ++at) {
        const PlacedFolder& placed = unit.folders[at];
        const std::vector<std::string>& names = placed.folder.names;
        parallelForRanges(names.size(), kStampsPerTask, [&](std::size_t begin, std::size_t end) {
            const OpenFolder folder(placed.folder.path);
            const Hash folderHash = Hash().add(folder.path());
            std::uint64_t part = 0;
            for (std::size_t i = begin; i < end && !job.stopped(); ++i) {
                const bool isTable = placed.folder.filesWereChosen || mayBeTable(names[i]);
                if (isTable == (group == FileGroup::Tables)) {
                    const std::optional<FileStamp> opened =
                        plan != nullptr ? plan->files[at][i].stampWhenOpened : std::nullopt;
                    part += stampHash(folderHash, names[i], opened ? *opened : folder.stampOf(names[i]));
                }
            }
            sum += part;
        });
    }
    return sum;
}

} // namespace dumpscope
