#include "core/formats/cann/core_error_bits.h"

#include "core/base/language.h"

#include <fmt/format.h>

#include <string_view>

namespace dumpscope::cann {
namespace {

struct NamedBit {
    std::string_view name;
    std::string_view meaning;
};

/// From bit 0 up.
constexpr auto kNamedBits = std::to_array<NamedBit>({
    {"biu_l2_read_oob", translatable("a read from the L2 cache was out of bounds")},
    {"biu_l2_write_oob", translatable("a write to the L2 cache was out of bounds")},
    {"ccu_call_depth_ovrflw", translatable("calls were nested too deeply")},
    {"ccu_div0", translatable("the scalar unit divided by zero")},
    {"ccu_illegal_instr", translatable("an instruction was illegal")},
    {"ccu_loop_cnt_err", translatable("a loop count was invalid")},
    {"ccu_loop_err", translatable("a loop was invalid")},
    {"ccu_neg_sqrt", translatable("the scalar unit took the square root of a negative number")},
    {"ccu_ub_ecc", translatable("the scalar unit met a hardware memory error in the unified buffer")},
    {"cube_invld_input", translatable("the matrix unit was given invalid input")},
    {"cube_l0a_ecc", translatable("the matrix unit met a hardware memory error in buffer L0A")},
    {"cube_l0a_rdwr_cflt", translatable("a read and a write conflicted in buffer L0A")},
    {"cube_l0a_wrap_around", translatable("an address ran past the end of buffer L0A")},
    {"cube_l0b_ecc", translatable("the matrix unit met a hardware memory error in buffer L0B")},
    {"cube_l0b_rdwr_cflt", translatable("a read and a write conflicted in buffer L0B")},
    {"cube_l0b_wrap_around", translatable("an address ran past the end of buffer L0B")},
    {"cube_l0c_ecc", translatable("the matrix unit met a hardware memory error in buffer L0C")},
    {"cube_l0c_rdwr_cflt", translatable("a read and a write conflicted in buffer L0C")},
    {"cube_l0c_self_rdwr_cflt", translatable("the matrix unit's own read and write conflicted in buffer L0C")},
    {"cube_l0c_wrap_around", translatable("an address ran past the end of buffer L0C")},
    {"ifu_bus_err", translatable("fetching an instruction met a bus error")},
    {"mte_aipp_illegal_param", translatable("a parameter of image preprocessing was illegal")},
    {"mte_bas_raddr_obound", translatable("the base address of a read was out of bounds")},
    {"mte_biu_rdwr_resp", translatable("external memory answered a read or a write with an error")},
    {"mte_cidx_overflow", translatable("a channel index overflowed")},
    {"mte_decomp", translatable("decompression failed")},
    {"mte_f1wpos_larger_fsize", translatable("the first window position lay outside the feature map")},
    {"mte_fmap_less_kernel", translatable("the feature map was smaller than the filter")},
    {"mte_fmapwh_larger_l1size", translatable("the feature map was larger than buffer L1")},
    {"mte_fpos_larger_fsize", translatable("a fetch position lay outside the filter")},
    {"mte_gdma_illegal_burst_len", translatable("the burst length of a transfer was illegal")},
    {"mte_gdma_illegal_burst_num", translatable("the burst count of a transfer was illegal")},
    {"mte_gdma_read_overflow", translatable("a DMA transfer read past the end of a buffer")},
    {"mte_gdma_write_overflow", translatable("a DMA transfer wrote past the end of a buffer")},
    {"mte_comp", translatable("compression failed")},
    {"mte_illegal_fm_size", translatable("the size of the feature map was illegal")},
    {"mte_illegal_l1_3d_size", translatable("the size of a 3D load from buffer L1 was illegal")},
    {"mte_illegal_stride", translatable("a stride was illegal")},
    {"mte_l0a_rdwr_cflt", translatable("a transfer met a conflict of read and write in buffer L0A")},
    {"mte_l0b_rdwr_cflt", translatable("a transfer met a conflict of read and write in buffer L0B")},
    {"mte_l1_ecc", translatable("a transfer met a hardware memory error in buffer L1")},
    {"mte_padding_cfg", translatable("the padding settings were invalid")},
    {"mte_read_overflow", translatable("a transfer read past the end of a buffer")},
    {"mte_rob_ecc", translatable("a transfer met a hardware memory error in the ROB")},
    {"mte_tlu_ecc", translatable("a transfer met a hardware memory error in the TLU")},
    {"mte_ub_ecc", translatable("a transfer met a hardware memory error in the unified buffer")},
    {"mte_unzip", translatable("unzipping failed")},
    {"mte_write_3d_overflow", translatable("a 3D load wrote past the end of a buffer")},
    {"mte_write_overflow", translatable("a transfer wrote past the end of a buffer")},
    {"vec_data_excp_ccu", translatable("data from the scalar unit raised an exception")},
    {"vec_data_excp_mte", translatable("data from a transfer raised an exception")},
    {"vec_data_excp_vec", translatable("data from the vector unit raised an exception")},
    {"vec_div0", translatable("the vector unit divided by zero")},
    {"vec_illegal_mask", translatable("a vector mask was illegal")},
    {"vec_inf_nan", translatable("an operand of the vector unit was NaN or infinite")},
    {"vec_l0c_ecc", translatable("the vector unit met a hardware memory error in buffer L0C")},
    {"vec_l0c_rdwr_cflt", translatable("the vector unit met a conflict of read and write in buffer L0C")},
    {"vec_neg_ln", translatable("the vector unit took the logarithm of a negative number")},
    {"vec_neg_sqrt", translatable("the vector unit took the square root of a negative number")},
    {"vec_same_blk_addr", translatable("blocks of a vector instruction had the same address")},
    {"vec_ub_ecc", translatable("the vector unit met a hardware memory error in the unified buffer")},
    {"vec_ub_self_rdwr_cflt", translatable("the vector unit's own read and write conflicted in the unified buffer")},
    {"vec_ub_wrap_around", translatable("an address ran past the end of the unified buffer")},
    {"biu_dfx_err", translatable("the bus interface reported a diagnostic error")},
});
static_assert(kNamedBits.size() == 64 && kNamedBits[kMemoryErrorBit].name == "mte_biu_rdwr_resp");

/// Of the bits of newer chips, only those that data can cause are known.
std::string_view newerMeaning(std::size_t bit) {
    switch (bit) {
    case 72:
    case 156:
        return translated("an operand was NaN or infinite");
    case 97:
    case 157:
        return translated("a number was divided by zero");
    case 98:
    case 159:
        return translated("the square root of a negative number was taken");
    case 158:
        return translated("the logarithm of a negative number was taken");
    default:
        return translated("an error whose meaning is not known");
    }
}

} // namespace

std::string coreErrorCode(const CoreErrorBits& bits) {
    std::size_t word = bits.size() - 1;
    while (word > 0 && bits[word] == 0) {
        --word;
    }
    std::string code = fmt::format("{:#x}", bits[word]);
    while (word > 0) {
        code += fmt::format("{:016x}", bits[--word]);
    }
    return code;
}

std::vector<std::string> coreErrorCauses(const CoreErrorBits& bits) {
    std::vector<std::string> causes;
    for (std::size_t bit = 0; bit < 64 * bits.size(); ++bit) {
        if (hasBit(bits, bit)) {
            causes.push_back(bit < kNamedBits.size()
                                 ? fmt::format("{} [{}]", translated(kNamedBits[bit].meaning), kNamedBits[bit].name)
                                 : fmt::format("{} [bit {}]", newerMeaning(bit), bit));
        }
    }
    return causes;
}

} // namespace dumpscope::cann
