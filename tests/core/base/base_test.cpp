#include "core/base/number_set.h"
#include "core/base/output.h"
#include "core/base/text.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <filesystem>
#include <random>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;

TEST(Text, GlobsCrossScopesAndKeepBracketsLiteral) {
    EXPECT_TRUE(matchesGlob("Gradients/*", "Gradients/a/b/MatMul-op1"));
    EXPECT_TRUE(matchesGlob("*Mul-op?", "a/MatMul-Mul-op1"));
    EXPECT_TRUE(matchesGlob("Parameter[6]*", "Parameter[6]_11"));
    EXPECT_TRUE(matchesGlob("**", ""));
    EXPECT_FALSE(matchesGlob("*op1", "Mul-op12"));
    EXPECT_FALSE(matchesGlob("?", ""));
}

RC_GTEST_PROP(Text, NamesAreOrderedByTheirNumbersAndThenByTheirLetters, ()) {
    using Parts = std::tuple<int, char, int>;
    const auto parts =
        rc::gen::tuple(rc::gen::inRange(0, 120), rc::gen::element('.', '_', 'a', '\xe5'), rc::gen::inRange(0, 1200));
    const std::string prefix(*rc::gen::inRange<std::size_t>(0, 20), 'x');
    const auto nameOf = [&](const Parts& name) {
        return prefix + std::to_string(std::get<0>(name)) + std::get<1>(name) + std::to_string(std::get<2>(name));
    };
    const auto keyOf = [](const Parts& name) {
        return std::tuple(std::get<0>(name), static_cast<unsigned char>(std::get<1>(name)), std::get<2>(name));
    };
    const Parts a = *parts;
    Parts b = *parts;
    if (*rc::gen::arbitrary<bool>()) {
        std::get<0>(b) = std::get<0>(a);
    }
    RC_ASSERT(naturallyBefore(nameOf(a), nameOf(b)) == (keyOf(a) < keyOf(b)));
    RC_ASSERT(!naturallyBefore(nameOf(a), nameOf(a)));
    RC_ASSERT(naturallyBefore(prefix, nameOf(a)));
}

TEST(Text, PrefixesOfNamesAreInTheOrderOfTheNames) {
    std::vector<std::string> names{"", std::string(254, '9'), std::string(255, '9'), std::string(256, '1')};
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int i = 0; i < 400; ++i) {
        std::string& name = names.emplace_back(random() % 20, ' ');
        std::ranges::generate(name, [&] { return std::string_view("0019.a\xE4")[random() % 7]; });
    }
    for (const std::string& a : names) {
        for (const std::string& b : names) {
            ASSERT_TRUE(naturalPrefixOf(a) >= naturalPrefixOf(b) || naturallyBefore(a, b)) << a << " " << b;
        }
    }
    EXPECT_LT(naturalPrefixOf("part9.npy"), naturalPrefixOf("part10.npy"));
}

TEST(Text, PrintableSpellsOutWhatWouldSteerATerminal) {
    EXPECT_EQ(printable("a\x1b[2J\n"), "a\\u001b[2J\\u000a");
    EXPECT_EQ(printable("卷积\xFF"), "卷积\uFFFD");
}

TEST(Text, FormatsCountsAndSizes) {
    EXPECT_EQ(countText(1234567), "1,234,567");

    EXPECT_EQ(sizeText(1000), "1000 B");
    EXPECT_EQ(sizeText(1536 * 1024), "1.5 MiB");
}

TEST(NumberSet, ParsesMergesAndFindsGaps) {
    const NumberSet set = must(NumberSet::parse("7-9, 0|5 - 6"));
    EXPECT_EQ(set.text(), "0|5-9");
    EXPECT_EQ(set.gaps().text(), "1-4");
    EXPECT_TRUE(set.admits(9));
    EXPECT_FALSE(set.admits(4));
    EXPECT_FALSE(set.admits(std::nullopt));
    EXPECT_TRUE(must(NumberSet::parse("All")).admits(std::nullopt));
    EXPECT_THAT(errorOf(NumberSet::parse("8-5")), HasSubstr("8-5"));
    EXPECT_FALSE(NumberSet::parse(","));
}

RC_GTEST_PROP(NumberSet, SubtractsLikeTheBitsOfAWord, (std::uint16_t kept, std::uint16_t taken)) {
    const auto setOf = [](int bits) {
        NumberSet set;
        for (int bit = 0; bit < 16; ++bit) {
            if ((bits >> bit & 1) != 0) {
                set.add(bit);
            }
        }
        return set;
    };
    RC_ASSERT(setOf(kept).without(setOf(taken)).text() == setOf(kept & ~taken).text());
}

TEST(File, RefusesRangesPastTheEndAndFolders) {
    const TempFolder folder;
    const File file = must(File::open(folder.write("short", "abc")));
    Buffer scratch;
    EXPECT_EQ(asText(must(file.view(1, 2, scratch))), "bc");
    EXPECT_THAT(errorOf(file.view(1, UINT64_MAX, scratch)), HasSubstr("short: the file is cut off"));
    EXPECT_THAT(errorOf(File::open(folder.path())), HasSubstr("not a regular file"));
}

TEST(Output, LeavesTheEarlierFileUntilCommitted) {
    const TempFolder folder;
    const std::string path = folder.write("report", "old");
    must(Output::create(path)).write("new");
    EXPECT_EQ(folder.read("report"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(File, TakesLongPathsInAnyScript) {
    const TempFolder folder;
    const std::string name = "算子." + std::string(240, 'n');
    EXPECT_EQ(must(readFile(folder.write("数据/" + name, "abc"), 3)), "abc");
    std::vector<std::string> names;
    EXPECT_TRUE(os::listFolder(folder / "数据", [&](const os::FolderEntry& entry) {
        if (!entry.isFolder) {
            names.emplace_back(entry.name);
        }
        return true;
    }));
    EXPECT_THAT(names, testing::ElementsAre(name));
}

TEST(File, ResolvesAPathAsFarAsItExists) {
    const TempFolder folder;
    folder.write("here/file", "");
    EXPECT_EQ(resolvedPath(folder / "here/../here/./file"), folder / "here/file");
    EXPECT_EQ(resolvedPath(folder / "here/absent/deeper/"), folder / "here/absent/deeper");
    EXPECT_EQ(resolvedPath(folder / "absent/../here"), folder / "here");
}

} // namespace
} // namespace dumpscope::test
