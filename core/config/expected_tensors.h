#pragma once

#include "core/config/inventory.h"

namespace dumpscope {

struct ExpectedTensor {
    /// `Buffer` for one in L1 memory.
    Direction io = Direction::Output;
    /// Its place in the dump's list, which is not always its port.
    std::uint32_t slot = 0;
    /// Never null. It lasts as long as the inventory.
    const TensorSpec* spec = nullptr;
    /// Of its values. Absent if its type or an extent is unknown.
    std::optional<std::uint64_t> bytes;
    /// Which of the operator's own inputs or outputs it is, where `io` and `slot` do not tell.
    std::optional<std::pair<Direction, std::uint32_t>> port;
    /// The tensor that it holds in place of its own. This and `consumer` last as long as the inventory.
    std::string_view redirection;
    /// For a graph input, the operator that it is dumped with.
    std::string_view consumer;
};

/// The tensors that one execution of a chosen operator gives, in the order of the dump: by the graph, and where
/// that says nothing, as they are in the dump at hand.
std::vector<ExpectedTensor> tensorsOf(const DumpConfig& config, const Inventory& inventory, OperatorId id);

/// The graph inputs that CANN dumps along with an operator, each with the tensor as that operator takes it.
std::vector<std::pair<OperatorId, ExpectedTensor>> graphInputsOf(const DumpConfig& config, const Inventory& inventory,
                                                                 OperatorId id);

} // namespace dumpscope
