#include "core/base/file_wait.h"

#include "core/base/bytes.h"
#include "core/base/spare_threads.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::chrono::microseconds kSlowCall{200};
constexpr std::size_t kLongestTimedRead = 512 * kKiB;
/// While no call is slow, reading the clock for each would cost a few percent.
constexpr unsigned kCallsPerSample = 13;

// A slow call adds to the score, and a fast one takes 1 off.
constexpr int kWeightOfSlowCall = 4;
constexpr int kSlowScore = 12;
constexpr int kHighestScore = 64;

std::atomic<int>& score() {
    static std::atomic<int> value = 0;
    return value;
}

std::atomic<bool> areAssumedFast = false;

} // namespace

void assumeFastFiles(bool isAssumed) {
    areAssumedFast = isAssumed;
}

bool filesAreSlow() {
    return score().load(std::memory_order_relaxed) >= kSlowScore && !areAssumedFast;
}

FileWait::FileWait(std::size_t bytes) {
    if (m_standsAside) {
        SpareThreads::instance().standAside();
    }
    thread_local unsigned calls = 0;
    const bool isSampled = calls++ % kCallsPerSample == 0 || score().load(std::memory_order_relaxed) > 0;
    if (isSampled && bytes <= kLongestTimedRead) {
        m_start = std::chrono::steady_clock::now();
    }
}

FileWait::~FileWait() {
    if (m_start) {
        const bool wasSlow = std::chrono::steady_clock::now() - *m_start >= kSlowCall;
        // An update that is lost to another thread does no harm.
        const int before = score().load(std::memory_order_relaxed);
        if (const int after = std::clamp(before + (wasSlow ? kWeightOfSlowCall : -1), 0, kHighestScore);
            after != before) {
            score().store(after, std::memory_order_relaxed);
        }
    }
    if (m_standsAside) {
        SpareThreads::instance().resume();
    }
}

} // namespace dumpscope
