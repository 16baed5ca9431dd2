#pragma once

#include "core/formats/graph_reading.h"

// The .om container of a compiled model.
namespace dumpscope::cann {

bool isOfflineModel(std::string_view head);

/// Reads only the tables and the graphs, never weights or kernels. After an error, `reading` has what came before it.
Result<> readOfflineModel(const File& file, const Job& job, GraphReading& reading);

} // namespace dumpscope::cann
