#pragma once

#include "core/formats/graph_reading.h"
#include "core/formats/message/message_reader.h"

// MindSpore's debugger graph: a ModelProto, or the GraphProto from inside one.
namespace dumpscope::mindspore {

bool isModelProto(MessageReader& in);
bool isGraphProto(MessageReader& in);

void readModelProto(MessageReader& in, GraphReading& reading);
void readGraphProto(MessageReader& in, GraphReading& reading);

} // namespace dumpscope::mindspore
