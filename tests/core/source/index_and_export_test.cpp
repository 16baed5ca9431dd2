#include "core/catalog/coverage.h"
#include "core/catalog/query.h"
#include "core/demo/demo.h"
#include "core/report/stats_report.h"
#include "core/report/writers.h"
#include "core/source/export.h"
#include "core/source/folder/discovery.h"
#include "core/source/folder/index_file.h"
#include "core/source/scan.h"
#include "core/source/write_guard.h"
#include "tests/support/aging.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <thread>

namespace dumpscope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// Too large to be summarised along with its header.
std::string largeNpy(float value) {
    return floatNpy(std::vector<float>(20000, value));
}

class Index : public testing::Test {
protected:
    /// The number of tensors that had to be scanned.
    std::uint64_t open(ReadOptions options = {}, const TensorFilter& scanned = {}) {
        letFilesAge();
        options.cacheFolder = cache.path();
        const auto reader = openSource({dump.path()}, options);
        catalog = must(reader->read({}));
        const std::uint64_t unscanned = coverageOf(catalog).unscanned;
        catalog = must(scan(catalog, selectTensors(catalog, scanned), {}));
        must(reader->saveIndex());
        return unscanned;
    }

    std::string json() const {
        const TempFolder out;
        const std::vector<TensorId> all = selectTensors(catalog, {});
        must(writeReport(statsReport(catalog, all), ReportFormat::Json, must(Output::create(out / "json"))));
        return out.read("json");
    }

    TempFolder dump;
    TempFolder cache;
    Catalog catalog;
};

TEST_F(Index, GivesTheSameCatalogWithoutReadingValues) {
    must(writeDemo(dump / "demo"));
    dump.write("plain/a.npy", largeNpy(1));
    dump.write(
        "probe/dump.json",
        R"({"data":{"T.a.0.forward":{"output":[{"type":"torch.Tensor","dtype":"torch.int64","shape":[],"Max":3,"Mean":NaN}]}}})");
    EXPECT_EQ(open(), 1);
    const std::string first = json();
    const std::vector<Attribute> attributes = catalog[TensorId(0)].attributes();

    EXPECT_EQ(open(), 0);
    EXPECT_EQ(json(), first);
    EXPECT_EQ(catalog[TensorId(0)].attributes(), attributes);
}

TEST_F(Index, KeepsWhatACancelledReadingHasScannedOfAStep) {
    constexpr int kFiles = 600;
    constexpr int kBeforeCancel = 300;
    for (int i = 0; i < kFiles; ++i) {
        dump.write(std::to_string(i) + ".npy", floatNpy({static_cast<float>(i)}));
    }
    letFilesAge();
    std::atomic<int> scanned = 0;
    std::stop_source stop;
    ReadOptions options{.cacheFolder = cache.path()};
    options.whileOpen = [&](std::uint64_t /*contentKey*/, const TensorSource& /*source*/) {
        if (++scanned == kBeforeCancel) {
            stop.request_stop();
        }
    };
    const auto cancelledSource = openSource({dump.path()}, options);
    ASSERT_FALSE(cancelledSource->read({stop.get_token()}));
    must(cancelledSource->saveIndex());
    EXPECT_EQ(openSource({dump.path()}, options)->recall({}).size(), 0U) << "a part must not pass for the step";

    scanned = kBeforeCancel;
    EXPECT_EQ(open(options), 0);
    EXPECT_LE(scanned, kFiles);
    ASSERT_EQ(catalog.size(), std::size_t{kFiles});
    catalog.forEach([](const TensorView& tensor) { EXPECT_EQ(tensor.statistics().mean(), tensor.id().index()); });
}

TEST_F(Index, NoticesAnotherFileOfTheSameSizeAndTime) {
    const fs::file_time_type time = std::chrono::floor<std::chrono::seconds>(fs::file_time_type::clock::now());
    for (const float value : {1.0F, 2.0F}) {
        fs::last_write_time(dump.write("large.npy", largeNpy(value)), time);
        fs::last_write_time(dump.write("small.npy", floatNpy({value})), time);
        open();
        EXPECT_EQ(catalog[TensorId(0)].statistics().mean(), value);
        EXPECT_EQ(catalog[TensorId(1)].statistics().mean(), value);
    }
}

TEST(FileRevision, IsNeverRepeatedForAFileThatHasJustChanged) {
    using namespace std::chrono;
    // A file system that counts in whole seconds is distrusted for two.
    const nanoseconds next = ceil<seconds>(system_clock::now().time_since_epoch());
    const std::int64_t old = nanoseconds(next - 1h).count();
    EXPECT_EQ(revisionOf(7, old), revisionOf(7, old));
    EXPECT_NE(revisionOf(7, old), revisionOf(8, old));
    const std::uint64_t young = revisionOf(7, next.count());
    std::this_thread::sleep_for(1ms);
    EXPECT_NE(revisionOf(7, next.count()), young);
}

