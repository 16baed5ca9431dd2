#pragma once

#include "core/base/message.h"
#include "core/config/inventory.h"

namespace dumpscope::config {

/// What was probably meant by a name that is no operator's. Empty if nothing is near.
Message hintAbout(std::string_view name, const Inventory& inventory);

inline Message withHint(const Message& message, const Message& hint) {
    return hint.empty() ? message : Message("{}; {}", message, hint);
}

} // namespace dumpscope::config
