#include "core/base/language.h"

#include "core/base/system/host.h"
#include "core/base/text.h"

#include <boost/locale/encoding.hpp>
#include <boost/locale/gnu_gettext.hpp>
#include <boost/version.hpp>

// The message catalogs of Boost.Locale call these two only for a catalog that is not in UTF-8, and ours is. With them
// defined here, the linker leaves out Boost's own, which need ICU and its 30 MB of tables.
#if BOOST_VERSION < 107500
namespace boost::locale::conv {

std::string between(const char* /*begin*/, const char* /*end*/, const std::string& /*to_encoding*/,
                    const std::string& from_encoding, method_type /*how*/) {
    throw invalid_charset_error(from_encoding);
}

template <>
std::wstring to_utf(const char* /*begin*/, const char* /*end*/, const std::string& charset, method_type /*how*/) {
    throw invalid_charset_error(charset);
}

} // namespace boost::locale::conv
#endif

namespace dumpscope {

/// What msgfmt makes of zh_CN.po. cmake/Embed.cmake defines it.
std::string_view chineseMoFile();

namespace {

using Translations = boost::locale::message_format<char>;

Language languageInUse = Language::English;

/// Read from memory, so that neither the program's folder nor the system's locales matter.
const Translations& chinese() {
    static const Translations* const kTranslations = [] {
        boost::locale::gnu_gettext::messages_info info;
        info.language = "zh";
        info.encoding = "UTF-8";
        info.domains.emplace_back("dumpscope");
        info.paths.emplace_back();
        info.callback = [](const std::string& /*path*/, const std::string& /*encoding*/) {
            const std::string_view file = chineseMoFile();
            return std::vector<char>(file.begin(), file.end());
        };
        return boost::locale::gnu_gettext::create_messages_facet<char>(info);
    }();
    return *kTranslations;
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
    // The empty key holds the catalog's header.
    if (languageInUse == Language::English || english.empty() || english.front() == '\0') {
        return nullptr;
    }
    return chinese().get(0, meaning.empty() ? nullptr : std::string(meaning).c_str(), std::string(english).c_str());
}

const char* translated(const char* english) {
    const char* translation = findTranslation(english);
    return translation != nullptr ? translation : english;
}

std::string_view translated(std::string_view english) {
    const char* translation = findTranslation(english);
    return translation != nullptr ? translation : english;
}

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments) {
    return fmt::vformat(translated(std::string_view(english.data(), english.size())), arguments);
}

const char* pluralForm(const char* one, const char* many, std::uint64_t count) {
    if (languageInUse != Language::English && *one != '\0') {
        // Boost takes an int. The rules of all languages look only at the last digits of a large number.
        constexpr std::uint64_t kMillion = 1'000'000;
        const auto smallCount = static_cast<int>(count < kMillion ? count : kMillion + count % kMillion);
        if (const char* translation = chinese().get(0, nullptr, one, smallCount)) {
            return translation;
        }
    }
    return count == 1 ? one : many;
}

} // namespace dumpscope
