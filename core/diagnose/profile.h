#pragma once

#include "core/catalog/query.h"
#include "core/diagnose/diagnosis.h"

namespace dumpscope {

/// Some tensors that follow each other. Expected values count as clean.
struct Stretch {
    /// The first with the worst health, or of clean ones that with the least headroom. Absent if there is none.
    std::optional<TensorId> tensor;
    Health health = Health::Unknown;
    /// The least, in bits below the limit of each tensor's own type.
    std::optional<double> headroom;
};

/// A dump at a glance.
struct Profile {
    static constexpr std::size_t kStretches = 160;

    struct Row {
        Place place;
        std::vector<Stretch> stretches;
    };

    /// One stretch for each step of the run.
    std::vector<Row> steps;
    /// The ranks of one step, along the order of execution.
    std::vector<Row> ranks;
    /// Clean outputs of different operators, the tightest first.
    std::vector<Stretch> leastHeadroom;
};

/// Shows the step that the filter asks for, or else that of the origin, or else the last.
Profile profileOf(const Diagnosis& diagnosis, const TensorFilter& filter);

} // namespace dumpscope
