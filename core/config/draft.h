#pragma once

#include "core/config/request.h"
#include "core/config/review.h"

namespace dumpscope {

struct ConfigDraft {
    std::string text;
    /// As they are written, producers included. Empty for all.
    std::vector<std::string> operators;
    /// How to use it, and then what the producer cannot do of the request.
    std::vector<Message> advice;
    /// Of the text as it was read back.
    ConfigReview review;
};

/// Writes the narrowest configuration that meets the request. Fails rather than give one in which the check finds a
/// fault. With an empty inventory, the operators are taken as exact names.
Result<ConfigDraft> draftConfig(const ConfigRequest& request, const std::shared_ptr<const Inventory>& inventory,
                                const Job& job);

} // namespace dumpscope
