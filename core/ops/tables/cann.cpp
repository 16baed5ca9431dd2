#include "core/ops/tables/tables.h"

#include <array>

namespace dumpscope {

std::span<const OperatorNames> cannNames() {
    static constexpr auto kRows = std::to_array<OperatorNames>({
        {"parameter", "Variable VariableV2"},
        {"add", "Add AddV2", "x1, x2"},
        {"resize", "Resize ResizeBilinearV2", "x"},
    });
    return kRows;
}

} // namespace dumpscope
