#pragma once

#include "core/formats/folder.h"

namespace dumpscope {

/// All the folders of one place. They are read together, as their executions interleave.
struct Unit {
    Place place;
    std::vector<PlacedFolder> folders;
};

/// Works out run, rank, graph and step from the paths, whichever part of them was opened. Folders without dump files
/// are dropped. The units are in catalog order.
std::vector<Unit> placeFolders(std::vector<Folder> folders);

} // namespace dumpscope
