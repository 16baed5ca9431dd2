#include "core/diagnose/benign.h"

#include "core/catalog/call.h"
#include "core/diagnose/bad_values.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// It fills a tensor, or those places of it that a mask chooses.
bool writesConstants(const Meaning& meaning) {
    const bool selectsByMask = meaning.effect == Effect::Selects && meaning.family != Family::Bound;
    return meaning.effect == Effect::Fills || meaning.family == Family::Constant || selectsByMask;
}

bool onlyMovesOrFills(const Meaning& meaning) {
    return meaning.effect == Effect::Moves || meaning.effect == Effect::Casts || writesConstants(meaning);
}

bool isUnwrittenRole(PortRole role) {
    return role == PortRole::Unwritten || role == PortRole::MaybeUnwritten;
}

bool keepsMask(const Meaning& meaning, const TensorView& output) {
    switch (meaning.family) {
    case Family::Add:
    case Family::Bound:
    case Family::Softmax:
        return true;
    case Family::Multiply:
    case Family::Divide:
        return !isUniform(output);
    default:
        return !meaning.isKnown() || onlyMovesOrFills(meaning);
    }
}

/// Its result is not at the limit of a type just because an input was.
bool mixesElements(const Meaning& meaning) {
    switch (meaning.family) {
    case Family::Sum:
    case Family::MatrixProduct:
    case Family::VectorNorm:
        return true;
    case Family::Other:
        return meaning.isKnown() && meaning.effect == Effect::Computes;
    default:
        return false;
    }
}

bool hasCleanResults(const CallTensors& call) {
    return std::ranges::none_of(call.outputs, [](const TensorView& output) {
        return !isUnwrittenRole(output.role()) && BadValues(output).any();
    });
}

} // namespace

const Meaning& effectiveMeaning(const TensorView& tensor) {
    const Meaning& meaning = tensor.meaning();
    const bool actsAlikeBackward =
        meaning.effect == Effect::Moves || meaning.effect == Effect::Casts || meaning.effect == Effect::Communicates;
    return holdsOnlyGradients(tensor.execution()) && !actsAlikeBackward ? unknownMeaning() : meaning;
}

bool onlyPassesValuesOn(const Meaning& meaning) {
    return onlyMovesOrFills(meaning) || meaning.effect == Effect::Allocates;
}

bool mayBeUnwritten(const TensorView& output) {
    if (output.role() != PortRole::MaybeUnwritten) {
        return output.role() == PortRole::Unwritten;
    }
    return std::ranges::any_of(output.siblings(), [](const TensorView& other) {
        return other.io() == Direction::Output && !isUnwrittenRole(other.role());
    });
}

bool CallTensors::hasBadOutput() const {
    return anyHasBadValues(outputs);
}

bool CallTensors::equalsAnOutput(const TensorView& input) const {
    return std::ranges::any_of(outputs,
                               [&](const TensorView& output) { return contentOf(output) == contentOf(input); });
}

bool CallTensors::isDestination(const TensorView& input) const {
    // A broadcast reads its one tensor on the sender, and overwrites it on the other ranks.
    const bool exchangesInPlace = input.callKind() == CallKind::Api && inputs.size() == 1 &&
                                  (meaning.family == Family::Exchange || meaning.family == Family::Receive);
    if (exchangesInPlace) {
        return !equalsAnOutput(input);
    }
    return input.role() == PortRole::WrittenOnly;
}

BenignReason benignReasonOfInput(const CallTensors& call, const TensorView& input) {
    const BadValues bad(input);
    const Meaning& meaning = call.meaning;
    if (call.isDestination(input)) {
        return BenignReason::Buffer;
    }
    if (looksLikeMask(input) || (bad.isOnlyNegative() && meaning.family == Family::Softmax)) {
        return BenignReason::Mask;
    }
    if (bad.nan || !isUniform(input)) {
        return BenignReason::None;
    }
    if (writesConstants(meaning)) {
        return bad.isOnlyNegative() ? BenignReason::Mask : BenignReason::Sentinel;
    }
    const bool isScalar = input.form().count() == 1;
    const bool isAbsorbed = !call.outputs.empty() && !call.hasBadOutput();
    const bool isNormOrder = meaning.family == Family::VectorNorm && isScalar && input.slot() > 0 && isAbsorbed;
    if (meaning.family == Family::Bound || isNormOrder) {
        return BenignReason::Sentinel;
    }
    return isScalar && bad.isOnlyNegative() && bad.atLowest ? BenignReason::Mask : BenignReason::None;
}

BenignReason benignReasonOfOutput(const CallTensors& call, const TensorView& output) {
    const BadValues bad(output);
    const Meaning& meaning = call.meaning;
    if (output.execution().isException) {
        return BenignReason::Unfinished;
    }
    if (mayBeUnwritten(output) && hasCleanResults(call)) {
        return BenignReason::UnusedOutput;
    }
    if (writesConstants(meaning) && !bad.nan) {
        if (bad.isOnlyNegative()) {
            return BenignReason::Mask;
        }
        return bad.isOnlySaturated() ? BenignReason::Limit : BenignReason::Sentinel;
    }
    if (meaning.family == Family::Bound && bad.isOnlySaturated()) {
        return BenignReason::Limit;
    }
    const bool mayAddMask =
        meaning.family == Family::Add && call.inputs.empty() && bad.isOnlyNegative() && !isUniform(output);
    return looksLikeMask(output) || mayAddMask ? BenignReason::Mask : BenignReason::None;
}

bool carriesBenignValues(const CallTensors& call, BenignReason reason, const TensorView& output) {
    const BadValues bad(output);
    switch (reason) {
    case BenignReason::Mask:
        return bad.isOnlyNegative() && keepsMask(call.meaning, output);
    case BenignReason::Sentinel:
        return !bad.nan && (onlyMovesOrFills(call.meaning) || call.meaning.family == Family::Bound);
    case BenignReason::Limit:
        return bad.isOnlySaturated() && !mixesElements(call.meaning);
    case BenignReason::UnknownPadding:
        return output.form().mayIncludePadding() && !isUniform(output);
    default:
        return onlyMovesOrFills(call.meaning);
    }
}

bool maskNeedsProof(const Meaning& meaning) {
    return !writesConstants(meaning) && meaning.family != Family::Multiply;
}

} // namespace dumpscope
