#include "core/base/mounts.h"
#include "core/catalog/graph_set.h"
#include "core/explore/elements.h"
#include "core/report/bundle_export.h"
#include "core/source/write_guard.h"
#include "tests/support/aging.h"
#include "tests/support/archive_files.h"
#include "tests/support/run_writer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

namespace dumpscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

/// Its one tensor has this maximum.
std::string dumpJsonWith(int largest) {
    return fmt::format(R"({{"data": {{"Torch.relu.0.forward": {{"output": [{{"type": "torch.Tensor",
        "dtype": "torch.float32", "shape": [2], "Max": {}, "Min": 0}}]}}}}}})",
                       largest);
}

/// The place and the maximum of each tensor.
std::vector<std::string> placesAndMaxima(const Catalog& catalog) {
    std::vector<std::string> lines;
    catalog.forEach([&](const TensorView& tensor) {
        lines.push_back(
            fmt::format("{}: {}", placeText(tensor.place()), toDouble(tensor.statistics().max().value_or(-1.0))));
    });
    return lines;
}

std::vector<float> noise(std::size_t count) {
    std::mt19937 random(1);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return static_cast<float>(random()); });
    return values;
}

std::map<std::string, std::string> archivesOf(const std::vector<PackedEntry>& entries) {
    const std::string tar = tarFile(entries);
    return {{"d.zip", zipFile(entries)}, {"d.tar", tar}, {"d.TGZ", gzipFile(tar)}, {"d.tar.zst", zstdFile(tar)}};
}

TEST(Archives, EachKindGivesTheValuesOfItsFolderAndLeavesNoFile) {
    std::vector<float> values = noise(300'000);
    std::fill_n(values.begin() + 10'000, 200'000, 0.0F);
    const std::string entry = "运行/" + mindsporePath(3, "Add-op1");
    auto archives = archivesOf({{entry, floatNpy(values)}});
    archives["download"] = archives["d.TGZ"];
    archives["download.gz"] = archives["d.TGZ"];
    archives["misnamed.zip"] = archives["d.tar"];
    for (const auto& [name, bytes] : archives) {
        SCOPED_TRACE(name);
        const TempFolder folder;
        const Catalog catalog = openDump(folder.write(name, bytes));
        ASSERT_EQ(catalog.size(), 1U);
        const TensorView tensor = catalog[TensorId(0)];
        EXPECT_THAT(problemTexts(catalog), IsEmpty());
        EXPECT_EQ(tensor.path(), joinPath(folder / name, entry));
        EXPECT_EQ(placeText(tensor.place()), "step 3, rank 0");
        EXPECT_EQ(tensor.statistics().zeros(), 200'000U);
        for (const std::int64_t at : {0, 9999, 100'000, 210'000, 299'999}) {
            EXPECT_EQ(toDouble(must(readNumber(tensor, at))), values[at]);
        }
        EXPECT_EQ(entriesBelow(folder.path()).size(), 1U);
        EXPECT_FALSE(refuseInsideDump(catalog, folder / name));
        EXPECT_TRUE(refuseInsideDump(catalog, folder / "report.html"));
    }
}

TEST(Archives, PartsOfARunJoinItFromWhereverTheyWerePacked) {
    const TempFolder folder;
    folder.write("run/step0/rank0/dump.json", dumpJsonWith(0));
    folder.write("run/step1.tar.gz", gzipFile(tarFile({{"step1/rank0/dump.json", dumpJsonWith(1)}})));
    folder.write("run/step2.zip", zipFile({{"rank0/dump.json", dumpJsonWith(2)}}));
    folder.write("run/step3.tar", tarFile({{"./run/step3/rank0/dump.json", dumpJsonWith(3)}}));
    folder.write("run/step4/rank0/dump.json.gz", gzipFile(dumpJsonWith(4)));
    folder.write("run/rest.tar", tarFile({{"step5/rank0/dump.json.zst", zstdFile(dumpJsonWith(5))},
                                          {"step6/rank0.zip", zipFile({{"rank0/dump.json", dumpJsonWith(6)}})}}));
    const auto expectOneRun = [](const Catalog& catalog) {
        EXPECT_THAT(placesAndMaxima(catalog),
                    ElementsAre("step 0, rank 0: 0", "step 1, rank 0: 1", "step 2, rank 0: 2", "step 3, rank 0: 3",
                                "step 4, rank 0: 4", "step 5, rank 0: 5", "step 6, rank 0: 6"));
        EXPECT_FALSE(catalog.hasSeveralRuns());
        EXPECT_THAT(problemTexts(catalog), IsEmpty());
    };
    expectOneRun(openDump(folder / "run"));
    const Catalog packedAgain = openDump(folder.write("all.zip", zipFile(entriesBelow(folder / "run", "run/"))));
    expectOneRun(packedAgain);
    EXPECT_EQ(packedAgain[TensorId(0)].place().run, folder / "all.zip/run");

    EXPECT_THAT(placesAndMaxima(openDump(folder / "all.zip/run/step2.zip")), ElementsAre("step 2, rank 0: 2"));
    folder.write("run/step4/rank0/dump.json", dumpJsonWith(9));
    EXPECT_THAT(placesAndMaxima(openDump(folder / "run/step4/rank0/dump.json.gz")), ElementsAre("step 4, rank 0: 4"));
}

TEST(Archives, PackedTensorFilesJoinTheListBesideThem) {
    const TempFolder folder;
    folder.write("step0/rank0/dump.json", R"({"data": {"Torch.relu.0.forward": {"output": [{"dtype": "torch.float32",
        "shape": [1], "Max": 3, "Min": 3, "data_name": "a.npy"}]}}})");
    folder.write("step0/rank0/dump_tensor_data.zip", zipFile({{"dump_tensor_data/a.npy", floatNpy({3})}}));
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(tensorNames(catalog), ElementsAre("Torch.relu.0.forward output 0"));
    EXPECT_TRUE(catalog[TensorId(0)].hasElements());
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
}

