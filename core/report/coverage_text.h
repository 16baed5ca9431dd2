#pragma once

#include "core/catalog/coverage.h"

namespace dumpscope {

/// "ranks 0-2; steps 0-1; 1,692 operator executions; 4,602 tensors"
std::string extentOf(const Coverage& coverage);

/// One item for each thing that limits what can be concluded. Empty if all values were read.
std::vector<std::string> limitationsOf(const Coverage& coverage);

/// Such as "rank 2 lacks step 5".
std::vector<std::string> gapsOf(const Coverage& coverage);

/// Why there is nothing in the catalog, and what was looked for.
Message emptyReason(const Catalog& catalog);

/// "step 3" or "steps 0-2, 5"
std::string stepsText(const NumberSet& steps);
std::string ranksText(const NumberSet& ranks);
/// "rank 1; steps 0-2". An empty set is left out.
std::string ranksAndStepsText(const NumberSet& ranks, const NumberSet& steps);

} // namespace dumpscope
