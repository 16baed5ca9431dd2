#include "core/ops/tables/tables.h"

#include <array>

namespace dumpscope {

std::span<const Operator> canonicalOperators() {
    using enum Effect;
    static constexpr auto kRows = std::to_array<Operator>({
        {"add", Computes, Family::Add},
        {"divide", Computes, Family::Divide},
        {"linear", Computes, Family::MatrixProduct},
        {.name = "gather", .effect = Moves, .needsValidIndices = true},
        {"copy", Moves},
        {"parameter", Holds, Family::Parameter},
        {"all_gather", Communicates, Family::Exchange},
        {"attention", Computes, Family::Attention},
        {"resize", Computes},
    });
    return kRows;
}

} // namespace dumpscope