TEST(Archives, OneForEachNodeIsOneJob) {
    const TempFolder folder;
    folder.write("node0.zip", zipFile({{"node0/step0/rank0/dump.json", dumpJsonWith(1)}}));
    folder.write("node1.zip", zipFile({{"step0/rank1/dump.json", dumpJsonWith(2)}}));
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(placesAndMaxima(catalog), ElementsAre("step 0, rank 0: 1", "step 0, rank 1: 2"));
    EXPECT_FALSE(catalog.hasSeveralRuns());
}

TEST(Archives, ACopyIsReadOnceAndOneThatDiffersIsReadToo) {
    const TempFolder folder;
    folder.write("run/step0/rank0/dump.json", dumpJsonWith(1));
    folder.write("backup.zip", zipFile(entriesBelow(folder.path())));
    folder.write("run/code.zip", zipFile({{"train.py", "pass"}}));
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(placesAndMaxima(catalog), ElementsAre("step 0, rank 0: 1"));
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
    EXPECT_THAT(catalog.notes().mounts, IsEmpty());
    EXPECT_FALSE(refuseInsideDump(catalog, folder / "backup.zip"));

    folder.write("run.zip", zipFile({{"run/step0/rank0/dump.json", dumpJsonWith(2)}}));
    EXPECT_THAT(placesAndMaxima(openDump(folder.path())), ElementsAre("step 0, rank 0: 1", "step 0, rank 0: 2"));
}

