#include "core/config/name_regex.h"

#include "core/base/language.h"

#include <regex>

namespace dumpscope::config {

// Backtracking takes exponential time for a pattern like (.*)*x, and cannot be stopped.
#ifdef __GLIBCXX__
constexpr auto kWithoutBacktracking = std::regex_constants::__polynomial;
#else
// The other libraries have no such choice, and throw once a match has taken too many steps.
constexpr std::regex::flag_type kWithoutBacktracking{};
#endif

Result<NameTest> compileNameRegex(std::string_view pattern) {
    // The library's compiler recurses once for each element.
    constexpr std::size_t kLongestPattern = 4000;
    if (pattern.size() > kLongestPattern) {
        return fail(translated("is too long for a regular expression"));
    }
    try {
        const std::regex regex(pattern.begin(), pattern.end(),
                               std::regex::ECMAScript | std::regex::nosubs | kWithoutBacktracking);
        return NameTest([regex](std::string_view name) { return std::regex_match(name.begin(), name.end(), regex); });
    } catch (const std::regex_error& error) {
        return fail(std::string(translated("is no usable regular expression: ")) + error.what());
    }
}

} // namespace dumpscope::config
