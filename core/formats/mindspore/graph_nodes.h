#pragma once

#include "core/formats/graph_reading.h"

// What MindSpore's nodes mean, whichever kind of file they come from.
namespace dumpscope::mindspore {

/// Of each call stack, the innermost are kept.
constexpr std::size_t kMaxSourceFrames = 32;

constexpr std::string_view kOriginalNamesAttribute = "_datadump_original_names";

GraphNode parameterNode(std::string name);
GraphNode constantNode(std::string name, std::string_view value, bool isMonad);

/// Sets the role of a node that has its type, and gives it a name if its full name cannot serve as one.
void completeOperator(GraphNode& node, std::string_view scope, std::string_view key);

/// True for an attribute that means something only to the compiler.
bool isBookkeeping(std::string_view attribute);

/// From "In file ..." lines in any release's spelling, to "path:line: source" lines with the innermost first.
std::string sourceLinesOf(std::string_view listing);

/// For a tensor that is known only as the network's code sees it.
TensorSpec logicalSpec(std::string_view type, std::optional<Shape> shape);

Graph finishGraph(GraphBuilder& builder, std::string name, GraphFlaws& flaws, bool isPartial);

} // namespace dumpscope::mindspore