TEST(Archives, OneThatWasUnpackedOnlyInPartIsNoCopy) {
    std::vector<PackedEntry> entries{{"step0/rank0/dump.json", dumpJsonWith(1)}};
    // So many entries are more than the start that is probed.
    entries.resize(66'000, {"notes", "", '5'});
    entries.push_back({"step1/rank0/dump.json", dumpJsonWith(2)});
    const std::string tar = tarFile(entries);

    const TempFolder plain;
    plain.write("step0/rank0/dump.json", dumpJsonWith(1));
    plain.write("all.tar", tar);
    EXPECT_THAT(placesAndMaxima(openDump(plain.path())), testing::Contains("step 1, rank 0: 2"));
    plain.write("step1/rank0/dump.json", dumpJsonWith(2));
    EXPECT_THAT(openDump(plain.path()).notes().mounts, IsEmpty());

    const TempFolder compressed;
    compressed.write("step0/rank0/dump.json", dumpJsonWith(1));
    compressed.write("all.tar.gz", gzipFile(tar));
    EXPECT_THAT(problemTexts(openDump(compressed.path())), ElementsAre(HasSubstr("the rest was not read")));
}

TEST(Archives, EntriesAndLinksStayInside) {
    const TempFolder folder;
    const std::string secret = folder.write("secret.npy", floatNpy({99}));
    const std::string archive = folder.write("in/a.tar.gz", gzipFile(tarFile({{"../../a.npy", floatNpy({1})},
                                                                              {"/b.npy", floatNpy({2})},
                                                                              {"c.npy", "d.npy", '2'},
                                                                              {"d.npy", "b.npy", '1'},
                                                                              {"e.npy", "../../secret.npy", '2'},
                                                                              {"f.npy", secret, '2'},
                                                                              {"g.npy", "g.npy", '2'}})));
    const Catalog catalog = openDump(archive);
    EXPECT_THAT(placesAndMaxima(catalog), ElementsAre(": 1", ": 2", ": 2", ": 2"));
    EXPECT_THAT(problemTexts(catalog), ElementsAre(HasSubstr("a.tar.gz/e.npy: it is a link"),
                                                   HasSubstr("f.npy: it is a link"), HasSubstr("g.npy: it is a link")));
    EXPECT_EQ(entriesBelow(folder.path()).size(), 2U);
}

TEST(Archives, OneThatIsCutOffAnywhereGivesWhatItHoldsAndAProblem) {
    const std::vector<PackedEntry> entries{{"step0/a.npy", floatNpy({1})}, {"step1/a.npy", floatNpy(noise(100'000))}};
    const TempFolder folder;
    for (const auto& [name, bytes] : archivesOf(entries)) {
        for (const std::size_t size : {bytes.size() / 2, bytes.size() - 2000}) {
            SCOPED_TRACE(fmt::format("{} {}", name, size));
            const Catalog catalog = openDump(folder.write(name, bytes.substr(0, size)));
            EXPECT_EQ(placesAndMaxima(catalog).at(0), "step 0: 1");
            EXPECT_THAT(problemTexts(catalog), testing::Contains(HasSubstr(name + ": it is cut off")));
        }
    }
    const std::string betweenEntries = tarFile(entries).substr(0, 1024);
    EXPECT_THAT(problemTexts(openDump(folder.write("a.tar", betweenEntries))), ElementsAre(HasSubstr("cut off")));
    const std::string zip = zipFile(entries);
    EXPECT_THAT(problemTexts(openDump(folder.write("a.zip", zip.substr(0, zip.find("PK\3\4", 1))))),
                ElementsAre(HasSubstr("cut off")));
}

TEST(Archives, AChangedByteIsNoticed) {
    const TempFolder folder;
    auto archives = archivesOf({{"a.npy", floatNpy({1})}, {"b.npy", floatNpy(noise(10'000))}});
    for (const char* name : {"d.zip", "d.TGZ"}) {
        archives[name][20'000] ^= 1;
        EXPECT_THAT(problemTexts(openDump(folder.write(name, archives[name]))),
                    testing::Contains(AllOf(HasSubstr(name), HasSubstr("damaged"))));
    }
    EXPECT_THAT(errorOf(openSource({folder.write("empty.zip", "")})->read({})), HasSubstr("empty.zip: it is"));
}

TEST(Archives, RandomDamageNeverLosesAFileInSilence) {
    std::vector<PackedEntry> entries;
    for (const int step : {0, 1, 2}) {
        entries.push_back({fmt::format("step{}/dump.json", step), dumpJsonWith(step)});
    }
    std::mt19937 random(1);
    const TempFolder folder;
    for (const auto& [name, whole] : archivesOf(entries)) {
        for (int round = 0; round < 100; ++round) {
            std::string bytes = whole;
            const std::size_t at = random() % bytes.size();
            // A tar, and this frame of zstd, have no checksum of the content.
            if (round % 2 == 0 || name.starts_with("d.tar")) {
                bytes.resize(at);
            } else {
                bytes[at] = static_cast<char>(~bytes[at]);
            }
            const Result<Catalog> catalog = openSource({folder.write(name, bytes)})->read({});
            if (catalog && catalog->problems().empty()) {
                EXPECT_THAT(placesAndMaxima(*catalog), ElementsAre("step 0: 0", "step 1: 1", "step 2: 2"))
                    << name << " " << round << " " << at;
            }
        }
    }
}

TEST(Archives, ABombIsRefused) {
    const TempFolder folder;
    const auto refusalOf = [&](const char* name, const std::string& bytes) {
        return errorOf(openSource({folder.write(name, bytes)})->read({}));
    };
    const std::vector<PackedEntry> claim{{.path = "a.npy", .claimedSize = 3 * kGiB}};
    EXPECT_THAT(refusalOf("a.zip", zipFile(claim)), HasSubstr("a.zip: it would unpack to more than"));
    EXPECT_THAT(refusalOf("a.tgz", gzipFile(tarFile(claim))), HasSubstr("it would unpack to more than"));

    const std::string frame = zstdFile(std::string(16 * kMiB, '\0'));
    std::string zeros;
    for (int i = 0; i < 1000; ++i) {
        zeros += frame;
    }
    EXPECT_THAT(refusalOf("dump.json.zst", zeros), HasSubstr("it would unpack to more than"));

    // The size of the whole would allow 5 GiB.
    EXPECT_THAT(refusalOf("padded.tar.zst", zeros + std::string(20 * kMiB, 'x')),
                testing::ContainsRegex("more than 5.. MiB"));

    std::string nested = zipFile({{"a.npy", floatNpy({1})}});
    for (int depth = 0; depth < 8; ++depth) {
        nested = zipFile({{"a.zip", nested}});
    }
    EXPECT_THAT(problemTexts(openDump(folder.write("deep.zip", nested))), ElementsAre(HasSubstr("was not read")));
}

TEST(Archives, TensorsThatAreZipFilesAreNotUnpacked) {
    const TempFolder folder;
    const std::string torch = zipFile({{"model/data.pkl", "x"}, {"model/data/0", "x"}});
    for (const char* name : {"a.pt", "a.ckpt", "a.pth.tar"}) {
        EXPECT_THAT(openDump(folder.write(name, torch)).notes().mounts, IsEmpty()) << name;
    }
    EXPECT_THAT(openDump(folder.write("a.npz", zipFile({{"a.npy", floatNpy({1})}}))).notes().mounts, IsEmpty());
}

TEST(Archives, HoldBundlesGraphsAndLogs) {
    RunWriter run;
    run.add("b", {out({7})});
    run.folder.write("ge_proto_00001_graph_1_Build.txt", R"(graph { name: "g" op { name: "b" type: "Relu" } })");
    run.folder.write("plog-1_2.log", "nothing\n");
    const TempFolder folder;
    const Catalog catalog = openDump(folder.write("a.tgz", gzipFile(tarFile(entriesBelow(run.folder.path())))));
    EXPECT_THAT(must(catalog.graphs().load(0, {}))->file().path, EndsWith("a.tgz/ge_proto_00001_graph_1_Build.txt"));
    ASSERT_EQ(catalog.notes().logs.size(), 1U);
    EXPECT_TRUE(catalog.notes().logs[0].read({}));

    must(writeBundle(catalog, folder / "a.dscope", {.chosen = {TensorId(0)}}, {}));
    const Catalog bundled = openDump(folder.write("b.zip", zipFile({{"out/a.dscope", folder.read("a.dscope")}})));
    EXPECT_EQ(bundled[TensorId(0)].path(), catalog[TensorId(0)].path());
    EXPECT_EQ(toDouble(must(readNumber(bundled[TensorId(0)], 0))), 7);
}

TEST(Archives, OnlyWhatHasChangedIsUnpackedAgain) {
    const TempFolder folder;
    const auto pack = [&](int step, float value) {
        folder.write(fmt::format("step{}.zip", step), zipFile({{"a.npy", floatNpy({value})}}));
        letFilesAge();
    };
    pack(0, 1);
    pack(1, 2);
    auto source = openSource({folder.path()}, {.willReadAgain = true});
    Catalog first = must(source->read({}));
    pack(1, 3);
    Catalog second = must(source->read({}));
    EXPECT_EQ(first.notes().mounts.at(0), second.notes().mounts.at(0));
    EXPECT_EQ(first.chunks().front(), second.chunks().front());
    EXPECT_THAT(placesAndMaxima(must(scan(second, {}))), ElementsAre("step 0: 1", "step 1: 3"));

    source.reset();
    first = {};
    second = {};
    EXPECT_EQ(mountAt(folder / "step0.zip"), nullptr);
}

} // namespace
} // namespace dumpscope::test
