#include "core/base/pool.h"
#include "tests/threads/event_loop.h"

#include <QCoreApplication>

#include <gmock/gmock.h>

#include <latch>
#include <random>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;

TEST(JobLane, DeliversOnlyItsNewestJob) {
    std::vector<int> delivered;
    std::latch started(1);
    ui::JobLane lane;
    const auto keep = [&](const Result<int>& result) { delivered.push_back(result.value_or(-1)); };
    lane.run(
        [&](const Job& job) {
            started.count_down();
            while (!job.stopped()) {
            }
            return Result<int>(1);
        },
        keep);
    started.wait();
    lane.run([](const Job&) { return Result<int>(2); }, keep);
    lane.run([](const Job&) { return Result<int>(3); }, keep);
    settle();
    lane.run([](const Job&) -> Result<int> { throw std::bad_alloc(); }, keep);
    lane.refresh([](const Job&) { return Result<int>(4); }, keep);
    settle();
    EXPECT_THAT(delivered, ElementsAre(3, -1, 4));
}

TEST(JobLane, KeepsItsOrderUnderAnyMixOfRequests) {
    std::mt19937 random(1);
    auto lane = std::make_unique<ui::JobLane>();
    std::vector<int> delivered;
    for (int request = 0; request < 2000; ++request) {
        const auto work = [&delivered, request](const Job& job, ui::PartialResults& partial) {
            ProgressMeter meter(job, "Working", 8);
            parallelFor(8, [&](std::size_t) { meter.advance(1); });
            partial.post([&delivered, request] { delivered.push_back(request); });
            return Result<std::vector<int>>(std::vector{request});
        };
        const auto done = [&](const Result<std::vector<int>>& result) { delivered.push_back(result->front()); };
        const auto choice = random() % 20;
        if (choice < 8) {
            lane->run(work, done);
        } else if (choice < 16) {
            lane->refresh(work, done);
        } else if (choice < 18) {
            lane->cancel();
        } else {
            lane->drop();
        }
        if (random() % 100 == 0) {
            lane = std::make_unique<ui::JobLane>();
        }
        if (random() % 10 == 0) {
            settle();
        } else {
            QCoreApplication::processEvents();
        }
    }
    settle();
    EXPECT_GT(delivered.size(), 100U);
    EXPECT_TRUE(std::ranges::is_sorted(delivered));
}

} // namespace
} // namespace dumpscope::test
