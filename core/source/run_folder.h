#pragma once

#include <string_view>

namespace dumpscope {

inline bool isAtOrBelow(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

/// The folder that holds all steps and ranks of a run, from the run's name and one of its folders. The name is that
/// folder's path, and may go on with more, such as the name of a network.
inline std::string_view runFolderOf(std::string_view run, std::string_view folder) {
    while (!isAtOrBelow(folder, run) && run.find('/') != std::string_view::npos) {
        run = run.substr(0, run.rfind('/'));
    }
    return run;
}

} // namespace dumpscope
