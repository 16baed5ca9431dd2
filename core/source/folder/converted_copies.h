#pragma once

#include "core/formats/dump_format.h"
#include "core/source/folder/placement.h"

// A file that was converted from a container says nothing new while the container is whole.
namespace dumpscope {

/// The same for a container and its converted copies. It leaves out the operator's name, which a converter may shorten.
std::uint64_t launchOf(const LaunchName& op);

bool isWholeContainer(const std::string& path, const DumpFormat& format);

/// Drops the copies in a converter's output folder, which belongs to no step or rank. Those beside their containers are
/// left to the plan.
void dropCopiesInOtherFolders(std::vector<Unit>& units, const std::stop_token& stop);

} // namespace dumpscope
