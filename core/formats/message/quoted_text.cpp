#include "core/formats/message/quoted_text.h"

#include "core/base/text.h"

#include <utf8cpp/utf8.h>

#include <algorithm>

namespace dumpscope {
namespace {

std::uint32_t readDigits(ByteStream& stream, int base, int maxCount) {
    std::uint32_t value = 0;
    for (; maxCount > 0 && !stream.window().empty(); --maxCount) {
        const char* next = stream.window().data();
        std::uint32_t digit = 0;
        if (std::from_chars(next, next + 1, digit, base).ec != std::errc()) {
            break;
        }
        value = value * base + digit;
        stream.consume(1);
    }
    return value;
}

/// JSON writes a character above U+FFFF as two escapes: `lead` carries the first over to the second.
void appendUnit(std::uint32_t unit, std::uint32_t& lead, std::string& text) {
    const std::uint32_t before = std::exchange(lead, 0);
    if (unit >> 10 == 0xD800 >> 10) {
        lead = unit;
    } else if (unit >> 10 != 0xDC00 >> 10) {
        utf8::append(unit, std::back_inserter(text));
    } else if (before != 0) {
        utf8::append(0x10000 + ((before & 0x3FF) << 10) + (unit & 0x3FF), std::back_inserter(text));
    }
}

void readEscape(ByteStream& stream, std::uint32_t& lead, std::string& text) {
    constexpr std::string_view kLetters = "abfnrtv";
    constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
    if (stream.peek() >= '0' && stream.peek() <= '7') {
        text += static_cast<char>(readDigits(stream, 8, 3));
        return;
    }
    const auto letter = static_cast<char>(stream.take());
    if (letter == 'x') {
        text += static_cast<char>(readDigits(stream, 16, 2));
    } else if (letter == 'u') {
        appendUnit(readDigits(stream, 16, 4), lead, text);
    } else {
        const std::size_t position = kLetters.find(letter);
        text += position == std::string_view::npos ? letter : kControls[position];
    }
}

/// Looks only for quotes, so that a constant of hundreds of megabytes passes at the speed of memory.
void skipRest(ByteStream& stream, char quote) {
    while (!stream.failed()) {
        const std::string_view window = stream.window();
        const std::string_view before = window.substr(0, window.find(quote));
        const bool isEscaped = (before.size() - (before.find_last_not_of('\\') + 1)) % 2 == 1;
        stream.consume(before.size());
        if (isEscaped || window.empty()) {
            stream.take();
        } else if (before.size() < window.size()) {
            stream.consume(1);
            return;
        }
    }
}

} // namespace

void readQuoted(ByteStream& stream, std::string& text, std::size_t limit) {
    const auto quote = static_cast<char>(stream.take());
    std::uint32_t lead = 0;
    while (text.size() < limit && !stream.window().empty()) {
        const std::string_view window = stream.window().substr(0, limit - text.size());
        const auto* special = std::ranges::find_if(window, [quote](char c) { return c == quote || c == '\\'; });
        text.append(window.begin(), special);
        stream.consume(special - window.begin());
        if (special == window.end()) {
            continue;
        }
        if (stream.take() != '\\') {
            return;
        }
        readEscape(stream, lead, text);
    }
    skipRest(stream, quote);
}

std::string decodeBase64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_";
    std::string bytes;
    std::size_t bits = 0;
    int bitCount = 0;
    for (const char c : text.substr(0, text.find_first_not_of(kDigits))) {
        const std::size_t digit = kDigits.find(c);
        bits = bits << 6 | (digit < 64 ? digit : digit - 2);
        bitCount += 6;
        if (bitCount >= 8) {
            bitCount -= 8;
            bytes += static_cast<char>(bits >> bitCount);
        }
    }
    return bytes;
}

} // namespace dumpscope