TEST_F(Index, ScansOnlyWhatChanged) {
    dump.write("a.npy", largeNpy(1));
    dump.write("b.npy", largeNpy(2));
    dump.write("c.npy", largeNpy(3));
    EXPECT_EQ(open(), 3);
    fs::last_write_time(dump.write("b.npy", largeNpy(7)), fs::file_time_type::clock::now() + std::chrono::seconds(5));
    fs::remove(dump / "c.npy");
    EXPECT_EQ(open(), 1);
    EXPECT_EQ(std::pair(catalog.size(), catalog[TensorId(1)].statistics().mean()),
              std::pair(std::size_t{2}, std::optional(7.0)));
}

TEST_F(Index, ResumesAScanAndKeepsStepsThatWereFilteredOut) {
    for (const int step : {0, 1, 2}) {
        dump.write(mindsporePath(step, "Add-op1"), largeNpy(1));
    }
    EXPECT_EQ(open({}, {.steps = must(NumberSet::parse("0"))}), 3);
    EXPECT_EQ(open({.steps = must(NumberSet::parse("1"))}), 1);
    EXPECT_EQ(open(), 1);
}

TEST_F(Index, KeepsReportingProblemsAndFollowsTheUsersTypes) {
    dump.write("Add.a.1.2.1767225600000000", containerFile("a", {{Direction::Input, {}, halves({1, 3})}}));
    dump.write("bad.npy", "bad");
    for (const auto& [type, mean] : {std::pair("float16", 2.0), {"uint8", (0x3C + 0x42) / 4.0}, {"float16", 2.0}}) {
        open({.reinterpretations = {must(Reinterpretation::parse(type))}});
        EXPECT_EQ(catalog[TensorId(1)].statistics().mean(), mean);
        EXPECT_THAT(problemTexts(catalog), ElementsAre(HasSubstr("bad.npy")));
    }
}

TEST_F(Index, IsRebuiltWhenDamagedOrFromAnotherVersion) {
    dump.write("a.npy", largeNpy(1));
    open();
    const std::string name = entriesOf(cache.path()).at(0);
    const std::string good = cache.read(name);
    for (std::size_t at = 0; at < good.size(); at += 7) {
        std::string bad = good;
        bad[at] ^= 2;
        cache.write(name, at % 2 == 0 ? bad : good.substr(0, at));
        ASSERT_EQ(open(), 1) << at;
    }
    EXPECT_EQ(open(), 0);
}

TEST_F(Index, IsSharedByReadersAtOnceAndStaysPrivate) {
    dump.write("a.npy", largeNpy(4));
    const auto work = [&] {
        for (int i = 0; i < 30; ++i) {
            const auto reader = openSource({dump.path()}, {.cacheFolder = cache / "new"});
            const Catalog own = must(scan(must(reader->read({})), {}));
            must(reader->saveIndex());
            EXPECT_EQ(own[TensorId(0)].statistics().mean(), 4);
            trimCache(cache / "new", 0);
        }
    };
    const std::jthread other(work);
    work();
#ifndef _WIN32
    EXPECT_EQ(fs::status(cache / "new").permissions(), fs::perms::owner_all);
#endif
}

TEST_F(Index, NoticesATableThatGrowsWhileItsFolderIsRead) {
    const std::string header = "Op Type,Op Name,IO,Slot,Data Type,Shape,Max Value\n";
    const std::string row = "Add,a,output,0,float32,(1),1\n";
    dump.write("rank_0/net/0/0/statistic.CSV", header + row);
    dump.write("rank_0/net/0/0/Mul.c.1.2.1767225600000000.output.0.ND.npy", floatNpy({1}));
    const auto grow = [&](auto&&...) {
        dump.write("rank_0/net/0/0/statistic.CSV", header + row + "Add,b,output,0,float32,(1),2\n");
    };
    open({.whileOpen = grow});
    EXPECT_EQ(catalog.size(), 2);
    open();
    EXPECT_EQ(catalog.size(), 3);
}

TEST_F(Index, DropsTheLeastRecentlyUsedPastTheLimit) {
    for (const int age : {3, 1, 2}) {
        fs::last_write_time(cache.write(std::to_string(age) + ".index", "0123456789"),
                            fs::file_time_type::clock::now() - std::chrono::hours(age));
    }
    trimCache(cache.path(), 25);
    EXPECT_THAT(entriesOf(cache.path()), ElementsAre("1.index", "2.index"));
}

class Export : public testing::Test {
protected:
    std::vector<ExportedTensor> exportAll() const {
        const Catalog catalog = openDump(dump.path());
        return must(exportTensors(catalog, selectTensors(catalog, {}), out.path(), {}));
    }

    TempFolder dump;
    TempFolder out;
};

