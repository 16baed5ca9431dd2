#include "core/base/language.h"

#include "core/base/hash.h"
#include "core/base/system/host.h"
#include "core/base/text.h"

#include <array>
#include <unordered_map>

namespace dumpscope {
namespace {

struct Entry {
    std::string_view english;
    std::string_view meaning;
    const char* translation;
};

constexpr auto kChinese = std::to_array<Entry>({
#include "translations/zh_CN.inc"
});

Language languageInUse = Language::English;

std::uint64_t keyOf(std::string_view english, std::string_view meaning) {
    return Hash().add(english).add(meaning).value();
}

} // namespace

Language languageOf(std::string_view locale) {
    return lowerCase(locale).starts_with("zh") ? Language::Chinese : Language::English;
}

Language systemLanguage() {
    return languageOf(os::userLocale());
}

void setLanguage(Language language) {
    languageInUse = language;
}

Language currentLanguage() {
    return languageInUse;
}

const char* findTranslation(std::string_view english, std::string_view meaning) {
    if (languageInUse == Language::English) {
        return nullptr;
    }
    static const auto kByKey = [] {
        std::unordered_map<std::uint64_t, const char*> all;
        for (const Entry& message : kChinese) {
            all.emplace(keyOf(message.english, message.meaning), message.translation);
        }
        return all;
    }();
    const auto found = kByKey.find(keyOf(english, meaning));
    return found == kByKey.end() ? nullptr : found->second;
}

const char* pluralForm(const char* one, const char* many, std::uint64_t count) {
    return count == 1 ? one : many;
}

} // namespace dumpscope
