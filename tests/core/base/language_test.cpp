#include "core/base/file.h"
#include "core/base/language.h"
#include "tests/support/temp_folder.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <regex>
#include <set>

namespace dumpscope::test {
namespace {

std::multiset<std::string> matchesOf(const std::string& text, const std::regex& pattern) {
    return {std::sregex_token_iterator(text.begin(), text.end(), pattern), {}};
}

TEST(Language, EveryTranslationTakesTheArgumentsOfItsSource) {
    const std::string file =
        must(readFile(DUMPSCOPE_TEST_DATA "/../../resources/translations/dumpscope_zh_CN.ts", kMiB));
    const std::regex qtArgument("%[1-9]");
    const std::regex ourArgument(R"(\{[0-9]?(:[^}]*)?\})");
    const auto between = [&](std::size_t from, std::string_view open) {
        const std::size_t start = file.find(open, from) + open.size();
        return file.substr(start, file.find('<', start) - start);
    };
    std::size_t messages = 0;
    for (std::size_t at = file.find("<message>"); at != std::string::npos;
         at = file.find("<message>", at + 1), ++messages) {
        const std::string source = between(at, "<source>");
        const std::string translation = between(at, "<translation>");
        EXPECT_EQ(matchesOf(source, qtArgument), matchesOf(translation, qtArgument)) << source;
        fmt::dynamic_format_arg_store<fmt::format_context> arguments;
        for (std::size_t left = matchesOf(source, ourArgument).size(); left > 0; --left) {
            arguments.push_back(left);
        }
        EXPECT_NO_THROW((void)fmt::vformat(translation, arguments)) << source;
    }
    EXPECT_GT(messages, 500U);
}

} // namespace
} // namespace dumpscope::test
