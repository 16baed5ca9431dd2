#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string_view>

namespace dumpscope {

struct Progress {
    /// What is being done, such as "Scanning values". Always a literal.
    std::string_view stage;
    std::uint64_t done = 0;
    /// 0 while it is unknown.
    std::uint64_t total = 0;

    double share() const { return done >= total ? 1 : static_cast<double>(done) / static_cast<double>(total); }
};

/// What a long function is given by its caller. `onProgress` may be called from any thread, and from several at once.
struct Job {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;

    bool stopped() const { return stop.stop_requested(); }
};

/// Adds up the work of many threads, and reports it to a job about twenty times a second.
class ProgressMeter {
public:
    ProgressMeter(const Job& job, std::string_view stage, std::uint64_t total);

    void advance(std::uint64_t amount);

private:
    const Job& m_job;
    std::string_view m_stage;
    std::uint64_t m_total;
    std::atomic<std::uint64_t> m_done = 0;
    std::atomic<std::int64_t> m_reportedTick = 0;
};

} // namespace dumpscope
