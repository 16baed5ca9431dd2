#include "core/ops/tables/tables.h"

#include <array>

namespace dumpscope {

std::span<const OperatorNames> pytorchNames() {
    static constexpr auto kRows = std::to_array<OperatorNames>({
        {"add", "add __add__ __radd__~ add_! __iadd__!", "input, other, *, alpha=1"},
        {"divide", "div __truediv__ __rtruediv__~ div_!", "input, other"},
        {"linear", "linear", "input, weight:weight, bias:weight"},
        {"linear", "Module.Linear", "input"},
        {"gather", "gather", "input, dim, index:index"},
        {"copy", "copy_!", "self:out, src"},
        {"all_gather", "Distributed.all_gather", "tensor_list:out, tensor"},
    });
    return kRows;
}

} // namespace dumpscope
