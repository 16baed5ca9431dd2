#pragma once

#include "core/formats/graph_reading.h"
#include "core/formats/message/message_reader.h"

// GE's ModelDef: a ge_proto file, the JSON that ATC writes, or a partition of an offline model.
namespace dumpscope::cann {

/// The tables through which an offline model spells the names and strings of its attributes as numbers.
struct AttributeTables {
    std::vector<std::string> names;
    std::vector<std::string> strings;
    /// For each name: whether its integers stand for strings.
    std::vector<std::int64_t> usesStrings;
};

bool isGeModel(MessageReader& in);

/// The tables follow the graphs, so they take a pass of their own. Empty if the model is not compressed.
AttributeTables readAttributeTables(MessageReader& in);

void readGeModel(MessageReader& in, const AttributeTables& tables, GraphReading& reading);

} // namespace dumpscope::cann