TEST_F(Export, WritesLogicalOrderAndWidensWhatNumpyLacks) {
    std::vector<std::uint16_t> blocked(256, 0xFFFF);
    blocked[0] = 0x3F80;
    blocked[1] = 0x4000;
    blocked[16] = 0xC040;
    blocked[17] = 0x7F80;
    dump.write(cannPath(0, 0, "Add", "a", 1),
               containerFile(
                   "a", {{Direction::Input,
                          {.type = ElementType::BFloat16,
                           .format = "FRACTAL_NZ",
                           .shape = Shape{1, 1, 16, 16},
                           .logicalShape = Shape{2, 2}},
                          bytesOf(blocked)},
                         {Direction::Input, {.type = ElementType::Float8E4M3, .shape = Shape{1}}, std::string(1, 0x7E)},
                         {Direction::Output, {}, "raw"}}));
    exportAll();
    const std::string matrix = out.read("step0.rank0.a.input0.npy");
    EXPECT_THAT(matrix, HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }"));
    EXPECT_EQ(matrix.substr(128), bytesOf<float>({1, 2, -3, HUGE_VALF}));
    EXPECT_EQ(out.read("step0.rank0.a.input1.npy").substr(128), bytesOf<float>({448}));
    EXPECT_EQ(out.read("step0.rank0.a.output0.npy").substr(128), "raw");
}

TEST_F(Export, NamesNeitherCollideNorLeaveTheFolder) {
    int task = 0;
    for (const std::string& name :
         {std::string("../../x"), std::string("a/b"), std::string("a.b"), std::string("A_B"), std::string(400, 'n')}) {
        ++task;
        dump.write(cannPath(0, 0, "Add", "op" + std::to_string(task), task),
                   containerFile(name, {floats(Direction::Output, {1})}));
    }
    EXPECT_EQ(exportAll().size(), 5);
    EXPECT_THAT(entriesOf(out.path()), ElementsAre("step0.rank0.A_B.output0~3.npy", "step0.rank0.______x.output0.npy",
                                                   "step0.rank0.a_b.output0.npy", "step0.rank0.a_b.output0~2.npy",
                                                   HasSubstr("nnn.output0.npy")));
}

TEST_F(Export, NeverWritesIntoARunsFolderOrOverAnInput) {
    dump.write("run/" + mindsporePath(0, "Add-op1"), floatNpy({1}));
    const std::string graph = out.write("model.pb", "");
    const std::string log = dump.write("plog-1_2.log", "");
    const Catalog whole = openDump(dump.path(), {.graphs = {graph}});
    for (const std::string& target : {dump / "run/report.html", dump / "run/exported/a.npy",
                                      dump / "run/rank_0/graphs/ms_output_trace_code_graph_0.pb",
                                      dump / "run/rank_0/execution_order/a.csv", graph, log}) {
        EXPECT_THAT(errorOf(refuseInsideDump(whole, target)), HasSubstr("never written to")) << target;
    }
    EXPECT_TRUE(refuseInsideDump(whole, dump / "run.html"));

    const Catalog step = openDump(dump / "run/rank_0/Net/0/0");
    EXPECT_FALSE(refuseInsideDump(step, dump / "run/rank_0/graphs/a.pb"));
    EXPECT_TRUE(refuseInsideDump(step, dump / "run/report.html"));
}

TEST_F(Export, NeverWritesIntoTheDump) {
    const std::string file = dump.write(mindsporePath(0, "Add-op1"), floatNpy({1}));
    const Catalog catalog = openDump(dump.path());
    for (const std::string& target :
         {file, dump.path(), dump / "rank_0/Net/0/0/new/", dump / "rank_0/Net/0/0/report.csv"}) {
        EXPECT_THAT(errorOf(refuseInsideDump(catalog, target)), HasSubstr("inside the dump")) << target;
    }
    must(refuseInsideDump(catalog, out / "report.csv"));
}

TEST(Demo, OverflowsOnceOnOneRankAndSpreads) {
    const TempFolder folder;
    must(writeDemo(folder.path()));
    const Catalog catalog = openDump(folder.path());
    std::vector<TensorView> bad;
    catalog.forEach([&](const TensorView& tensor) {
        if (healthOf(tensor) > Health::NegInf && tensor.place().rank == 1) {
            bad.push_back(tensor);
        }
        EXPECT_TRUE(tensor.place().step >= 2 || healthOf(tensor) <= Health::NegInf) << tensor.op();
    });
    ASSERT_FALSE(bad.empty());
    EXPECT_EQ(std::tuple(bad[0].opType(), bad[0].io(), bad[0].place().step, bad[0].statistics().posInf()),
              std::tuple("MatMul", Direction::Output, 2, 1U));
    EXPECT_EQ(bad.back().place().step, 3);
    folder.write("other/file", "");
    EXPECT_THAT(errorOf(writeDemo(folder / "other")), HasSubstr("not empty"));
}

} // namespace
} // namespace dumpscope::test
