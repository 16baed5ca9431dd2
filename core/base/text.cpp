#include "core/base/text.h"

#include "core/base/bytes.h"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace dumpscope {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (lowerLetter(letter) == lowerLetter(b[j]) ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

bool controlsTerminal(char32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reversesText = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return control || reversesText;
}

/// A word at a time, as a million names are sorted with it.
std::size_t commonPrefixSize(std::string_view a, std::string_view b) {
    const std::size_t size = std::min(a.size(), b.size());
    std::size_t at = 0;
    for (; at + sizeof(std::uint64_t) <= size; at += sizeof(std::uint64_t)) {
        if (const auto bits = load<std::uint64_t>(asBytes(a), at) ^ load<std::uint64_t>(asBytes(b), at); bits != 0) {
            return at + static_cast<std::size_t>(std::countr_zero(bits)) / 8;
        }
    }
    while (at < size && a[at] == b[at]) {
        ++at;
    }
    return at;
}

} // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    fields.reserve(12);
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        fields.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    fields.push_back(text);
    return fields;
}

std::string_view trimmed(std::string_view text) {
    // Not find_first_not_of, which calls memchr for each character.
    const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(kByteOrderMark)) {
        text.remove_prefix(kByteOrderMark.size());
    }
    text.remove_prefix(std::ranges::find_if_not(text, isSpace) - text.begin());
    text.remove_suffix(std::find_if_not(text.rbegin(), text.rend(), isSpace) - text.rbegin());
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lowerLetter);
    return result;
}

bool naturallyBefore(std::string_view a, std::string_view b) {
    const std::size_t at = commonPrefixSize(a, b);
    const auto hasDigitAt = [](std::string_view text, std::size_t i) { return i < text.size() && isDigit(text[i]); };
    const bool differInNumber = (at > 0 && isDigit(a[at - 1])) || (hasDigitAt(a, at) && hasDigitAt(b, at));
    if (differInNumber) {
        std::size_t end = at;
        while (hasDigitAt(a, end) && hasDigitAt(b, end)) {
            ++end;
        }
        if (hasDigitAt(a, end) != hasDigitAt(b, end)) {
            return hasDigitAt(b, end);
        }
    }
    if (at == a.size() || at == b.size()) {
        return at < b.size();
    }
    return std::char_traits<char>::lt(a[at], b[at]);
}

std::pair<std::uint64_t, std::uint64_t> naturalPrefixOf(std::string_view name) {
    constexpr std::size_t kSize = 16;
    // A number is spelled as a zero, its length, and its digits. The longest length stands for all that are longer.
    constexpr std::size_t kLongestNumber = 255;
    std::array<unsigned char, kSize + 2> bytes{};
    for (std::size_t at = 0, size = 0; at < name.size() && size < kSize; ++at) {
        if (isDigit(name[at]) && (at == 0 || !isDigit(name[at - 1]))) {
            const std::string_view rest = name.substr(at, kLongestNumber);
            const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, isDigit) - rest.begin());
            bytes[size++] = '0';
            bytes[size++] = static_cast<unsigned char>(length);
            if (length == kLongestNumber) {
                break;
            }
        }
        bytes[size++] = static_cast<unsigned char>(name[at]);
    }
    const auto wordAt = [&](std::size_t at) {
        return __builtin_bswap64(load<std::uint64_t>(std::as_bytes(std::span(bytes)), at));
    };
    return {wordAt(0), wordAt(kSize / 2)};
}

bool matchesGlob(std::string_view pattern, std::string_view text) {
    std::size_t p = 0;
    std::size_t afterStar = 0;
    std::size_t starEnd = 0;
    for (std::size_t t = 0; t < text.size();) {
        if (p < pattern.size() && pattern[p] == '*') {
            ++p;
            afterStar = p;
            starEnd = t;
        } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
            ++p;
            ++t;
        } else if (afterStar > 0) {
            p = afterStar;
            ++starEnd;
            t = starEnd;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool isGlob(std::string_view pattern) {
    return pattern.find_first_of("*?") != std::string_view::npos;
}

std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates) {
    const std::string_view start = name.substr(0, 200);
    return *std::ranges::min_element(candidates, {}, [start](std::string_view c) { return editDistance(start, c); });
}

std::string validUtf8(std::string_view text) {
    return utf8::replace_invalid(text);
}

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
        return std::string(text);
    }
    std::string result;
    for (const char32_t code : utf8::utf8to32(validUtf8(text))) {
        if (controlsTerminal(code)) {
            result += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
        } else {
            utf8::append(code, result);
        }
    }
    return result;
}

std::string countText(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, 1, ',');
    }
    return text;
}

std::string sizeText(std::uint64_t bytes) {
    constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto size = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; size >= 1024; ++unit) {
        size /= 1024;
    }
    return fmt::format("{:.{}g} {}", size, size < 999 ? 3 : 4, kUnits.at(unit));
}

} // namespace dumpscope
