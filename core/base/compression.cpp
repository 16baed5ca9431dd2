#include "core/base/compression.h"

#include <zstd.h>

namespace dumpscope {

std::string compress(std::string_view plain, int level) {
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), level);
    // With room for the worst case, only memory can run out.
    if (ZSTD_isError(size) != 0) {
        throw std::bad_alloc();
    }
    packed.resize(size);
    packed.resize(std::max<std::size_t>(size, plain.size() / kMaxExpansion + 1));
    packed.shrink_to_fit();
    return packed;
}

std::optional<std::string> decompress(std::string_view packed, std::uint64_t limit) {
    const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    const std::size_t frame = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
    if (size > std::min(limit, packed.size() * kMaxExpansion) || ZSTD_isError(frame) != 0) {
        return std::nullopt;
    }
    std::string plain(size, '\0');
    if (ZSTD_decompress(plain.data(), size, packed.data(), frame) != size) {
        return std::nullopt;
    }
    return plain;
}

} // namespace dumpscope
