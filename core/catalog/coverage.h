#pragma once

#include "core/base/number_set.h"
#include "core/catalog/catalog.h"

namespace dumpscope {

/// What a dump holds, and what it does not.
struct Coverage {
    std::vector<std::string> runs;
    NumberSet ranks;
    NumberSet steps;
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
};

Coverage coverageOf(const Catalog& catalog);

} // namespace dumpscope
