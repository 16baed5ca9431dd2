#pragma once

#include "core/base/language.h"

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dumpscope {

/// A sentence in no language yet: its key in the translation files, and what fills its places. Whatever is stored or
/// compared is a message, and becomes text only where it is shown.
struct Message {
    // Every `Result` can hold a message. Out of line, these are compiled once and not in every function.
    Message() noexcept;
    Message(const Message& other);
    Message(Message&& other) noexcept;
    Message& operator=(const Message& other);
    Message& operator=(Message&& other) noexcept;
    ~Message();

    /// `english` is a whole sentence with places written as for `fmt::format`. An argument may be another message.
    template <std::size_t Size, class... Arguments>
    explicit Message(const char (&english)[Size], const Arguments&... values) // NOLINT(modernize-avoid-c-arrays)
        : Message(fromKey(english, values...)) {}

    /// For a sentence that is marked `translatable` somewhere else.
    template <class... Arguments>
    static Message fromKey(std::string_view english, const Arguments&... values) {
        Message message = withoutArguments(english);
        (message.add(values), ...);
        return message;
    }

    /// Text from a file, the user or the system, which is the same in every language.
    static Message verbatim(std::string_view text);

    /// As `translatedPlural`: the count fills the first place, and chooses the form.
    template <class... Arguments>
    static Message plural(const char* one, const char* many, std::uint64_t count, const Arguments&... values) {
        Message message = counted(one, many, count);
        (message.add(values), ...);
        return message;
    }

    bool empty() const { return key.empty(); }
    /// In the user's language. A message may come from a damaged file, so this takes any key: a place without an
    /// argument is shown as it is written, and text that grows far beyond the size of the message is cut off.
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
    static Message withoutArguments(std::string_view english);
    static Message counted(const char* one, const char* many, std::uint64_t count);

    void add(const Message& argument);
    template <class Value>
    void add(const Value& value) {
        addFormatted(fmt::make_format_args(value));
    }
    void addFormatted(fmt::format_args value);
};

} // namespace dumpscope
