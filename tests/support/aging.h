#pragma once

#include <chrono>
#include <thread>

namespace dumpscope::test {

/// What is read from a file that has only just been written is not kept for the next time.
inline void letFilesAge() {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
}

} // namespace dumpscope::test
