#pragma once

#include "core/compare/mapping_file.h"
#include "core/compare/place_pairing.h"

namespace dumpscope {

enum class MatchedBy : std::uint8_t { Name, Position, Type, Original, Mapping };

/// "name", "position" (the same name but for its number), "type", "original" (the name before fusion) or "mapping".
std::string_view matchedByName(MatchedBy how);

struct TensorPair {
    TensorId subject;
    TensorId reference;
    MatchedBy how;
};

struct Pairing {
    /// In the subject's order, each of its tensors at most once.
    std::vector<TensorPair> pairs;
    std::vector<TensorId> onlyInSubject;
    std::vector<TensorId> onlyInReference;
    /// Entries of the mapping that name no operator.
    std::vector<Error> problems;
};

/// Needs no values. `nodes` limits the subject's operators, as in a `TensorFilter`.
Result<Pairing> pairTensors(const Side& subject, const Side& reference, const Mapping& mapping,
                            std::span<const std::string> nodes, const Job& job);

} // namespace dumpscope
