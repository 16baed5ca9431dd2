#pragma once

#include "core/base/language.h"

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

namespace dumpscope {

/// A sentence in no language yet: its key in the translation files, and what fills its places. Whatever is stored or
/// compared is a message, and becomes text only where it is shown.
struct Message {
    Message() = default;

    /// `english` is a whole sentence with places written `{}` or `{0}`. An argument may be another message.
    template <std::size_t Size, class... Arguments>
    explicit Message(const char (&english)[Size], const Arguments&... values) // NOLINT(modernize-avoid-c-arrays)
        : key(english), arguments{asArgument(values)...} {}

    /// TRANSITIONAL: use `verbatim`.
    template <std::same_as<std::string> Text>
    Message(Text text) : key(std::move(text)), isVerbatim(true) {}

    /// Text from a file, the user or the system, which is the same in every language.
    static Message verbatim(std::string_view text);

    /// As `translatedPlural`: the count fills the first place, and chooses the form.
    template <class... Arguments>
    static Message plural(const char* one, const char* many, std::uint64_t count, const Arguments&... values) {
        Message message = counted(one, many, count);
        (message.arguments.push_back(asArgument(values)), ...);
        return message;
    }

    bool empty() const { return key.empty(); }
    /// In the user's language.
    std::string text() const;
    std::string english() const;

    std::strong_ordering operator<=>(const Message& other) const;
    bool operator==(const Message& other) const;

    std::string key;
    /// Empty unless a count chooses the form.
    std::string pluralKey;
    std::uint64_t count = 0;
    std::vector<Message> arguments;
    bool isVerbatim = false;

private:
    static Message counted(const char* one, const char* many, std::uint64_t count);
    static Message asArgument(const Message& message) { return message; }
    template <class Value>
    static Message asArgument(const Value& value) {
        return verbatim(fmt::format("{}", value));
    }
};

} // namespace dumpscope
