#pragma once

#include "core/diagnose/trace.h"

namespace dumpscope {

// Which bad values are meant to be there. What an operator does only suggests a reason; its tensors must bear it out.

/// What the call does to the tensors that were dumped. A function's backward call does not do what the function does.
const Meaning& effectiveMeaning(const TensorView& tensor);

/// Whether the results are elements of the inputs, or constants.
bool onlyPassesValuesOn(const Meaning& meaning);

/// Whether the operator need not have written any of this output. Not so for a call's only result, of which a part is
/// real.
bool mayBeUnwritten(const TensorView& output);

/// The tensors of one execution.
struct CallTensors {
    bool hasBadOutput() const;
    /// An operator that works in place may have had this input dumped after it was changed.
    bool equalsAnOutput(const TensorView& input) const;
    /// Whether the operator only writes to this input.
    bool isDestination(const TensorView& input) const;

    const Meaning& meaning;
    std::vector<TensorView> inputs;
    std::vector<TensorView> outputs;
};

/// For an input that no recorded operator made.
BenignReason benignReasonOfInput(const CallTensors& call, const TensorView& input);

/// For an output whose bad values no input explains.
BenignReason benignReasonOfOutput(const CallTensors& call, const TensorView& output);

/// Whether an output's bad values are those of a harmless input, passed on as they are meant to be.
bool carriesBenignValues(const CallTensors& call, BenignReason reason, const TensorView& output);

/// Whether a result that looks like a mask may as well be an overflow, until a softmax takes it.
bool maskNeedsProof(const Meaning& meaning);

} // namespace dumpscope
