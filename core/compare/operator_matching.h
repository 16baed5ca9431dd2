#pragma once

#include "core/compare/operator_name.h"

#include <optional>
#include <span>
#include <vector>

namespace dumpscope {

/// What an execution is recognised by in another run.
struct OperatorTraits {
    OperatorName name;
    /// Hashes; 0 if unknown.
    std::uint64_t scope = 0;
    std::uint64_t type = 0;
    /// Of its first output.
    std::int64_t elements = 0;
    std::uint32_t graph = 0;

    bool operator==(const OperatorTraits&) const = default;
};

/// For each execution of either side, the position of its partner on the other.
struct OperatorMatches {
    static constexpr std::uint32_t kOpen = UINT32_MAX;
    /// It is to stay without a partner.
    static constexpr std::uint32_t kBarred = UINT32_MAX - 1;

    static bool isPartner(std::uint32_t position) { return position < kBarred; }

    OperatorMatches(std::size_t subject, std::size_t reference)
        : ofSubject(subject, kOpen), ofReference(reference, kOpen) {}

    std::vector<std::uint32_t> ofSubject;
    std::vector<std::uint32_t> ofReference;
};

/// Finds partners for the executions that are still open. Both lists are in execution order. With `sizesMayDiffer`, as
/// between runs that are split differently, names and modules count before sizes.
void matchOperators(std::span<const OperatorTraits> subject, std::span<const OperatorTraits> reference,
                    bool sizesMayDiffer, OperatorMatches& matches);

} // namespace dumpscope
