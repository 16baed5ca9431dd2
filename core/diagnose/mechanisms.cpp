#include "core/base/language.h"
#include "core/diagnose/diagnosis.h"

#include <array>

namespace dumpscope {

const MechanismTexts& textsOf(Mechanism mechanism) {
    static const auto kTexts = std::to_array<MechanismTexts>({
        {"overflow", translated("Overflow in {}"),
         translated("Run this operator in float32 or bfloat16, or scale its inputs down first. In the backward pass, "
                    "lower the "
                    "loss scale.")},
        {"overflowing_cast", translated("Overflowing cast in {}"),
         translated("Keep this tensor in the wider type, or scale or clamp it before the cast.")},
        {"saturation", translated("Saturation in {}"),
         translated("This chip clips where others give Inf. Run the operator in float32, or scale its inputs down.")},
        {"zero_denominator", translated("Division by zero in {}"),
         translated("Guard the denominator with a small epsilon or a lower bound, and find out why it is zero.")},
        {"non_positive_argument", translated("Log or root of a non-positive value in {}"),
         translated("Clamp the argument to a small positive value, or use a fused form such as log-softmax.")},
        {"masked_row", translated("Fully masked row in {}"),
         translated("Leave one position of each row unmasked, or mask with a large finite value and zero the row "
                    "afterwards.")},
        {"invalid_operation", translated("NaN made in {}"),
         translated("Look at the inputs at the first offending element, and try the operator in float32.")},
        {"unwritten_memory", translated("Unwritten memory read in {}"),
         translated("Create the buffer with zeros, or write all of it before it is used.")},
        {"collective_overflow", translated("Overflow in the collective {}"),
         translated("Divide by the number of ranks before the sum, or reduce in float32.")},
        {"received", translated("Bad values from another rank in {}"),
         translated("The origin is on a rank that was not dumped, or not opened.")},
        {"arrived", translated("Bad values arrive at {}"),
         translated("Check what feeds this input: the data, the checkpoint, or an operator that was not dumped.")},
        {"changed", translated("Values changed on the way to {}"),
         translated("Suspect memory reuse, a missing wait between streams, or an operator that writes in place or out "
                    "of bounds.")},
        {"device_overflow", translated("The device reports an overflow in {}"),
         translated("An intermediate result overflowed. Run this operator in float32, or scale its inputs down.")},
        {"index_out_of_range", translated("Index out of range in {}"),
         translated("Check the data against the size of the table: the vocabulary, added tokens and padding ids.")},
        {"saved", translated("Bad values in {}"),
         translated("A saved array does not say what made it. Dump the run's operators to find the origin.")},
    });
    return kTexts.at(static_cast<std::size_t>(mechanism));
}

} // namespace dumpscope
