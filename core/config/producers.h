#pragma once

#include "core/config/inventory.h"
#include "core/config/request.h"

#include <set>

namespace dumpscope::config {

/// The operators that take a node's outputs and can be dumped.
std::vector<OperatorId> consumersOf(const Inventory& inventory, const NodeRef& node, ConfigKind kind);

/// Adds the operators up to `request.producers` steps upstream: by the graph, or else by the edges that the dump's
/// contents imply, for which the place is scanned. Nodes that would get no file are passed through and not counted.
Result<> addProducers(const Inventory& inventory, const ConfigRequest& request, ConfigKind kind,
                      std::set<OperatorId>& operators, const Job& job);

} // namespace dumpscope::config
