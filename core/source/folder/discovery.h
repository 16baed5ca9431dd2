#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "core/formats/folder.h"

#include <span>
#include <string>
#include <vector>

namespace dumpscope {

struct Discovery {
    std::vector<std::string> paths;
    /// Those with files, sorted by path.
    std::vector<Folder> folders;
    /// Folders that could not be listed.
    std::vector<Error> problems;
    std::vector<std::string> danglingLinks;
};

/// Lists all files in and below `paths`, which may be files themselves. Follows links, but enters no folder twice.
/// Hidden files and folders are passed over. A path that does not exist is an error.
Result<Discovery> discover(std::span<const std::string> paths, const Job& job);

/// What `Discovery::paths` has for a path.
Result<std::string> realPathOf(const std::string& path);

} // namespace dumpscope
