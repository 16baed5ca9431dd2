#pragma once

#include "core/base/text.h"

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

// Text for people. Its translations are in resources/translations, for core and the window alike.
namespace dumpscope {

enum class Language : std::uint8_t { English, Chinese };

/// Chinese for "zh", "zh_CN.UTF-8" and the like.
Language languageOf(std::string_view locale);
/// From LANGUAGE, LC_ALL, LC_MESSAGES and LANG, as gettext reads them.
Language systemLanguage();

/// Call it at the start: some texts are kept from their first use.
void setLanguage(Language language);
Language currentLanguage();

/// Null if there is none, or the language is English. `meaning` tells equal texts apart.
const char* findTranslation(std::string_view english, std::string_view meaning = {});

const char* translated(const char* english);
std::string_view translated(std::string_view english);

/// Marks the text of a constant, which is `translated` where it is used.
constexpr const char* translatable(const char* english) {
    return english;
}

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments);

/// As `fmt::format`. A translation may take the arguments in another order.
template <class First, class... Rest>
std::string translated(fmt::format_string<First, Rest...> english, First&& first, Rest&&... rest) {
    return formatTranslated(english, fmt::make_format_args(first, rest...));
}

/// The form for `count` in the user's language.
const char* pluralForm(const char* one, const char* many, std::uint64_t count);

/// A sentence about a count, which fills its first place: `translatedPlural("{} tensor in {}", "{} tensors in {}", n,
/// run)`.
template <class... Rest>
std::string translatedPlural(const char* one, const char* many, std::uint64_t count, const Rest&... rest) {
    const std::string number = countText(count);
    return fmt::vformat(pluralForm(one, many, count), fmt::make_format_args(number, rest...));
}

} // namespace dumpscope
