#include "core/base/file_wait.h"
#include "core/base/interner.h"
#include "core/base/parallel_algorithms.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <random>

namespace dumpscope::test {
namespace {

TEST(Pool, NestedLoopsVisitEachIndexOnce) {
    std::vector<std::atomic<int>> visits(2000);
    parallelFor(20, [&](std::size_t i) { parallelFor(100, [&](std::size_t j) { ++visits[i * 100 + j]; }); });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), 2000);
}

TEST(Pool, SpareThreadsTakeOverWhileFilesAreSlow) {
    constexpr int kWanted = 16;
    assumeFastFiles(false);
    std::atomic<int> waiting = 0;
    std::atomic<bool> hadMany = false;
    std::vector<int> visits(4000);
    parallelFor(visits.size() / 4, [&](std::size_t outer) {
        parallelFor(4, [&](std::size_t inner) {
            const FileWait wait;
            if (++waiting >= kWanted + static_cast<int>(threadCount())) {
                hadMany = true;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(hadMany ? 1 : 10));
            --waiting;
            ++visits[4 * outer + inner];
        });
    });
    EXPECT_TRUE(hadMany);
    EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
    EXPECT_THROW(parallelFor(1000,
                             [](std::size_t index) {
                                 const FileWait wait;
                                 std::this_thread::sleep_for(std::chrono::milliseconds(1));
                                 if (index == 500) {
                                     throw std::bad_alloc();
                                 }
                             }),
                 std::bad_alloc);
}

TEST(StringPool, GivesOneIdToEqualTextOnAllThreads) {
    StringPool pool;
    // The threads meet the same texts at the same time, and enough of them for the tables to grow meanwhile.
    std::vector<StringId> ids(80'000);
    parallelFor(ids.size(), [&](std::size_t i) { ids[i] = pool.intern(std::to_string(i / 4)); });
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(ids[i], pool.intern(std::to_string(i / 4)));
        ASSERT_LT(ids[i].index(), pool.size());
        ASSERT_EQ(pool[ids[i]], std::to_string(i / 4));
    }
}

TEST(StringPool, KeepsTheTextsOfTwoPoolsApartOnOneThread) {
    StringPool first;
    StringPool second;
    (void)second.intern("other");
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(first[first.intern("name")], "name");
        EXPECT_EQ(second[second.intern("name")], "name");
    }
    EXPECT_EQ(first[StringId()], "");
}

TEST(Pool, SortsAndFindsAsTheStandardLibraryDoes) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (const std::size_t size : {0, 1, 4095, 8193, 50'001}) {
        std::vector<std::uint32_t> numbers(size);
        std::ranges::generate(numbers, [&] { return static_cast<std::uint32_t>(random() % 20'000); });
        for (const std::uint32_t limit : {0, 2, 100, 20'000}) {
            const auto isSmall = [limit](std::uint32_t number) { return number < limit; };
            EXPECT_EQ(parallelFindIf(std::span(numbers), isSmall),
                      static_cast<std::size_t>(std::ranges::find_if(numbers, isSmall) - numbers.begin()));
        }
        std::vector<std::uint32_t> expected = numbers;
        std::ranges::sort(expected);
        parallelSort(std::span(numbers), std::less());
        EXPECT_EQ(numbers, expected);
    }
}

TEST(Pool, HandsPlainDataToItsThreadsAndBackFromSeveralCallers) {
    const auto sumOfSquares = [] {
        std::vector<std::size_t> numbers(1000);
        std::size_t sum = 0;
        for (int round = 0; round < 50; ++round) {
            std::iota(numbers.begin(), numbers.end(), 0);
            runUrgently([&] { parallelFor(numbers.size(), [&](std::size_t i) { numbers[i] *= numbers[i]; }); });
            sum = std::accumulate(numbers.begin(), numbers.end(), std::size_t{0});
        }
        return sum;
    };
    std::future<std::size_t> other = std::async(std::launch::async, sumOfSquares);
    EXPECT_EQ(sumOfSquares(), 999U * 1000 * 1999 / 6);
    EXPECT_EQ(other.get(), 999U * 1000 * 1999 / 6);
}

} // namespace
} // namespace dumpscope::test
