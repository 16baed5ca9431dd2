#include "core/base/system/heap.h"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace dumpscope {

void returnLargeBlocksToSystem() {
#ifdef __GLIBC__
    constexpr int kLargeBlock = 3 << 20;
    ::mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    ::mallopt(M_TRIM_THRESHOLD, 2 * kLargeBlock);
#endif
}

void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t kHugePage = 2 << 20;
    if (const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage; size > 2 * kHugePage) {
        ::madvise(static_cast<char*>(memory) + skipped, (size - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
#endif
}

} // namespace dumpscope
