#pragma once

#include "core/catalog/chunk.h"
#include "core/source/folder/discovery.h"

namespace dumpscope {

/// A folder with dump files, and what its path says about them.
struct PlacedFolder {
    Folder folder;
    std::optional<std::uint32_t> graph;
    /// Where MindSpore keeps `execution_order` for this rank. Empty for other producers.
    std::string rankFolder;

    std::string executionOrderFile() const;
    std::string historyFile() const;
};

/// All the folders of one place. They are read together, as their executions interleave.
struct Unit {
    Place place;
    std::vector<PlacedFolder> folders;
};

/// Works out run, rank, graph and step from the paths, whichever part of them was opened. Folders without dump files
/// are dropped. The units are in catalog order.
std::vector<Unit> placeFolders(std::vector<Folder> folders);

} // namespace dumpscope
