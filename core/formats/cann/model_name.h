#pragma once

#include "core/base/job.h"

#include <string>

namespace dumpscope::cann {

struct ModelName {
    std::string text;
    /// An offline model's header keeps only the start of a long name.
    bool mayBeCut = false;
};

/// The name of the model in a GE graph file, which is seldom that of its root graph. Empty if the file gives none.
ModelName readModelName(const std::string& path, const Job& job);

} // namespace dumpscope::cann
