#include "core/base/hash.h"

#include <xxhash.h>

namespace dumpscope {

std::uint64_t checksumOf(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

Hash& Hash::add(std::string_view text) {
    return add(checksumOf(text));
}

} // namespace dumpscope
