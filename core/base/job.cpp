#include "core/base/job.h"

#include <chrono>

namespace dumpscope {

ProgressMeter::ProgressMeter(const Job& job, std::string_view stage, std::uint64_t total)
    : m_job(job), m_stage(stage), m_total(total) {
    advance(0);
}

void ProgressMeter::advance(std::uint64_t amount) {
    if (!m_job.onProgress) {
        return;
    }
    const std::uint64_t done = m_done.fetch_add(amount) + amount;
    const std::int64_t tick = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(50);
    if (m_reportedTick.exchange(tick) != tick) {
        m_job.onProgress({m_stage, done, m_total});
    }
}

} // namespace dumpscope
