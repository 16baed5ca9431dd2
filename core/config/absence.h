#pragma once

#include "core/catalog/query.h"
#include "core/config/forecast.h"
#include "core/config/omission.h"

namespace dumpscope {

struct Absence {
    /// Absent for a name that is no operator's.
    std::optional<OperatorId> op;
    std::string name;
    Omission cause = Omission::None;
    /// Set if the name is of an operator that the compiler fused into `op`: why that one has no files.
    std::optional<Omission> causeOfFused;
    /// For a name that is no operator's, what may have been meant.
    Message hint;
    /// The first place to which the cause applies, unless it applies to all.
    std::optional<Place> place;
};

struct Absences {
    /// The most surprising first.
    std::vector<Absence> entries;
    /// Operators in the dump that the configuration would not have dumped.
    std::size_t unforeseen = 0;

    std::size_t surprises() const;
};

/// Says why operators have no files in the steps and ranks of `question`. If it names operators, each of them gets an
/// answer, also if it is there; otherwise those do that could have files and lack them.
Result<Absences> absencesOf(const DumpConfig& config, const Inventory& inventory, const Forecast& forecast,
                            const TensorFilter& question, const Job& job);

} // namespace dumpscope
