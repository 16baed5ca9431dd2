#pragma once

#include <string_view>

namespace dumpscope {

bool isAtOrBelow(std::string_view path, std::string_view folder);

/// The folder above `folder` that holds the steps and ranks of its run. A run is named by that folder's path, which may
/// go on with more, such as the name of a network, and has `*` for the numbers of a job's nodes.
std::string_view runFolderOf(std::string_view run, std::string_view folder);

/// The start of the run's name that stands for that folder.
std::string_view runNameOfFolder(std::string_view run, std::string_view folder);

} // namespace dumpscope
