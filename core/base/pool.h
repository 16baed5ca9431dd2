#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace dumpscope {

/// Calls `work` with each index below `count`, on the worker pool and the calling thread. Indices start in rising
/// order, so early results are ready early. Calls may nest.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(begin, end)` for consecutive ranges of at most `size` indices, for work that is too small one by one.
void parallelForRanges(std::size_t count, std::size_t size, const std::function<void(std::size_t, std::size_t)>& work);

/// Runs `work` on the calling thread, and gives its parallel loops first claim on the pool.
void runUrgently(const std::function<void()>& work);

/// The number of threads that a loop may use.
std::size_t threadCount();

/// Caps the threads of every loop in the process for as long as it lives.
class ThreadLimit {
public:
    explicit ThreadLimit(std::size_t threads);
    ~ThreadLimit();

private:
    struct Control;
    std::unique_ptr<Control> m_control;
};

} // namespace dumpscope
