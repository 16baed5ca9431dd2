#pragma once

#include "core/catalog/catalog.h"
#include "core/config/dump_config.h"

namespace dumpscope {

struct Diagnosis;

/// What a user wants from the next run.
struct ConfigRequest {
    /// Absent for the kind that the dump's own producer takes.
    std::optional<ConfigKind> kind;
    DumpMode mode = DumpMode::Tensors;
    /// Names, scopes or globs. Empty for all operators.
    std::vector<std::string> operators;
    /// How many operators back to go from each of them.
    std::uint32_t producers = 1;
    NumberSet steps;
    NumberSet ranks;
    std::optional<Direction> io;
    /// On the machine that runs the job.
    std::string dumpPath = "/tmp/dump";
    /// In place of the name that the graph or the dump gives.
    std::string model;
};

/// The tensor's operator, in its step and on its rank.
ConfigRequest requestFor(const TensorView& tensor);

/// What would show more about a finding, by its position; the kernel faults follow the findings.
Result<ConfigRequest> requestFor(const Diagnosis& diagnosis, std::size_t finding);

} // namespace dumpscope
