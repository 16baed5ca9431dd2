#pragma once

#include "core/base/error.h"
#include "core/base/job.h"

#include <span>
#include <string>
#include <vector>

namespace dumpscope {

/// The files directly in one folder.
struct Folder {
    /// Absolute, without a closing slash.
    std::string path;
    /// All names, each ended by a zero byte: one allocation, as there can be a million.
    std::string nameList;
    /// The user named these files, so they are read whatever they are called.
    bool filesWereChosen = false;
    /// Short names from mapping.csv that were taken off the list as copies of other files, and are not missing.
    std::vector<std::string> mappedTwins;

    std::vector<std::string_view> names() const;
    std::string pathOf(std::string_view name) const;
};

struct Discovery {
    std::vector<std::string> paths;
    /// Those with files, sorted by path.
    std::vector<Folder> folders;
    /// Folders that could not be listed.
    std::vector<Error> problems;
};

/// Lists all files in and below `paths`, which may be files themselves. Follows links, but enters no folder twice.
/// Hidden files and folders are passed over. A path that does not exist is an error.
Result<Discovery> discover(std::span<const std::string> paths, const Job& job);

/// What `Discovery::paths` has for a path.
Result<std::string> realPathOf(const std::string& path);

/// The names of the files and folders directly in a folder, or none if it cannot be listed.
std::vector<std::string> entriesOf(const std::string& folder);

} // namespace dumpscope
