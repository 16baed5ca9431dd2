#include "core/formats/cann/core_error_bits.h"

#include "core/base/language.h"

#include <fmt/format.h>

#include <string_view>

namespace dumpscope::cann {
namespace {

struct NamedBit {
    std::string_view name;
    Message meaning;
};

/// From bit 0 up.
const std::array<NamedBit, 64>& namedBits() {
    static const auto kBits = std::to_array<NamedBit>({
        {"biu_l2_read_oob", Message("a read from the L2 cache was out of bounds")},
        {"biu_l2_write_oob", Message("a write to the L2 cache was out of bounds")},
        {"ccu_call_depth_ovrflw", Message("calls were nested too deeply")},
        {"ccu_div0", Message("the scalar unit divided by zero")},
        {"ccu_illegal_instr", Message("an instruction was illegal")},
        {"ccu_loop_cnt_err", Message("a loop count was invalid")},
        {"ccu_loop_err", Message("a loop was invalid")},
        {"ccu_neg_sqrt", Message("the scalar unit took the square root of a negative number")},
        {"ccu_ub_ecc", Message("the scalar unit met a hardware memory error in the unified buffer")},
        {"cube_invld_input", Message("the matrix unit was given invalid input")},
        {"cube_l0a_ecc", Message("the matrix unit met a hardware memory error in buffer L0A")},
        {"cube_l0a_rdwr_cflt", Message("a read and a write conflicted in buffer L0A")},
        {"cube_l0a_wrap_around", Message("an address ran past the end of buffer L0A")},
        {"cube_l0b_ecc", Message("the matrix unit met a hardware memory error in buffer L0B")},
        {"cube_l0b_rdwr_cflt", Message("a read and a write conflicted in buffer L0B")},
        {"cube_l0b_wrap_around", Message("an address ran past the end of buffer L0B")},
        {"cube_l0c_ecc", Message("the matrix unit met a hardware memory error in buffer L0C")},
        {"cube_l0c_rdwr_cflt", Message("a read and a write conflicted in buffer L0C")},
        {"cube_l0c_self_rdwr_cflt", Message("the matrix unit's own read and write conflicted in buffer L0C")},
        {"cube_l0c_wrap_around", Message("an address ran past the end of buffer L0C")},
        {"ifu_bus_err", Message("fetching an instruction met a bus error")},
        {"mte_aipp_illegal_param", Message("a parameter of image preprocessing was illegal")},
        {"mte_bas_raddr_obound", Message("the base address of a read was out of bounds")},
        {"mte_biu_rdwr_resp", Message("external memory answered a read or a write with an error")},
        {"mte_cidx_overflow", Message("a channel index overflowed")},
        {"mte_decomp", Message("decompression failed")},
        {"mte_f1wpos_larger_fsize", Message("the first window position lay outside the feature map")},
        {"mte_fmap_less_kernel", Message("the feature map was smaller than the filter")},
        {"mte_fmapwh_larger_l1size", Message("the feature map was larger than buffer L1")},
        {"mte_fpos_larger_fsize", Message("a fetch position lay outside the filter")},
        {"mte_gdma_illegal_burst_len", Message("the burst length of a transfer was illegal")},
        {"mte_gdma_illegal_burst_num", Message("the burst count of a transfer was illegal")},
        {"mte_gdma_read_overflow", Message("a DMA transfer read past the end of a buffer")},
        {"mte_gdma_write_overflow", Message("a DMA transfer wrote past the end of a buffer")},
        {"mte_comp", Message("compression failed")},
        {"mte_illegal_fm_size", Message("the size of the feature map was illegal")},
        {"mte_illegal_l1_3d_size", Message("the size of a 3D load from buffer L1 was illegal")},
        {"mte_illegal_stride", Message("a stride was illegal")},
        {"mte_l0a_rdwr_cflt", Message("a transfer met a conflict of read and write in buffer L0A")},
        {"mte_l0b_rdwr_cflt", Message("a transfer met a conflict of read and write in buffer L0B")},
        {"mte_l1_ecc", Message("a transfer met a hardware memory error in buffer L1")},
        {"mte_padding_cfg", Message("the padding settings were invalid")},
        {"mte_read_overflow", Message("a transfer read past the end of a buffer")},
        {"mte_rob_ecc", Message("a transfer met a hardware memory error in the ROB")},
        {"mte_tlu_ecc", Message("a transfer met a hardware memory error in the TLU")},
        {"mte_ub_ecc", Message("a transfer met a hardware memory error in the unified buffer")},
        {"mte_unzip", Message("unzipping failed")},
        {"mte_write_3d_overflow", Message("a 3D load wrote past the end of a buffer")},
        {"mte_write_overflow", Message("a transfer wrote past the end of a buffer")},
        {"vec_data_excp_ccu", Message("data from the scalar unit raised an exception")},
        {"vec_data_excp_mte", Message("data from a transfer raised an exception")},
        {"vec_data_excp_vec", Message("data from the vector unit raised an exception")},
        {"vec_div0", Message("the vector unit divided by zero")},
        {"vec_illegal_mask", Message("a vector mask was illegal")},
        {"vec_inf_nan", Message("an operand of the vector unit was NaN or infinite")},
        {"vec_l0c_ecc", Message("the vector unit met a hardware memory error in buffer L0C")},
        {"vec_l0c_rdwr_cflt", Message("the vector unit met a conflict of read and write in buffer L0C")},
        {"vec_neg_ln", Message("the vector unit took the logarithm of a negative number")},
        {"vec_neg_sqrt", Message("the vector unit took the square root of a negative number")},
        {"vec_same_blk_addr", Message("blocks of a vector instruction had the same address")},
        {"vec_ub_ecc", Message("the vector unit met a hardware memory error in the unified buffer")},
        {"vec_ub_self_rdwr_cflt", Message("the vector unit's own read and write conflicted in the unified buffer")},
        {"vec_ub_wrap_around", Message("an address ran past the end of the unified buffer")},
        {"biu_dfx_err", Message("the bus interface reported a diagnostic error")},
    });
    return kBits;
}

/// Of the bits of newer chips, only those that data can cause are known.
Message newerMeaning(std::size_t bit) {
    switch (bit) {
    case 72:
    case 156:
        return Message("an operand was NaN or infinite");
    case 97:
    case 157:
        return Message("a number was divided by zero");
    case 98:
    case 159:
        return Message("the square root of a negative number was taken");
    case 158:
        return Message("the logarithm of a negative number was taken");
    default:
        return Message("the meaning of the error is not known");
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

std::vector<Message> coreErrorCauses(const CoreErrorBits& bits) {
    std::vector<Message> causes;
    for (std::size_t bit = 0; bit < 64 * bits.size(); ++bit) {
        if (!hasBit(bits, bit)) {
            continue;
        }
        if (bit < namedBits().size()) {
            causes.push_back(Message("{} [{}]", namedBits()[bit].meaning, namedBits()[bit].name));
        } else {
            causes.push_back(Message("{} [bit {}]", newerMeaning(bit), bit));
        }
    }
    return causes;
}

} // namespace dumpscope::cann
