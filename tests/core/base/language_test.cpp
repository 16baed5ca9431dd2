#include "core/base/message.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace dumpscope::test {
namespace {

class InChinese : public testing::Test {
protected:
    void SetUp() override { setLanguage(Language::Chinese); }
    void TearDown() override { setLanguage(Language::English); }
};

TEST_F(InChinese, TextsComeFromTheBuiltInCatalog) {
    EXPECT_STREQ(translated("standard output"), "标准输出");
    EXPECT_STREQ(translated("Nobody has translated this."), "Nobody has translated this.");
    EXPECT_EQ(findTranslation("standard output", "another meaning"), nullptr);
    EXPECT_EQ(findTranslation(""), nullptr);
}

TEST_F(InChinese, EveryCountHasTheSameForm) {
    EXPECT_EQ(translatedPlural("{} operator", "{} operators", 1), "1 个算子");
    EXPECT_EQ(translatedPlural("{} operator", "{} operators", 5'000'000'000), "5,000,000,000 个算子");
    EXPECT_EQ(translatedPlural("{} untranslated thing", "{} untranslated things", 2), "2 untranslated things");
}

TEST_F(InChinese, AMessageIsTranslatedOnlyWhenItIsShown) {
    const Message message("{}: {}", Message("cannot be opened"), "standard output");
    EXPECT_EQ(message.text(), "无法打开：standard output");
    EXPECT_EQ(message.english(), "cannot be opened: standard output");
}

TEST(Message, FillsItsPlacesAsFmtDoes) {
    EXPECT_EQ(Message("{1} before {0}, {{{1}}}", 1, "two").text(), "two before 1, {two}");
    EXPECT_EQ(Message("{} at {:#x} is {:.2f}", "{}", 255, 0.126).text(), "{} at 0xff is 0.13");
    EXPECT_EQ(Message::plural("{} hit in {}", "{} hits in {}", 1, "a").text(), "1 hit in a");
    EXPECT_EQ(Message::plural("{} hit in {}", "{} hits in {}", 1200, "a").text(), "1,200 hits in a");
}

/// As it would come from a damaged bundle.
Message decoded(std::string key, std::vector<Message> arguments) {
    Message message;
    message.key = std::move(key);
    message.arguments = std::move(arguments);
    return message;
}

TEST(Message, ShowsABadPlaceAsItIsWritten) {
    const std::vector<Message> one{Message::verbatim("x")};
    EXPECT_EQ(decoded("{} {}", one).text(), "x {}");
    EXPECT_EQ(decoded("{7} {name} {99999999999999999999999}", one).text(), "{7} {name} {99999999999999999999999}");
    EXPECT_EQ(decoded("} { {0} {", one).text(), "} { x {");
    EXPECT_EQ(decoded("{:999999999}", one).text(), "x");
}

TEST(Message, CutsOffPlacesThatDoubleAtEveryLevel) {
    for (const char* leaf : {"x", ""}) {
        Message message = Message::verbatim(leaf);
        for (int level = 0; level < 90; ++level) {
            message = decoded("{0}{0}", {message});
        }
        EXPECT_LT(message.english().size(), 10'000U);
        EXPECT_THAT(message.text(), testing::EndsWith("…"));
    }
}

RC_GTEST_FIXTURE_PROP(InChinese, AnyKeyGivesTextOfBoundedSize, (std::uint64_t count)) {
    const auto keys = rc::gen::container<std::string>(rc::gen::elementOf(std::string("{{}}01:9x\0\4", 11)));
    Message message = decoded(*keys, {decoded(*keys, {Message::verbatim("x")})});
    message.pluralKey = *keys;
    message.count = count;
    const std::size_t size = message.key.size() + message.pluralKey.size() + message.arguments[0].key.size();
    RC_ASSERT(message.text().size() <= 8 * size + 32);
    RC_ASSERT(message.english().size() <= 8 * size + 32);
}

} // namespace
} // namespace dumpscope::test
