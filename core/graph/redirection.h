#pragma once

#include "core/graph/graph.h"

namespace dumpscope {

/// The port whose tensor a dump holds in the slot of `port`: itself, unless it is redirected.
/// Null if the redirection is malformed or leads nowhere.
const Port* redirected(const Graph& graph, const Port& port);

} // namespace dumpscope
