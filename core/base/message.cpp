#include "core/base/message.h"

#include "core/base/text.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace dumpscope {
namespace {

/// Plain text, or a place such as `{}`, `{1}` or `{:.3g}`.
struct Piece {
    std::string_view text;
    std::optional<std::size_t> argument;
    /// With its colon; may be empty.
    std::string_view specification;
};

/// Takes a sentence apart. Unlike fmt, it accepts any text, and never pads to a width that the text asks for.
class PieceReader {
public:
    explicit PieceReader(std::string_view sentence) : m_rest(sentence) {}

    bool atEnd() const { return m_rest.empty(); }

    Piece next() {
        if (m_rest.starts_with("{{") || m_rest.starts_with("}}")) {
            return {.text = take(2).substr(1)};
        }
        const std::size_t brace = std::min(m_rest.find_first_of("{}", 1), m_rest.size());
        if (!m_rest.starts_with('{') || !m_rest.substr(brace).starts_with('}')) {
            return {.text = take(brace)};
        }
        const std::string_view place = take(brace + 1);
        const std::string_view inside = place.substr(1, place.size() - 2);
        const std::string_view number = inside.substr(0, inside.find(':'));
        return {.text = place,
                .argument = number.empty() ? m_nextArgument++ : parseNumber<std::size_t>(number),
                .specification = inside.substr(number.size())};
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = m_rest.substr(0, size);
        m_rest.remove_prefix(size);
        return taken;
    }

    std::string_view m_rest;
    std::size_t m_nextArgument = 0;
};

std::string_view specificationOf(std::string_view sentence, std::size_t argument) {
    for (PieceReader reader(sentence); !reader.atEnd();) {
        if (const Piece piece = reader.next(); piece.argument == argument) {
            return piece.specification;
        }
    }
    return {};
}

std::string_view englishForm(const Message& message) {
    return message.pluralKey.empty() || message.count == 1 ? message.key : message.pluralKey;
}

std::string_view translatedForm(const Message& message) {
    if (message.pluralKey.empty()) {
        return translated(std::string_view(message.key));
    }
    return pluralForm(message.key.c_str(), message.pluralKey.c_str(), message.count);
}

std::size_t sizeOf(const Message& message) {
    std::size_t size = message.key.size() + message.pluralKey.size();
    for (const Message& argument : message.arguments) {
        size += 1 + sizeOf(argument);
    }
    return size;
}

/// A place may be repeated, so nested messages could double the text at each level. A budget bounds the work.
class Renderer {
public:
    using FormOf = std::string_view (*)(const Message&);

    static std::string render(const Message& message, FormOf formOf) {
        // Room for arguments that are named several times.
        Renderer renderer(formOf, 8 * sizeOf(message));
        if (!renderer.append(message)) {
            renderer.m_text += "…";
        }
        return std::move(renderer.m_text);
    }

private:
    Renderer(FormOf formOf, std::size_t budget) : m_formOf(formOf), m_budget(budget) {}

    /// False once the budget is spent.
    bool append(const Message& message) {
        const std::size_t cost = message.key.size() + message.pluralKey.size();
        if (cost > m_budget) {
            return false;
        }
        m_budget -= cost;
        if (message.isVerbatim) {
            m_text += message.key;
            return true;
        }
        for (PieceReader reader(m_formOf(message)); !reader.atEnd();) {
            const Piece piece = reader.next();
            if (!piece.argument || *piece.argument >= message.arguments.size()) {
                m_text += piece.text;
            } else if (!append(message.arguments[*piece.argument])) {
                return false;
            }
        }
        return true;
    }

    FormOf m_formOf;
    std::size_t m_budget;
    std::string m_text;
};

} // namespace

Message::Message() noexcept = default;
Message::Message(const Message& other) = default;
Message::Message(Message&& other) noexcept = default;
Message& Message::operator=(const Message& other) = default;
Message& Message::operator=(Message&& other) noexcept = default;
Message::~Message() = default;

Message Message::withoutArguments(std::string_view english) {
    Message message;
    message.key = english;
    return message;
}

Message Message::verbatim(std::string_view text) {
    Message message = withoutArguments(text);
    message.isVerbatim = true;
    return message;
}

Message Message::counted(const char* one, const char* many, std::uint64_t count) {
    Message message = withoutArguments(one);
    message.pluralKey = many;
    message.count = count;
    message.arguments.push_back(verbatim(countText(count)));
    return message;
}

void Message::add(const Message& argument) {
    arguments.push_back(argument);
}

void Message::addFormatted(fmt::format_args value) {
    const std::string place = fmt::format("{{{}}}", specificationOf(englishForm(*this), arguments.size()));
    arguments.push_back(verbatim(fmt::vformat(place, value)));
}

std::string Message::text() const {
    return Renderer::render(*this, translatedForm);
}

std::string Message::english() const {
    return Renderer::render(*this, englishForm);
}

std::strong_ordering Message::operator<=>(const Message& other) const {
    if (const auto order = std::tie(key, isVerbatim) <=> std::tie(other.key, other.isVerbatim); std::is_neq(order)) {
        return order;
    }
    return std::lexicographical_compare_three_way(arguments.begin(), arguments.end(), other.arguments.begin(),
                                                  other.arguments.end());
}

bool Message::operator==(const Message& other) const {
    return std::is_eq(*this <=> other);
}

} // namespace dumpscope
