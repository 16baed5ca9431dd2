#include "core/base/system/heap.h"

#include "core/base/pool.h"

#include <cstdint>
#include <cstdlib>
#include <span>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace dumpscope {
namespace {

constexpr std::size_t kHugePage = 2 << 20;

/// The huge pages that lie wholly inside a block. None for a small one.
[[maybe_unused]] std::span<char> hugePagesIn(void* memory, std::size_t size) {
    if (size <= 2 * kHugePage) {
        return {};
    }
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
    return {static_cast<char*>(memory) + skipped, (size - skipped) / kHugePage * kHugePage};
}

} // namespace

void returnLargeBlocksToSystem() {
#ifdef __GLIBC__
    constexpr int kLargeBlock = 3 << 20;
    ::mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    ::mallopt(M_TRIM_THRESHOLD, 2 * kLargeBlock);
#endif
}

void growHeapInLargeSteps() {
#ifdef __GLIBC__
    constexpr int kStep = 8 << 20;
    ::mallopt(M_TOP_PAD, kStep);
    // The C library now no longer raises these by itself, so they start where it would end.
    ::mallopt(M_MMAP_THRESHOLD, 4 * kStep);
    ::mallopt(M_TRIM_THRESHOLD, 8 * kStep);
#endif
}

void returnFreeMemory() {
#ifdef __GLIBC__
    ::malloc_trim(0);
#endif
}

void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    if (const std::span<char> pages = hugePagesIn(memory, size); !pages.empty()) {
        ::madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
    }
#endif
}

void prefault([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
    // Linux before 5.14 refuses this, and maps the pages when they are first written.
    const std::span<char> pages = hugePagesIn(memory, size);
    parallelFor(pages.size() / kHugePage,
                [pages](std::size_t page) { ::madvise(&pages[page * kHugePage], kHugePage, MADV_POPULATE_WRITE); });
#endif
}

} // namespace dumpscope
