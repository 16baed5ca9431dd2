#include "core/source/value_source.h"
#include "tests/support/inference_files.h"

#include <gmock/gmock.h>

#include <numeric>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

SafeTensor floatTensor(const std::string& name, const std::vector<float>& values) {
    return {name, "F32", {std::ssize(values)}, bytesOf(values)};
}

double meanOf(const Catalog& catalog, std::uint32_t index) {
    const Summary* summary = catalog[TensorId(index)].statistics().computed();
    return summary != nullptr ? summary->moments.mean : -1;
}

TEST(Safetensors, GivesEachTensorByItsKey) {
    const TempFolder folder;
    const Catalog catalog = openDump(
        folder.write("w.safetensors", safetensorsFile({floatTensor("layer10", {1, 3}),
                                                       {"layer2", "BF16", {}, bytesOf<std::uint16_t>({0x4040})},
                                                       floatTensor("none", {}),
                                                       {"packed", "F4", {2}, "\x12"}})));
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
    ASSERT_THAT(tensorNames(catalog),
                ElementsAre("layer2 output 0", "layer10 output 0", "none output 0", "packed output 0"));
    EXPECT_EQ(meanOf(catalog, 0), 3);
    EXPECT_EQ(meanOf(catalog, 1), 2);
    EXPECT_EQ(catalog[TensorId(1)].callKind(), CallKind::Saved);
    EXPECT_EQ(catalog[TensorId(3)].form().typeName(), "f4");
}

TEST(Safetensors, KeepsTheWholeTensorsOfADamagedFile) {
    const TempFolder folder;
    const std::string whole = safetensorsFile({floatTensor("a", {1}), floatTensor("b", {2})});
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const Catalog catalog = openDump(folder.write("w.safetensors", whole.substr(0, size)));
        EXPECT_THAT(problemTexts(catalog), ElementsAre(HasSubstr("w.safetensors")));
        if (size >= whole.size() - 4) {
            EXPECT_EQ(meanOf(catalog, 0), 1);
        }
    }
    const auto problemsWith = [&](std::string_view range) {
        return problemTexts(
            openDump(folder.write("w.safetensors", std::string(whole).replace(whole.find("[4,8]"), 5, range))));
    };
    EXPECT_THAT(problemsWith("[0,4]"), ElementsAre(HasSubstr("overlaps")));
    EXPECT_THAT(problemsWith("[4,7]"), ElementsAre(HasSubstr("its shape needs 4")));
    EXPECT_THAT(problemsWith("[8,4]"), ElementsAre(HasSubstr("lacks a valid")));
}

TEST(Npz, ReadsStoredAndCompressedArraysAlike) {
    std::vector<float> ramp(200'000);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    for (const bool isCompressed : {false, true}) {
        const TempFolder folder;
        const std::string small = npzFile({{"x", floatNpy({1, 2})}}, isCompressed);
        EXPECT_EQ(meanOf(openDump(folder.write("small.npz", small)), 0), 1.5);

        const std::string large = npzFile(
            {{"z", floatNpy({4})}, {"ramp", floatNpy(ramp)}, {"text", npyFile("<U1", "()", "a   ")}}, isCompressed);
        const Catalog catalog = openDump(folder.write("large.npz", large));
        EXPECT_THAT(problemTexts(catalog), IsEmpty());
        ASSERT_THAT(tensorNames(catalog), ElementsAre("z output 0", "ramp output 0", "text output 0"));
        EXPECT_NEAR(meanOf(catalog, 1), 99'999.5, 0.1);
        const TensorView tensor = catalog[TensorId(1)];
        Buffer scratch;
        const File values = must(openValues(tensor));
        EXPECT_EQ(load<float>(must(values.view(tensor.record().offset + 123'456 * sizeof(float), 4, scratch))),
                  123'456);
    }
}

TEST(Npz, NeverGivesWrongValuesFromDamagedCompressedData) {
    const TempFolder folder;
    const std::string whole = npzFile({{"x", floatNpy({1, 2, 3, 4, 5, 6, 7, 8})}}, true);
    for (std::size_t at = 35; at < whole.find("PK\1\2"); ++at) {
        std::string damaged = whole;
        damaged[at] ^= 4;
        const Catalog catalog = openDump(folder.write("a.npz", damaged));
        EXPECT_TRUE(!catalog.problems().empty() || meanOf(catalog, 0) == 4.5) << at;
    }
}

TEST(NamedArrays, HaveTheirFilesNameOnlyWhereKeysCouldClash) {
    const TempFolder folder;
    folder.write("steps/a.npz", npzFile({{"loss", floatNpy({1})}}, false));
    folder.write("steps/b.safetensors", safetensorsFile({floatTensor("loss", {2})}));
    EXPECT_THAT(tensorNames(openDump(folder / "steps")), ElementsAre("a/loss output 0", "b/loss output 0"));
    folder.write("shards/model-00001-of-00002.safetensors", safetensorsFile({floatTensor("u", {1})}));
    folder.write("shards/model-00002-of-00002.safetensors", safetensorsFile({floatTensor("v", {2})}));
    EXPECT_THAT(tensorNames(openDump(folder / "shards")), ElementsAre("u output 0", "v output 0"));
}

TEST(NamedArrays, FollowTheKernelNumbersInTheNamesOfTheirFiles) {
    const TempFolder folder;
    folder.write("Add-op10.npz", npzFile({{"x", floatNpy({1})}}, false));
    folder.write("Mul-op2.safetensors", safetensorsFile({floatTensor("x", {2})}));
    folder.write("Relu-op5.npy", floatNpy({3}));
    EXPECT_THAT(tensorNames(openDump(folder.path())),
                ElementsAre("Mul-op2/x output 0", "Relu-op5 output 0", "Add-op10/x output 0"));
}

} // namespace
} // namespace dumpscope::test
