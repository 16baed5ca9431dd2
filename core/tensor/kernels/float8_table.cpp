#include "core/tensor/kernels/float8_table.h"

#include "core/tensor/float_codec.h"

namespace dumpscope {
namespace {

Float8Table makeTable(ElementType type) {
    Float8Table table{};
    for (std::uint16_t code = 0; code < 256; ++code) {
        table.bfloat16[code] = encodeBFloat16(static_cast<float>(decodeFloat(type, code)));
        // A NaN keeps its sign, as it does in the vector lookup.
        if (code > 0x80 && type != ElementType::Float8E8M0) {
            table.bfloat16[code] |= 0x8000;
        }
    }
    for (std::size_t code = 0; code < 128; ++code) {
        const unsigned step = table.bfloat16[code] ^ (code < 16 ? 0 : table.bfloat16[code - 16]);
        table.highSteps[code] = static_cast<std::uint8_t>(step >> 8);
        table.lowSteps[code] = static_cast<std::uint8_t>(step);
    }
    return table;
}

} // namespace

const Float8Table& float8Table(ElementType type) {
    using enum ElementType;
    static const std::array kTables{makeTable(Float8E4M3), makeTable(Float8E5M2), makeTable(Float8E8M0),
                                    makeTable(HiFloat8)};
    return kTables.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(Float8E4M3));
}

} // namespace dumpscope
