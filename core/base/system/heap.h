#pragma once

#include <cstddef>

namespace dumpscope {

/// For a long-lived process with many threads, each of which would otherwise keep the large blocks that it has freed.
void returnLargeBlocksToSystem();

void preferHugePages(void* memory, std::size_t size);

/// Reserves room that is about to be filled, in huge pages if it is large: faulting in small ones takes longer than
/// filling them.
template <class Container>
void reserveAtOnce(Container& container, std::size_t count) {
    container.reserve(count);
    preferHugePages(container.data(), count * sizeof(typename Container::value_type));
}

} // namespace dumpscope
