#include "core/formats/json.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>

#include <algorithm>

namespace dumpscope {
namespace {

using rapidjson::SizeType;

// Numbers arrive as text and go through from_chars, which is exact. The full-precision mode of RapidJSON 1.1 is slower,
// and reads outside its tables for extreme exponents.
constexpr unsigned kParseFlags =
    rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag;

constexpr std::size_t kDigitsOfInt64 = 19;

template <class Value>
bool spells(std::string_view text, Value& value) {
    const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), value);
    return read.ec == std::errc() && read.ptr == text.data() + text.size();
}

/// Builds values from the parser's events: the whole document, or with visitors one member after another.
class ValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
public:
    ValueBuilder(rapidjson::Document& document, const JsonVisitors* visitors, std::stop_token stop)
        : m_document(document), m_visitors(visitors), m_stop(std::move(stop)) {}

    bool Null() { return m_document.Null() && endValue(); }
    bool Bool(bool value) { return m_document.Bool(value) && endValue(); }
    bool String(const char* text, SizeType size, bool /*copy*/) {
        return m_document.String(text, size, m_visitors == nullptr) && endValue();
    }
    bool RawNumber(const char* text, SizeType size, bool /*copy*/) { return addNumber({text, size}) && endValue(); }

    bool Key(const char* text, SizeType size, bool /*copy*/) {
        if (m_depth == m_visitedDepth) {
            m_key = {text, size};
            return true;
        }
        return m_document.Key(text, size, m_visitors == nullptr);
    }

    bool StartObject() {
        if (!isVisitedObject()) {
            return descend() && m_document.StartObject();
        }
        if (m_depth == 1) {
            m_visitors->onMember(m_key, JsonValue(rapidjson::kObjectType));
        }
        ++m_depth;
        m_visitedDepth = m_depth;
        return true;
    }

    bool EndObject(SizeType count) {
        const bool wasVisited = m_depth == m_visitedDepth;
        --m_depth;
        if (wasVisited) {
            m_visitedDepth = m_depth;
            return true;
        }
        return m_document.EndObject(count) && endValue();
    }

    bool StartArray() { return descend() && m_document.StartArray(); }
    bool EndArray(SizeType count) {
        --m_depth;
        return m_document.EndArray(count) && endValue();
    }

    /// Why an event was refused.
    const Message& refusal() const { return m_refusal; }

private:
    /// Whether the members of the object that starts here go to a visitor.
    bool isVisitedObject() const {
        if (m_visitors == nullptr) {
            return false;
        }
        return m_depth == 0 || (m_depth == 1 && m_visitors->onInnerMember && m_key == m_visitors->innerKey);
    }

    [[gnu::noinline]] bool refuse(Message reason) {
        m_refusal = std::move(reason);
        return false;
    }

    bool descend() {
        ++m_depth;
        if (m_depth > kMaxJsonDepth) {
            return refuse(Message("values nest more than {} deep", kMaxJsonDepth));
        }
        return true;
    }

    bool addNumber(std::string_view text) {
        if (std::int64_t integer = 0; spells(text, integer)) {
            return m_document.Int64(integer);
        }
        if (std::uint64_t large = 0; text.size() >= kDigitsOfInt64 && spells(text, large)) {
            return m_document.Uint64(large);
        }
        if (double real = 0; spells(text, real)) {
            return m_document.Double(real);
        }
        return refuse(Message("a number is out of range"));
    }

    bool endValue() { return m_depth != m_visitedDepth || handOverValue(); }

    [[gnu::noinline]] bool handOverValue() {
        // Populate moves the finished value from the document's stack to its root.
        auto alreadyBuilt = [](rapidjson::Document&) { return true; };
        m_document.Populate(alreadyBuilt);
        if (m_visitors == nullptr) {
            return true;
        }
        if (m_depth == 0) {
            return refuse(Message("the file does not hold a JSON object"));
        }
        const JsonMemberVisitor& visit = m_depth == 1 ? m_visitors->onMember : m_visitors->onInnerMember;
        visit(m_key, m_document);
        m_document.SetNull();
        m_document.GetAllocator().Clear();
        return !m_stop.stop_requested();
    }

    rapidjson::Document& m_document;
    const JsonVisitors* m_visitors;
    std::stop_token m_stop;
    std::size_t m_depth = 0;
    /// The number of objects around the present place whose members are visited, not stored.
    std::size_t m_visitedDepth = 0;
    std::string_view m_key;
    Message m_refusal;
};

struct Fault {
    std::size_t offset = 0;
    Message cause;
    bool cutOff = false;

    /// Needs the text as it was before parsing, which turns each "\n" in a string into a line end.
    Message message(std::string_view original) const {
        return Message("line {}: {}", 1 + std::ranges::count(original.substr(0, offset), '\n'), cause);
    }
};

