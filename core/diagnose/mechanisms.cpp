#include "core/diagnose/diagnosis.h"

#include <array>

namespace dumpscope {

const MechanismTexts& textsOf(Mechanism mechanism) {
    static constexpr auto kTexts = std::to_array<MechanismTexts>({
        {"overflow", "Overflow in",
         "Run this operator in float32 or bfloat16, or scale its inputs down first. In the backward pass, lower the "
         "loss scale."},
        {"overflowing_cast", "Overflowing cast in",
         "Keep this tensor in the wider type, or scale or clamp it before the cast."},
        {"saturation", "Saturation in",
         "This chip clips where others give Inf. Run the operator in float32, or scale its inputs down."},
        {"zero_denominator", "Division by zero in",
         "Guard the denominator with a small epsilon or a lower bound, and find out why it is zero."},
        {"non_positive_argument", "Log or root of a non-positive value in",
         "Clamp the argument to a small positive value, or use a fused form such as log-softmax."},
        {"masked_row", "Fully masked row in",
         "Leave one position of each row unmasked, or mask with a large finite value and zero the row afterwards."},
        {"invalid_operation", "NaN made in",
         "Look at the inputs at the first offending element, and try the operator in float32."},
        {"unwritten_memory", "Unwritten memory read in",
         "Create the buffer with zeros, or write all of it before it is used."},
        {"collective_overflow", "Overflow in the collective",
         "Divide by the number of ranks before the sum, or reduce in float32."},
        {"received", "Bad values from another rank in", "The origin is on a rank that was not dumped, or not opened."},
        {"arrived", "Bad values arrive at",
         "Check what feeds this input: the data, the checkpoint, or an operator that was not dumped."},
        {"changed", "Values changed on the way to",
         "Suspect memory reuse, a missing wait between streams, or an operator that writes in place or out of bounds."},
        {"device_overflow", "The device reports an overflow in",
         "An intermediate result overflowed. Run this operator in float32, or scale its inputs down."},
        {"index_out_of_range", "Index out of range in",
         "Check the data against the size of the table: the vocabulary, added tokens and padding ids."},
        {"saved", "Bad values in",
         "A saved array does not say what made it. Dump the run's operators to find the origin."},
    });
    return kTexts.at(static_cast<std::size_t>(mechanism));
}

} // namespace dumpscope
