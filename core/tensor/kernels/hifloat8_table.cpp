#include "core/tensor/kernels/hifloat8_table.h"

#include "core/tensor/float_codec.h"

namespace dumpscope {

const HiFloat8Table& hiFloat8Table() {
    static const HiFloat8Table kTable = [] {
        HiFloat8Table table{};
        for (std::uint16_t code = 0; code < 256; ++code) {
            table.float16[code] = encodeFloat16(decodeFloat(ElementType::HiFloat8, code));
        }
        for (std::size_t code = 0; code < 128; ++code) {
            const unsigned step = table.float16[code] ^ (code < 16 ? 0 : table.float16[code - 16]);
            table.highSteps[code] = static_cast<std::uint8_t>(step >> 8);
            table.lowSteps[code] = static_cast<std::uint8_t>(step);
        }
        return table;
    }();
    return kTable;
}

} // namespace dumpscope
