#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dumpscope {

/// The number that the whole of `text` spells.
template <class T>
std::optional<T> parseNumber(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// True for one or more ASCII digits.
inline bool isDigits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Keeps empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Without the white space, line ends and byte-order mark around it.
std::string_view trimmed(std::string_view text);

/// Letter case is ASCII only, as in all the names and keywords of dumps.
std::string lowerCase(std::string_view text);
inline char lowerLetter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
inline bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return lowerLetter(x) == lowerLetter(y); });
}

/// Orders as people count: "layer2" before "layer10".
bool naturallyBefore(std::string_view a, std::string_view b);

/// The start of a name as numbers. Where those of two names differ, they are in the order of `naturallyBefore`.
std::pair<std::uint64_t, std::uint64_t> naturalPrefixOf(std::string_view name);

/// What follows the last `separator`, or all of `text`.
inline std::string_view afterLast(std::string_view text, char separator) {
    return text.substr(text.rfind(separator) + 1);
}

/// `*` is any text, `/` included, and `?` is any one byte. All else is literal, because scope names contain brackets.
bool matchesGlob(std::string_view pattern, std::string_view text);
bool isGlob(std::string_view pattern);

/// The candidate that takes the fewest edits to reach, for "did you mean". There must be one.
std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates);

/// With bytes that are not UTF-8 replaced by U+FFFD.
std::string validUtf8(std::string_view text);

/// Valid UTF-8 on one line, with control characters spelled out: safe to send to a terminal.
std::string printable(std::string_view text);

/// "1,234,567"
std::string countText(std::uint64_t count);
/// "512 B", "1.5 MiB"
std::string sizeText(std::uint64_t bytes);

} // namespace dumpscope
