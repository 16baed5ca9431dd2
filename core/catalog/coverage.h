#pragma once

#include "core/base/number_set.h"
#include "core/catalog/catalog.h"

namespace dumpscope {

/// What a dump holds, and what it does not.
struct Coverage {
    std::vector<std::string> runs;
    NumberSet ranks;
    NumberSet steps;
    /// Such as "rank 2 lacks step 5".
    std::vector<std::string> gaps; // TRANSITIONAL
    /// For each rank that lacks any, the steps that only other ranks have.
    std::map<std::int64_t, NumberSet> missingSteps;
    /// Whether any execution is known to lie in a module.
    bool hasModules = false;
    std::uint64_t executions = 0;
    std::uint64_t exceptions = 0;
    std::uint64_t overflowRecords = 0;
    std::uint64_t problems = 0;

    /// The next seven add up to this.
    std::uint64_t tensors = 0;
    std::uint64_t scanned = 0;
    std::uint64_t unscanned = 0;
    std::uint64_t statisticsOnly = 0;
    std::uint64_t notDumped = 0;
    std::uint64_t unreadable = 0;
    std::uint64_t untyped = 0;
    std::uint64_t empty = 0;

    std::uint64_t summaryOnly = 0;
    std::uint64_t guessedType = 0;
    std::uint64_t mayIncludePadding = 0;
    std::uint64_t nonFinite = 0;
    std::uint64_t saturated = 0;

    /// "3 ranks, steps 0-1, 1,692 operator executions, 4,602 tensors"
    std::string extentText() const;
    /// One phrase for each thing that limits what can be concluded. Empty if all values were read.
    std::vector<std::string> limitations() const;
};

Coverage coverageOf(const Catalog& catalog);

/// Why there is nothing in the catalog, and what was looked for.
std::string whyEmpty(const Catalog& catalog);

} // namespace dumpscope
