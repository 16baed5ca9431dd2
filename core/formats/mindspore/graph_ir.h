#pragma once

#include "core/formats/graph_reading.h"

// MindSpore's .ir listing of a graph.
namespace dumpscope::mindspore {

/// The limit on a line, and on all the lines of one node.
constexpr std::size_t kMaxIrStatementSize = 16 * kMiB;

bool isIrText(std::string_view head);

/// The listing does not name its constants: each use becomes a node "const-<n>", which joins to no dump file.
void readIrText(ByteStream& stream, GraphReading& reading);

} // namespace dumpscope::mindspore
