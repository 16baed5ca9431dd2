#pragma once

#include <cstddef>

namespace dumpscope {

/// For a long-lived process with many threads, each of which would otherwise keep the large blocks that it has freed.
void returnLargeBlocksToSystem();

// Faulting in fresh memory takes longer than filling it. These only advise the kernel, and change no byte.
void preferHugePages(void* memory, std::size_t size);
/// Has the pages mapped now, on all cores.
void prefault(void* memory, std::size_t size);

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
