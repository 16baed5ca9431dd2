#include "core/source/element_reader.h"
#include "core/source/scan.h"
#include "tests/support/run_writer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>

namespace dumpscope::test {
namespace {

namespace fs = std::filesystem;

TEST(ChangingFiles, GiveTheRightStatisticsOrAProblemWhateverTheTiming) {
    constexpr std::size_t kElements = 300'000;
    const TempFolder dump;
    std::vector<std::string> paths(30);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        paths[i] = dump.write(std::to_string(i) + ".npy", floatNpy(std::vector<float>(kElements, 2)));
    }
    Catalog catalog = must(openSource({dump.path()}, {})->read({}));
    const auto change = [&](std::size_t i) {
        if (i % 3 == 0) {
            fs::remove(paths[i]);
        } else if (i % 3 == 1) {
            fs::resize_file(paths[i], kElements);
        } else {
            std::ofstream(paths[i], std::ios::app) << "more";
        }
    };
    std::ranges::for_each(std::array{0, 1, 2}, change);
    std::future<void> meddling = std::async(std::launch::async, [&] {
        for (std::size_t i = paths.size(); i-- > 3;) {
            change(i);
        }
    });
    catalog = must(scan(catalog, {}));
    meddling.get();
    std::size_t unreadable = 0;
    catalog.forEach([&](const TensorView& tensor) {
        if (tensor.content() == Content::Unreadable) {
            ++unreadable;
        }
        EXPECT_TRUE(tensor.content() == Content::Unreadable ||
                    (tensor.statistics().computed()->count == kElements && tensor.statistics().mean() == 2));
    });
    EXPECT_GE(unreadable, 3U);
    EXPECT_EQ(catalog.problems().size(), unreadable);
}

#ifndef _WIN32
TEST(ChangingFiles, AreOpenedOnceByAReaderOfManyRanges) {
    const TempFolder dump;
    const std::string path = dump.write("a.npy", floatNpy({1, 2, 3, 4}));
    const Catalog catalog = must(openSource({dump.path()}, {})->read({}));
    ElementArray read;
    const auto append = [&](const Elements& piece) { read.append(piece); };
    ElementReader reader;
    must(reader.visit(catalog[TensorId(0)], {2, 4}, append));
    fs::remove(path);
    must(reader.visit(catalog[TensorId(0)], {0, 1}, append));
    EXPECT_EQ(read.values(), (std::vector<double>{3, 4, 1}));
    EXPECT_FALSE(ElementReader().visit(catalog[TensorId(0)], {0, 1}, append));
}
#endif

TEST(ChangingFiles, AreRecalledFromTheIndexAsTheyWereUntilTheyAreReadAgain) {
    const TempFolder dump;
    const TempFolder cache;
    dump.write("a.npy", floatNpy({1}));
    const auto first = openSource({dump.path()}, {.cacheFolder = cache.path()});
    EXPECT_EQ(first->recall({}).size(), 0U);
    must(first->read({}));
    must(first->saveIndex());
    dump.write("a.npy", floatNpy({5, 7}));
    const auto second = openSource({dump.path()}, {.cacheFolder = cache.path()});
    EXPECT_EQ(second->recall({})[TensorId(0)].statistics().mean(), 1);
    EXPECT_EQ(must(second->read({}))[TensorId(0)].statistics().mean(), 6);
}

} // namespace
} // namespace dumpscope::test
