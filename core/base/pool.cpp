#include "core/base/pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>

namespace dumpscope {
namespace {

constexpr auto kParallelism = tbb::global_control::max_allowed_parallelism;

/// Hands out indices one at a time. A helper takes a single index and then queues itself again, which lets the pool
/// move its thread to more urgent work in between.
class Loop {
public:
    Loop(std::size_t count, const std::function<void(std::size_t)>& work) : m_count(count), m_work(work) {}

    void run(std::size_t threads) {
        // This store and the two idle loads repeat, in a thread sanitizer's sight, hand-overs that TBB orders.
        m_next = 0;
        for (std::size_t helper = 1; helper < threads; ++helper) {
            queueHelper();
        }
        m_helpers.run_and_wait([this] {
            while (step()) {
            }
        });
        (void)m_steps.load();
    }

private:
    bool step() {
        const std::size_t index = m_next++;
        if (index < m_count) {
            m_work(index);
        }
        const bool hasMore = index + 1 < m_count;
        ++m_steps;
        return hasMore;
    }

    void queueHelper() {
        m_helpers.run([this] {
            (void)m_next.load();
            if (step()) {
                queueHelper();
            }
        });
    }

    std::size_t m_count;
    const std::function<void(std::size_t)>& m_work;
    std::atomic<std::size_t> m_next = 0;
    std::atomic<std::size_t> m_steps = 0;
    tbb::task_group m_helpers;
};

} // namespace

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
    } else if (count > 1) {
        // Isolated, so that a thread that waits here does not take up work of an enclosing loop.
        tbb::this_task_arena::isolate([&] { Loop(count, work).run(std::min(count, threadCount())); });
    }
}

void parallelForRanges(std::size_t count, std::size_t size, const std::function<void(std::size_t, std::size_t)>& work) {
    parallelFor((count + size - 1) / size, [&](std::size_t i) { work(i * size, std::min((i + 1) * size, count)); });
}

void runUrgently(const std::function<void()>& work) {
    thread_local tbb::task_arena arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::high);
    arena.execute(work);
}

std::size_t threadCount() {
    return std::min(tbb::global_control::active_value(kParallelism),
                    static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
}

struct ThreadLimit::Control : tbb::global_control {
    using global_control::global_control;
};

ThreadLimit::ThreadLimit(std::size_t threads) : m_control(std::make_unique<Control>(kParallelism, threads)) {}

ThreadLimit::~ThreadLimit() = default;

} // namespace dumpscope
