#include "ui/session/trace_cache.h"

#include <QScopeGuard>

namespace dumpscope::ui {

Result<std::shared_ptr<const Trace>> TraceCache::get(const Catalog& catalog, const Job& job) {
    {
        std::unique_lock lock(m_mutex);
        if (!m_traced.wait(lock, job.stop, [this] { return !m_isTracing; })) {
            return cancelled();
        }
        m_isTracing = true;
    }
    const auto release = qScopeGuard([this] {
        const std::scoped_lock lock(m_mutex);
        m_isTracing = false;
        m_traced.notify_all();
    });
    ASSIGN_OR_RETURN(m_trace, traceOf(catalog, m_trace, job));
    return m_trace;
}

Result<std::shared_ptr<const Trace>> sharedTrace(const std::shared_ptr<TraceCache>& cache, const Catalog& catalog,
                                                 const Job& job) {
    if (!cache) {
        return nullptr;
    }
    return cache->get(catalog, job);
}

} // namespace dumpscope::ui
