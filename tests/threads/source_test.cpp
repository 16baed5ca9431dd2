#include "core/source/scan.h"
#include "core/source/source.h"
#include "tests/threads/ranks_run.h"

#include <gmock/gmock.h>

#include <future>
#include <mutex>

namespace dumpscope::test {
namespace {

/// All that a reader sees of a snapshot.
std::vector<std::string> contentsOf(const Catalog& catalog) {
    std::vector<std::string> lines;
    catalog.forEach([&](const TensorView& tensor) {
        const std::optional<Number> max = tensor.statistics().max();
        lines.push_back(fmt::format("{} {} {} {}", tensor.op(), tensor.path(), tensor.form().typeName(),
                                    max ? shortText(*max) : "?"));
    });
    return lines;
}

std::size_t unscannedIn(const Catalog& catalog) {
    std::size_t count = 0;
    catalog.forEach([&](const TensorView& tensor) {
        if (tensor.awaitsScan()) {
            ++count;
        }
    });
    return count;
}

template <class T>
bool isDone(const std::future<T>& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

TEST(Source, ItsSnapshotsCanBeReadWhileItGoesOn) {
    const RanksRun run;
    const TempFolder cache;
    const auto source = openSource({run.folder.path()}, {.cacheFolder = cache.path(), .willReadAgain = true});
    std::mutex mutex;
    std::vector<std::future<void>> readers;
    const auto startReader = [&](const Catalog& snapshot) {
        const std::scoped_lock lock(mutex);
        readers.push_back(std::async(std::launch::async, [snapshot, first = contentsOf(snapshot)] {
            for (int round = 0; round < 20; ++round) {
                EXPECT_EQ(contentsOf(snapshot), first);
            }
        }));
    };

    // The second reading shares its records with the first, which is being scanned and read.
    const Catalog catalog = must(source->read({}, startReader));
    startReader(catalog);
    auto scanning = std::async(std::launch::async, [&] { return must(scan(catalog, {})); });
    EXPECT_EQ(must(source->read({}, startReader)).size(), RanksRun::kTensors);
    must(source->saveIndex());
    EXPECT_EQ(unscannedIn(scanning.get()), 0);
    readers.clear();
}

TEST(Scan, ChangesNoSnapshotUnderItsReader) {
    const RanksRun run;
    const Catalog unscanned = must(openSource({run.folder.path()}, {})->read({}, {}));
    ASSERT_EQ(unscannedIn(unscanned), RanksRun::kTensors);

    // A click scans single tensors beside the scan of them all.
    auto whole = std::async(std::launch::async, [&] { return must(scan(unscanned, {})); });
    auto single = std::async(std::launch::async, [&] {
        for (std::size_t i = unscanned.size(); i > 0; --i) {
            EXPECT_FALSE(must(scanTensor(unscanned[TensorId(i - 1)], {})).awaitsScan());
        }
    });
    std::size_t left = RanksRun::kTensors;
    do {
        const Catalog snapshot = unscanned.latest();
        const std::vector<std::string> first = contentsOf(snapshot);
        EXPECT_LE(unscannedIn(snapshot), left);
        left = unscannedIn(snapshot);
        EXPECT_EQ(contentsOf(snapshot), first);
    } while (!isDone(whole) || !isDone(single));

    const Catalog scanned = whole.get();
    EXPECT_EQ(unscannedIn(scanned), 0);
    EXPECT_EQ(unscannedIn(unscanned), RanksRun::kTensors);
    EXPECT_EQ(toDouble(scanned[TensorId(3)].statistics().max().value()), 2);
}

} // namespace
} // namespace dumpscope::test
