#include "core/source/run_folder.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// The longest start of each that matches the other's, in whole parts.
std::pair<std::string_view, std::string_view> commonStart(std::string_view run, std::string_view folder) {
    const std::vector<std::string_view> runParts = split(run, '/');
    const std::vector<std::string_view> folderParts = split(folder, '/');
    std::pair<std::string_view, std::string_view> common;
    for (std::size_t i = 0; i < std::min(runParts.size(), folderParts.size()); ++i) {
        if (runParts[i] != folderParts[i] && !matchesGlob(runParts[i], folderParts[i])) {
            break;
        }
        common = {{run.data(), runParts[i].data() + runParts[i].size()},
                  {folder.data(), folderParts[i].data() + folderParts[i].size()}};
    }
    return common;
}

} // namespace

bool isAtOrBelow(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string_view runFolderOf(std::string_view run, std::string_view folder) {
    return commonStart(run, folder).second;
}

std::string_view runNameOfFolder(std::string_view run, std::string_view folder) {
    return commonStart(run, folder).first;
}

} // namespace dumpscope
