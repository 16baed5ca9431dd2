#pragma once

#include "core/catalog/overflows.h"
#include "core/flow/flow.h"

// Gives every bad tensor a role and a cause, from statistics alone.
namespace dumpscope {

enum class Role : std::uint8_t { Created, Arrived, Received, Inherited, Expected };

/// "origin", "received", "inherited" or "expected".
std::string_view roleName(Role role);

inline bool isOrigin(Role role) {
    return role == Role::Created || role == Role::Arrived;
}

/// Why bad values are set aside.
enum class BenignReason : std::uint8_t {
    None,
    Mask,
    Sentinel,
    Limit,
    Buffer,
    UnusedOutput,
    Unfinished,
    UnknownPadding,
    /// Unwritten memory that a calculation took, whose result was not dumped.
    UnknownEffect,
};

/// Whether all of the tensor is meaningless, not only its bad values.
inline bool isGarbage(BenignReason reason) {
    return reason == BenignReason::Buffer || reason == BenignReason::UnusedOutput || reason == BenignReason::Unfinished;
}

/// Whether the dump cannot show that the bad values are harmless.
inline bool isUndecided(BenignReason reason) {
    return reason == BenignReason::UnknownPadding || reason == BenignReason::UnknownEffect;
}

enum class OriginKind : std::uint8_t {
    Computed,
    /// An operator's result is bad because it read memory that was never written.
    FromGarbage,
    /// No recorded operator made it.
    Arrived,
    /// A collective's output is bad, and this rank's input was not.
    Collective,
    /// The device reported an overflow that the values do not show.
    Flagged,
    IndexOutOfRange,
};

struct Cause;
using CauseId = Id<Cause>;

/// Where some bad values first show.
struct Cause {
    TensorId tensor;
    OriginKind originKind = OriginKind::Computed;
    BenignReason benignReason = BenignReason::None;
    /// The cause that explains this one, on another rank, in an earlier step, or at the same operator before.
    std::optional<CauseId> parent;
    /// With the execution's position, this orders causes across ranks, whose clocks cannot be compared.
    std::uint32_t collectivesBefore = 0;
    std::uint32_t position = 0;
    /// It looks like a mask, but a calculation made it, and no softmax has yet taken it for one.
    bool needsProof = false;
    /// The good inputs of the collective on the dumped ranks can add up to more than the type holds.
    bool sumCanOverflow = false;
};

struct Mark {
    TensorId tensor;
    Role role;
    CauseId cause;
};

struct Trace {
    std::vector<Cause> causes;
    /// Sorted by tensor.
    std::vector<Mark> marks;
    /// What was traced, unless some of it awaited the scan.
    std::optional<Catalog> finalFor;

    const Cause& operator[](CauseId id) const { return causes[id.index()]; }
    CauseId rootOf(CauseId id) const;
    /// Null for a tensor without bad values.
    const Mark* markOf(TensorId tensor) const;
    BenignReason benignReasonOf(TensorId tensor) const;
};

/// Tensors that await the scan count as unknown. Gives `known` itself if that is the final trace of this catalog; it
/// may be null or out of date.
Result<std::shared_ptr<const Trace>> traceOf(const Catalog& catalog, std::shared_ptr<const Trace> known,
                                             const Job& job);

} // namespace dumpscope
