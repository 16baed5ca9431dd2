#include "core/formats/cann/log_line.h"

#include "core/base/text.h"

#include <cctype>

namespace dumpscope::cann {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool isWordCharacter(char character) {
    return character == '_' || std::isalnum(static_cast<unsigned char>(character)) != 0;
}

std::string_view withoutFullStop(std::string_view text) {
    return text.substr(0, text.find_last_not_of('.') + 1);
}

} // namespace

std::string_view logField(std::string_view line, std::string_view key, std::string_view ends) {
    for (std::size_t at = line.find(key); at != kNowhere; at = line.find(key, at + 1)) {
        if (at == 0 || !isWordCharacter(line[at - 1])) {
            const std::string_view rest = trimmed(line.substr(at + key.size()));
            return withoutFullStop(trimmed(rest.substr(0, rest.find_first_of(ends))));
        }
    }
    return {};
}

std::optional<std::uint64_t> logNumber(std::string_view text) {
    text = withoutFullStop(trimmed(text));
    if (!text.starts_with("0x")) {
        return parseNumber<std::uint64_t>(text);
    }
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), value, 16);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<std::uint32_t> logId(std::string_view line, std::string_view key) {
    return parseNumber<std::uint32_t>(logField(line, key));
}

std::string_view logProcess(std::string_view line) {
    const std::string_view rest = line.substr(line.find('(') + 1);
    const std::string_view process = rest.substr(0, rest.find(','));
    return isDigits(process) ? process : std::string_view();
}

std::string_view logTime(std::string_view line) {
    constexpr std::string_view kPattern = "*-*-*-*:*:*";
    const std::size_t at = line.find("):");
    if (at == kNowhere) {
        return {};
    }
    const std::string_view rest = line.substr(at + 2);
    const std::string_view time = rest.substr(0, rest.find_first_not_of("0123456789-:."));
    return matchesGlob(kPattern, time) ? time : std::string_view();
}

} // namespace dumpscope::cann
