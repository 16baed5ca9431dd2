#include "ui/session/job_lane.h"

#include "core/base/pool.h"
#include "core/base/system/host.h"

#include <QCoreApplication>

#include <utility>

namespace dumpscope::ui {
namespace {

int busyLanes = 0;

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
    const Job job{m_stop.get_token(), [this](const Progress& progress) { send(&Mail::progress, progress); }};
    // This thread only leads the job; the loops inside run on core's pool.
    m_running = std::async(std::launch::async, [this, task = std::exchange(m_next, nullptr), job] {
        os::lowerPriorityOfThread();
        Delivery delivery;
        const auto call = [&] { delivery = task(job, *this); };
        m_priority == Priority::Urgent ? runUrgently(call) : call();
        send(&Mail::result, std::move(delivery));
    });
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
    send(&Mail::partial, std::move(deliver));
}

template <class Item, class Value>
void JobLane::send(Item Mail::* item, Value value) {
    const std::scoped_lock lock(m_mailMutex);
    if (!m_mail) {
        m_mail.emplace();
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
    }
    (*m_mail).*item = std::move(value);
}

void JobLane::customEvent(QEvent* /*event*/) {
    std::unique_lock lock(m_mailMutex);
    const Mail mail = *std::exchange(m_mail, {});
    lock.unlock();
    if (mail.progress && !m_isStale) {
        Q_EMIT progressed(*mail.progress);
    }
    if (mail.partial && !m_isStale) {
        mail.partial();
    }
    if (mail.result) {
        finish(mail.result);
    }
}

} // namespace dumpscope::ui
