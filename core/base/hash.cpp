#include "core/base/hash.h"

#include <xxhash.h>

namespace dumpscope {

Hash& Hash::add(std::string_view text) {
    return add(XXH3_64bits(text.data(), text.size()));
}

} // namespace dumpscope
