#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/message/message_reader.h"
#include "core/formats/message/quoted_text.h"

#include <algorithm>
#include <array>
#include <vector>

namespace dumpscope {
namespace {

/// Far longer than any field name, number or name of an enumeration.
constexpr std::size_t kMaxWordSize = 1024;

enum class Letter : std::uint8_t { Other, Word, Gap, Quote, Open, Close, Comment };

constexpr auto kLetters = [] {
    std::array<Letter, 256> letters{};
    const auto set = [&](std::string_view members, Letter letter) {
        for (const char member : members) {
            letters[member] = letter;
        }
    };
    set("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+-", Letter::Word);
    set(" \t\r\n,;:", Letter::Gap);
    set("\"'", Letter::Quote);
    set("{[<", Letter::Open);
    set("}]>", Letter::Close);
    set("#", Letter::Comment);
    return letters;
}();

Letter letterOf(int byte) {
    return kLetters[static_cast<unsigned char>(byte)];
}

/// Text form and JSON have one grammar once separators count as white space and names may be quoted.
class TextReader final : public MessageReader {
public:
    explicit TextReader(ByteStream& stream) : MessageReader(stream) {
        m_stream.skipByteOrderMark();
        m_isJson = upcoming() == '{';
    }

    void enter() override {
        if (m_depth == 0 && !m_isJson) {
            m_hasValue = false;
        } else if (m_hasValue && (upcoming() == '{' || upcoming() == '<')) {
            m_stream.consume(1);
            m_hasValue = false;
        } else {
            skipUnreadValue();
            m_isEmpty = true;
            return;
        }
        checkDepth(++m_depth);
    }

    bool next() override {
        if (std::exchange(m_isEmpty, false)) {
            return false;
        }
        skipUnreadValue();
        while (!m_stream.failed()) {
            const int byte = upcoming();
            if (isInList()) {
                if (byte != ']') {
                    m_name = m_lists.back().name;
                    m_hasValue = true;
                    return true;
                }
                m_stream.consume(1);
                m_lists.pop_back();
            } else if (byte == ByteStream::kEnd && m_depth == 1 && !m_isJson) {
                break;
            } else if ((byte == '}' || byte == '>') && (m_depth > 1 || m_isJson)) {
                m_stream.consume(1);
                break;
            } else if (startField()) {
                return true;
            }
        }
        --m_depth;
        return false;
    }

    std::string text() override { return scalar(); }
    std::string bytes() override { return m_isJson ? decodeBase64(scalar()) : scalar(); }

    std::int64_t integer() override {
        const std::string& word = scalar();
        if (const auto number = parseNumber<std::int64_t>(word)) {
            return *number;
        }
        return static_cast<std::int64_t>(parseNumber<std::uint64_t>(word).value_or(equalsIgnoringCase(word, "true")));
    }

    double real() override { return parseNumber<double>(scalar()).value_or(0); }

private:
    struct List {
        std::size_t depth;
        std::string name;
    };

    bool isInList() const { return !m_lists.empty() && m_lists.back().depth == m_depth; }

    /// The first byte of the next token, which is not passed.
    int upcoming() {
        for (std::string_view window = m_stream.window(); !window.empty(); window = m_stream.window()) {
            const std::size_t gap = runOf(window, Letter::Gap);
            m_stream.consume(gap);
            if (gap == window.size()) {
                continue;
            }
            if (letterOf(window[gap]) != Letter::Comment) {
                return static_cast<unsigned char>(window[gap]);
            }
            while (m_stream.peek() != '\n' && m_stream.peek() != ByteStream::kEnd) {
                m_stream.consume(1);
            }
        }
        return ByteStream::kEnd;
    }

    static std::size_t runOf(std::string_view text, Letter letter) {
        return std::ranges::find_if(text, [letter](char c) { return letterOf(c) != letter; }) - text.begin();
    }

    /// Reads a word or a quoted string, which has to come next.
    void readToken(std::string& token, std::size_t limit) {
        token.clear();
        const int first = upcoming();
        if (letterOf(first) == Letter::Quote) {
            readQuoted(m_stream, token, limit);
            return;
        }
        if (first == ByteStream::kEnd) {
            m_stream.failAsCutOff();
        } else if (letterOf(first) != Letter::Word) {
            m_stream.fail(Message("a name or value is missing"));
        }
        while (letterOf(m_stream.peek()) == Letter::Word) {
            const std::string_view window = m_stream.window();
            const std::size_t size = runOf(window, Letter::Word);
            token += window.substr(0, size);
            m_stream.consume(size);
            if (token.size() > kMaxWordSize) {
                m_stream.fail(Message("a word is too long"));
            }
        }
    }

    /// Reads the name of a field. False if a list follows, whose items are then the values.
    bool startField() {
        readName();
        if (upcoming() == '[') {
            m_stream.consume(1);
            m_lists.push_back({m_depth, m_name});
            return false;
        }
        m_hasValue = !m_stream.failed();
        return m_hasValue;
    }

    void readName() {
        readToken(m_name, kMaxWordSize);
        for (std::size_t at = 0; m_isJson && at < m_name.size(); ++at) {
            if (m_name[at] >= 'A' && m_name[at] <= 'Z') {
                m_name.replace(at, 1, {'_', static_cast<char>(m_name[at] - 'A' + 'a')});
            }
        }
    }

    const std::string& scalar() {
        m_token.clear();
        if (const Letter first = letterOf(upcoming()); m_hasValue && first != Letter::Open) {
            m_hasValue = false;
            readToken(m_token, kMaxTextSize);
            if (first == Letter::Word && m_token == std::string_view("null")) {
                m_token.clear();
            }
        }
        return m_token;
    }

    void skipUnreadValue() {
        if (!std::exchange(m_hasValue, false)) {
            return;
        }
        std::uint64_t depth = 0;
        do {
            const Letter letter = letterOf(upcoming());
            if (letter == Letter::Open) {
                m_stream.consume(1);
                ++depth;
            } else if (letter == Letter::Close && depth > 0) {
                m_stream.consume(1);
                --depth;
            } else {
                readToken(m_token, 0);
            }
        } while (depth > 0 && !m_stream.failed());
    }

    bool m_isJson = false;
    /// The present value has been neither read nor entered.
    bool m_hasValue = true;
    /// What was entered is no message: a JSON null, say.
    bool m_isEmpty = false;
    std::size_t m_depth = 0;
    /// The bracketed lists around the present place.
    std::vector<List> m_lists;
    std::string m_token;
};

} // namespace

std::unique_ptr<MessageReader> makeTextReader(ByteStream& stream) {
    return std::make_unique<TextReader>(stream);
}

} // namespace dumpscope
