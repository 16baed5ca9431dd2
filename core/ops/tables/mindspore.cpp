#include "core/ops/tables/tables.h"

#include <array>

namespace dumpscope {

std::span<const OperatorNames> mindsporeNames() {
    static constexpr auto kRows = std::to_array<OperatorNames>({
        {"parameter", "Parameter"},
        {"gather", "Gather", "params, indices:index, axis"},
    });
    return kRows;
}

} // namespace dumpscope
