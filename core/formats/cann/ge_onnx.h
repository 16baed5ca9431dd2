#pragma once

#include "core/formats/graph_reading.h"
#include "core/formats/message/message_reader.h"

// ge_onnx files: a GE graph in the text form of an ONNX model, with its descriptors flattened into attributes.
namespace dumpscope::cann {

bool isGeOnnx(MessageReader& in);

/// The nodes that only wrap a subgraph become graphs, and are not kept as nodes.
void readGeOnnx(MessageReader& in, GraphReading& reading);

} // namespace dumpscope::cann
