#include "ui/shell/job_lane.h"

#include "core/base/pool.h"

#include <QThreadPool>

#include <utility>

namespace dumpscope::ui {
namespace {

int busyLanes = 0;

/// These threads only lead jobs; the loops inside run on core's pool. There is one for every lane, so none waits.
QThreadPool& leaders() {
    static QThreadPool* const kPool = [] {
        QThreadPool::globalInstance()->setMaxThreadCount(64);
        return QThreadPool::globalInstance();
    }();
    return *kPool;
}

} // namespace

JobLane::~JobLane() {
    if (isBusy()) {
        m_stop.request_stop();
        m_running.wait();
        --busyLanes;
    }
}

bool JobLane::allIdle() {
    return busyLanes == 0;
}

void JobLane::cancel() {
    m_nextIsCancelled = m_next != nullptr;
    m_stop.request_stop();
}

void JobLane::drop() {
    m_next = nullptr;
    cancel();
    m_isStale = true;
}

void JobLane::enqueue(Task task) {
    m_next = std::move(task);
    m_nextIsCancelled = false;
    if (!isBusy()) {
        startNext();
    }
}

void JobLane::startNext() {
    ++busyLanes;
    m_isStale = false;
    m_stop = {};
    if (m_nextIsCancelled) {
        m_stop.request_stop();
    }
    const auto report = [this](const Progress& progress) {
        QMetaObject::invokeMethod(
            this,
            [this, progress] {
                if (!m_isStale) {
                    Q_EMIT progressed(progress);
                }
            },
            Qt::QueuedConnection);
    };
    const auto work = std::make_shared<std::packaged_task<void()>>(
        [this, task = std::exchange(m_next, nullptr), job = Job{m_stop.get_token(), report}] {
            Delivery delivery;
            const auto call = [&] { delivery = task(job, *this); };
            m_priority == Priority::Urgent ? runUrgently(call) : call();
            QMetaObject::invokeMethod(this, [this, delivery] { finish(delivery); }, Qt::QueuedConnection);
        });
    m_running = work->get_future();
    leaders().start([work] { (*work)(); });
}

void JobLane::finish(const Delivery& delivery) {
    std::exchange(m_running, {}).wait();
    --busyLanes;
    if (!m_isStale) {
        delivery();
    }
    if (!isBusy()) {
        m_next ? startNext() : Q_EMIT becameIdle();
    }
}

void JobLane::post(Delivery deliver) {
    const std::scoped_lock lock(m_postMutex);
    if (!std::exchange(m_posted, std::move(deliver))) {
        QMetaObject::invokeMethod(
            this,
            [this] {
                std::unique_lock taking(m_postMutex);
                const Delivery latest = std::exchange(m_posted, nullptr);
                taking.unlock();
                if (!m_isStale) {
                    latest();
                }
            },
            Qt::QueuedConnection);
    }
}

} // namespace dumpscope::ui
