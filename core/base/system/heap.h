#pragma once

#include <cstddef>

namespace dumpscope {

/// For a long-lived process with many threads, each of which would otherwise keep the large blocks that it has freed.
void returnLargeBlocksToSystem();

/// For a short-lived process. Other threads than the first would otherwise ask the system for each page of their heaps.
void growHeapInLargeSteps();

/// Gives the system what many small blocks have left free, before a large one is made.
void returnFreeMemory();

// Faulting in fresh memory takes longer than filling it. These only advise the kernel, and change no byte.
void preferHugePages(void* memory, std::size_t size);
/// Has the pages mapped now, on all cores.
void prefault(void* memory, std::size_t size);

/// Starts to load an object into the cache, for loops that jump about in memory. It may be null.
/// GCC drops the call of a function that only prefetches, unless that is inlined.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* object) {
    constexpr std::size_t kCacheLine = 64;
    for (std::size_t offset = 0; object != nullptr && offset < sizeof(T); offset += kCacheLine) {
        __builtin_prefetch(reinterpret_cast<const char*>(object) + offset);
    }
}

/// Reserves room that is about to be filled.
template <class Container>
void reserveAtOnce(Container& container, std::size_t count) {
    container.reserve(count);
    preferHugePages(container.data(), count * sizeof(typename Container::value_type));
}

/// As `resize`, but faster for a large container.
template <class Container>
void resizeAtOnce(Container& container, std::size_t count) {
    reserveAtOnce(container, count);
    prefault(container.data(), count * sizeof(typename Container::value_type));
    container.resize(count);
}

} // namespace dumpscope
