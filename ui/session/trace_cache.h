#pragma once

#include "core/diagnose/trace.h"

#include <condition_variable>
#include <memory>
#include <mutex>

namespace dumpscope::ui {

/// Lets the analyses of a scanned snapshot share one trace of its bad values. Safe for any number of threads.
class TraceCache {
public:
    /// The first caller traces the snapshot, and the others wait for it until their own jobs are stopped.
    Result<std::shared_ptr<const Trace>> get(const Catalog& catalog, const Job& job);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_traced;
    bool m_isTracing = false;
    /// Used only by the caller that has set `m_isTracing`.
    std::shared_ptr<const Trace> m_trace;
};

/// Null without a cache, and then an analysis traces the catalog itself.
Result<std::shared_ptr<const Trace>> sharedTrace(const std::shared_ptr<TraceCache>& cache, const Catalog& catalog,
                                                 const Job& job);

} // namespace dumpscope::ui