std::optional<Fault> parseInPlace(std::string text, ValueBuilder& builder) {
    const auto start = static_cast<std::size_t>(trimmed(text).data() - text.data());
    rapidjson::InsituStringStream stream(text.data() + start);
    const rapidjson::ParseResult outcome = rapidjson::Reader().Parse<kParseFlags>(stream, builder);
    const std::size_t offset = start + stream.Tell();
    // The parser stops at a zero byte. After a crash, the unwritten end of a file can consist of them.
    const bool atEnd = text.find_first_not_of(std::string_view("\0 \r\n", 4), offset) == std::string::npos;
    if (!outcome.IsError() && atEnd) {
        return std::nullopt;
    }
    if (!builder.refusal().empty()) {
        return Fault{offset, builder.refusal()};
    }
    if (atEnd) {
        return Fault{offset, Message("the JSON is cut off"), true};
    }
    if (text[offset] == '\0') {
        return Fault{offset, Message("not valid JSON in UTF-8: there is a zero byte")};
    }
    std::string cause = lowerCase(rapidjson::GetParseError_En(outcome.Code()));
    cause.erase(cause.find_last_not_of('.') + 1);
    return Fault{offset, Message("not valid JSON in UTF-8: {}", cause)};
}

void appendText(std::string& text, const JsonValue& value) {
    const auto out = std::back_inserter(text);
    std::string_view separator;
    if (value.IsArray()) {
        text += '[';
        for (const JsonValue& item : jsonItems(value)) {
            text += std::exchange(separator, ", ");
            appendText(text, item);
        }
        text += ']';
    } else if (value.IsObject()) {
        text += '{';
        for (const JsonValue::Member& member : jsonMembers(value)) {
            fmt::format_to(out, "{}{}: ", std::exchange(separator, ", "), jsonKey(member));
            appendText(text, member.value);
        }
        text += '}';
    } else if (value.IsString()) {
        text += *jsonString(value);
    } else if (value.IsNumber()) {
        std::visit([&](auto number) { fmt::format_to(out, "{}", number); }, *jsonNumber(value));
    } else if (value.IsBool()) {
        text += value.GetBool() ? "true" : "false";
    } else {
        text += "null";
    }
}

} // namespace

Result<rapidjson::Document> parseJson(std::string_view text) {
    return parseJsonInto(nullptr, text);
}

Result<rapidjson::Document> parseJsonInto(rapidjson::MemoryPoolAllocator<>* pool, std::string_view text) {
    rapidjson::Document document(pool);
    ValueBuilder builder(document, nullptr, {});
    if (const std::optional<Fault> fault = parseInPlace(std::string(text), builder)) {
        return fail(fault->message(text));
    }
    return document;
}

Result<std::optional<JsonDamage>> visitJsonText(std::string text, const std::string& path, const JsonVisitors& visitors,
                                                const std::stop_token& stop) {
    // The pool keeps this first block when it is cleared, so an ordinary member allocates nothing.
    Buffer memory;
    const std::span<std::byte> block = memory.take(64 * kKiB);
    rapidjson::MemoryPoolAllocator<> pool(block.data(), block.size());
    rapidjson::Document document(&pool);
    ValueBuilder builder(document, &visitors, stop);
    const std::optional<Fault> fault = parseInPlace(std::move(text), builder);
    if (stop.stop_requested()) {
        return cancelled();
    }
    if (!fault) {
        return std::nullopt;
    }
    ASSIGN_OR_RETURN(const std::string original, readFile(path, kMaxJsonFileSize));
    return JsonDamage{{path, fault->message(original)}, fault->cutOff};
}

std::optional<Number> jsonNumber(const JsonValue& value) {
    if (value.IsDouble()) {
        return value.GetDouble();
    }
    if (value.IsInt64()) {
        return value.GetInt64();
    }
    if (value.IsUint64()) {
        return value.GetUint64();
    }
    if (value.IsBool()) {
        return std::int64_t{value.GetBool() ? 1 : 0};
    }
    return parseNumber<double>(jsonString(value).value_or(""));
}

const JsonValue& jsonMember(const JsonValue& object, std::string_view key) {
    static const JsonValue missing;
    for (const JsonValue::Member& member : jsonMembers(object)) {
        if (jsonKey(member) == key) {
            return member.value;
        }
    }
    return missing;
}

std::optional<std::string_view> stringMember(const JsonValue& object, std::string_view key) {
    return jsonString(jsonMember(object, key));
}

std::optional<std::uint64_t> unsignedMember(const JsonValue& object, std::string_view key) {
    const JsonValue& value = jsonMember(object, key);
    return value.IsUint64() ? std::optional(value.GetUint64()) : std::nullopt;
}

std::string jsonText(const JsonValue& value) {
    std::string text;
    appendText(text, value);
    return text;
}

} // namespace dumpscope
