#pragma once

#include "core/config/absence.h"
#include "core/config/config_check.h"

namespace dumpscope {

/// All that can be said about a configuration with the graphs and the dump at hand.
struct ConfigReview {
    DumpConfig config;
    std::shared_ptr<const Inventory> inventory;
    ConfigCheck check;
    /// Absent if it was not asked for, or there is nothing to go by.
    std::optional<Forecast> forecast;
    std::optional<Absences> absences;
};

enum class ReviewDepth : std::uint8_t { Check, Forecast, Absences };

Result<ConfigReview> reviewConfig(DumpConfig config, std::shared_ptr<const Inventory> inventory, ReviewDepth depth,
                                  const TensorFilter& question, const Job& job);

} // namespace dumpscope
