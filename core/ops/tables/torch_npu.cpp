#include "core/ops/tables/tables.h"

#include <array>

namespace dumpscope {

std::span<const OperatorNames> torchNpuNames() {
    static constexpr auto kRows = std::to_array<OperatorNames>({
        {"attention", "npu_fused_infer_attention_score",
         "query, key, value, *, atten_mask:mask, softmax_lse_flag=false -> out, lse:unwritten(softmax_lse_flag=false)"},
    });
    return kRows;
}

} // namespace dumpscope
