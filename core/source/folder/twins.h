#pragma once

#include "core/formats/cann/file_name.h"
#include "core/source/folder/placement.h"

// A twin is a file that was converted from a container. It says nothing new while the container is whole.
namespace dumpscope {

/// The same for a container and its twins. It leaves out the operator's name, which a converter may shorten.
std::uint64_t launchOf(const cann::FileName& op);

bool isWholeContainer(const std::string& path);

/// Drops the twins in a converter's output folder, which belongs to no step or rank. Those beside their containers are
/// left to the plan.
void dropTwinsInOtherFolders(std::vector<Unit>& units, const std::stop_token& stop);

} // namespace dumpscope
