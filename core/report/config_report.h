#pragma once

#include "core/config/draft.h"
#include "core/report/report.h"

namespace dumpscope {

/// Its tables are "findings", and as far as the review goes "writes", "tensors" and "missing".
Report configReport(const ConfigReview& review);

/// With the text and the advice.
Report draftReport(const ConfigDraft& draft);

} // namespace dumpscope
