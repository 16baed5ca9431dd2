#include "core/base/output.h"
#include "core/report/bundle_export.h"
#include "tests/support/archive_files.h"
#include "tests/support/dump_files.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(PassedOver, PackedAndNamelessFilesInARunAreNamed) {
    const TempFolder folder;
    folder.write("run/step0/a.npy", floatNpy({1}));
    for (const char* harmless : {"code.zip", "run/step0.tar.gz", "run/notes.txt.gz", "run/step0/7"}) {
        folder.write(harmless, "x");
    }
    EXPECT_THAT(problemTexts(openDump(folder.path())), IsEmpty());

    for (const char* data : {"run/step1.TAR.GZ", "run/step2/dump.json.gz", "run/step3/1234567890123456", "run/step4.7z",
                             "run/step5.tar.gz.aa"}) {
        folder.write(data, "x");
    }
    EXPECT_THAT(problemTexts(openDump(folder.path())),
                ElementsAre(HasSubstr("step1.TAR.GZ: it is no zip or tar"),
                            HasSubstr("dump.json.gz: it is not compressed"),
                            HasSubstr("step3: 1 file is named by digits"), HasSubstr("step4.7z: it is packed"),
                            HasSubstr("step5.tar.gz.aa: it is packed")));
}

TEST(PassedOver, WhatWasNotAskedForIsNoProblem) {
    const TempFolder folder;
    folder.write("run/step1/a.npy", floatNpy({1}));
    folder.write("run/step0.tgz", "x");
    EXPECT_THAT(problemTexts(openDump(folder / "run", {.steps = NumberSet::only(1)})), IsEmpty());
    EXPECT_EQ(problemTexts(openDump(folder / "run", {.steps = NumberSet::only(0)})).size(), 1U);

    folder.write("loose/a.npy", floatNpy({1}));
    folder.write("loose/data/images.zip", "x");
    EXPECT_THAT(problemTexts(openDump(folder / "loose")), IsEmpty());
}

TEST(PassedOver, AnExportedArrayDoesNotHideBundles) {
    const TempFolder dump;
    const TempFolder bundles;
    dump.write(mindsporePath(0, "Add-op1"), floatNpy({1}));
    const Catalog original = openDump(dump.path());
    must(writeBundle(original, bundles / "run.dscope", {}, {}));
    bundles.write("exported/a.npy", floatNpy({2}));
    const Catalog catalog = openDump(bundles.path());
    EXPECT_EQ(tensorNames(catalog), tensorNames(original));
    EXPECT_THAT(problemTexts(catalog), ElementsAre(HasSubstr("exported: its arrays were not read")));
}

TEST(PassedOver, AStepThatGaveNothingIsNamed) {
    const TempFolder folder;
    for (const char* file : {"run/step0/rank0/a.npy", "run/step0/rank0/a.npy.bak", "run/notes1/a.txt",
                             "run2/step0/rank0/a.txt", "run/step1/rank0/b.npy"}) {
        folder.write(file, floatNpy({1}));
    }
    must(createFolders(folder / "run/step1/rank0/dump_tensor_data"));
    EXPECT_THAT(problemTexts(openDump(folder.path())), IsEmpty());

    folder.write("run/step1/rank0/a.npy.part", "");
    folder.write("run/step2/rank0/renamed", "");
    must(createFolders(folder / "run/step3/rank0"));
    must(createFolders(folder / "run/step10"));
    EXPECT_THAT(problemTexts(openDump(folder.path())),
                testing::UnorderedElementsAre(HasSubstr("a.npy.part: it looks like a renamed"),
                                              HasSubstr("step2/rank0: no file in this folder"),
                                              HasSubstr("step3/rank0: this folder of a step or a rank is empty"),
                                              HasSubstr("step10: this folder")));
    EXPECT_THAT(problemTexts(openDump(folder.path(), {.steps = NumberSet::only(0)})), IsEmpty());

    const std::string tar = tarFile({{"./", "", '5'}, {"step0/a.npy", floatNpy({1})}, {"step1/", "", '5'}});
    EXPECT_THAT(problemTexts(openDump(folder.write("a.tar", tar))), ElementsAre(HasSubstr("a.tar/step1: this folder")));
}

TEST(PassedOver, AnotherNodeThatCannotBeReadIsNamed) {
    const TempFolder folder;
    folder.write("node0/dump/step0/rank0/a.npy", floatNpy({1}));
    folder.write("node1.7z", "x");
    folder.write("code2.7z", "x");
    EXPECT_THAT(problemTexts(openDump(folder.path())), ElementsAre(HasSubstr("node1.7z: it is packed")));
}

TEST(PassedOver, ABundleBesideADumpIsNamedUnlessItRepeatsIt) {
    const TempFolder folder;
    const TempFolder other;
    const std::string container = containerFile("a", {floats(Direction::Output, {1})});
    folder.write("run/" + cannPath(0, 0, "Add", "a", 1), container);
    other.write("run/" + cannPath(1, 0, "Add", "a", 1), container);
    must(writeBundle(openDump(folder / "run"), folder / "own.dscope", {}, {}));
    must(writeBundle(openDump(folder / "run"), folder / "private.dscope", {.privacy = {.omitsPaths = true}}, {}));
    must(writeBundle(openDump(other / "run"), folder / "other.dscope", {}, {}));
    EXPECT_THAT(problemTexts(openDump(folder.path())),
                ElementsAre(HasSubstr("other.dscope: this bundle was not read")));
    EXPECT_THAT(problemTexts(openDump(folder.path(), {.ranks = NumberSet::only(0)})), IsEmpty());
}

TEST(PassedOver, ASampledDumpSaysSo) {
    const TempFolder dump;
    dump.write(mindsporePath(0, "Add-op1"), floatNpy({1}));
    dump.write("rank_0/.dump_metadata/data_dump.json", R"({"e2e_dump_settings": {"sample_mode": 0, "sample_num": 5}})");
    EXPECT_THAT(problemTexts(openDump(dump.path())), IsEmpty());
    dump.write("rank_0/.dump_metadata/data_dump.json", R"({"e2e_dump_settings": {"sample_mode": 1, "sample_num": 5}})");
    EXPECT_THAT(problemTexts(openDump(dump.path())), ElementsAre(HasSubstr("only the first 5 elements")));
    dump.write("rank_0/.dump_metadata/data_dump.json", R"({"e2e_dump_settings": {"sample_mode": 1, "sample_num")");
    EXPECT_THAT(problemTexts(openDump(dump.path())), ElementsAre(HasSubstr("the JSON is cut off")));
}

} // namespace
} // namespace dumpscope::test
