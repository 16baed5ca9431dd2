#include "core/base/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace dumpscope {

void returnLargeBlocksToSystem() {
#ifdef __GLIBC__
    constexpr int kLargeBlock = 3 << 20;
    ::mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    ::mallopt(M_TRIM_THRESHOLD, 2 * kLargeBlock);
#endif
}

} // namespace dumpscope
