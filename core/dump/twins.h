#pragma once

#include "core/dump/placement.h"

// A twin is a file that was converted from a container. It says nothing new while the container is whole.
namespace dumpscope {

bool isWholeContainer(const std::string& path);

/// Drops the twins in a converter's output folder, which belongs to no step or rank. Those beside their containers are
/// left to the plan.
void dropTwinsInOtherFolders(std::vector<Unit>& units, const std::stop_token& stop);

} // namespace dumpscope
