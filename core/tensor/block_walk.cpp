#include "core/tensor/block_walk.h"

#include <array>

namespace dumpscope {

BlockReader& threadReader(std::size_t which) {
    thread_local std::array<BlockReader, 2> readers;
    return readers.at(which);
}

} // namespace dumpscope
