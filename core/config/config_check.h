#pragma once

#include "core/config/inventory.h"

namespace dumpscope {

struct ConfigCheck {
    /// The gravest first.
    ConfigRemarks remarks;
    /// The names of models and operators in the configuration, and whether there was anything to look them up in.
    std::size_t names = 0;
    bool hadInventory = false;

    std::size_t count(Severity severity) const;
    bool foundFaults() const { return count(Severity::Refused) + count(Severity::Silent) > 0; }
};

/// Adds to the configuration's own remarks what the graphs and the dump show. The inventory may be empty.
Result<ConfigCheck> checkConfig(const DumpConfig& config, const Inventory& inventory, const Job& job);

} // namespace dumpscope
