#pragma once

#include "core/catalog/graph_set.h"

namespace dumpscope {

/// Of the files in one folder, those worth reading: the Build stage where there are several, in its best form.
std::vector<std::string> chooseGraphFiles(std::span<const std::string> names);

/// Whether a file that the user named is a graph, and not part of a dump.
bool isChosenGraph(const std::string& path);

/// Without a root, it describes every run.
GraphSet::Entry graphEntryOf(const std::string& path, std::optional<std::int64_t> rank = {}, std::string root = {});

} // namespace dumpscope
