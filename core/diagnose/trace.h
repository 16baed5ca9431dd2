#pragma once

#include "core/base/job.h"
#include "core/catalog/catalog.h"
#include "core/diagnose/index_check.h"

#include <map>

// Gives every bad tensor a role and a cause. docs/diagnosis.md describes the model.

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
    /// Exact mathematics made them, or they came from outside; and they die out.
    Dropped,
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

/// How bad values came to be.
enum class OriginKind : std::uint8_t {
    // These are never harmless.

    /// Finite values left the range of their type.
    Overflow,
    /// The operator's inputs cannot give that result.
    Unexplained,
    /// A weight was bad when it was first seen.
    BadWeight,
    /// The device reported an overflow that the values do not show.
    Flagged,
    IndexOutOfRange,

    // These are harmless if they die out.

    /// Exact mathematics, such as log(0) or 0/0.
    Singular,
    /// A fill, a mask or a starting value.
    Placed,
    /// It looks like masked scores, and may as well be an overflow towards -Inf.
    PossibleMask,
    /// Memory that nothing has written yet.
    Unwritten,
    /// An operator made harmful values from some that were placed or unwritten.
    Turned,
    /// First seen as an input.
    Unrecorded,
    /// A collective's output is bad, and this rank's input was not.
    Collective,
};

struct Cause;
using CauseId = Id<Cause>;

/// Where some bad values first show.
struct Cause {
    bool isFault() const { return benignReason == BenignReason::None; }

    TensorId tensor;
    OriginKind originKind = OriginKind::Overflow;
    BenignReason benignReason = BenignReason::None;
    /// The cause that explains this one, on another rank, in an earlier step, or at the same operator before.
    std::optional<CauseId> parent;
    /// It is its parent's fault happening anew, and no consequence of it.
    bool isRecurrence = false;
    /// For `Turned`, the tensor with the harmless values. For an input that overflowed in a cast that was not dumped,
    /// the tensor before the cast.
    std::optional<TensorId> source;
    /// With the execution's position, this orders causes across ranks, whose clocks cannot be compared.
    std::uint32_t collectivesBefore = 0;
    std::uint32_t position = 0;
    /// It began in the backward pass, or in work on its results.
    bool isInGradients = false;
    /// It is a fault only because no later call has used its values yet.
    bool mayYetDieOut = false;
    /// A gradient overflowed under loss scaling, and the update was skipped.
    bool isRoutine = false;
    /// The good inputs of the collective on the dumped ranks can add up to more than the type holds.
    bool sumCanOverflow = false;
    /// All ranks of the collective's group were dumped.
    bool isGroupComplete = false;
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
    /// By the tensor of each `IndexOutOfRange` cause. The values that showed it may not be readable again.
    std::map<TensorId, IndexFault> indexFaults;
    /// What was traced, unless some of it awaited the scan.
    std::optional<Catalog> finalFor;

    const Cause& operator[](CauseId id) const { return causes[id.index()]; }
    Cause& operator[](CauseId id) { return causes[id.index()]; }
    CauseId rootOf(CauseId id) const;
    /// Null for a tensor without bad values.
    const Mark* markOf(TensorId tensor) const;
    BenignReason benignReasonOf(TensorId tensor) const;

    /// Makes `parent` the explanation of `child`, unless it follows from it. If either is a fault, so are both.
    bool adopt(CauseId child, CauseId parent);
    /// The same, for a fault that happens anew.
    void repeat(CauseId child, CauseId parent);
};

/// Tensors that await the scan count as unknown. Gives `known` itself if that is the final trace of this catalog; it
/// may be null or out of date.
Result<std::shared_ptr<const Trace>> traceOf(const Catalog& catalog, std::shared_ptr<const Trace> known,
                                             const Job& job);

} // namespace dumpscope
