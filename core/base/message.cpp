#include "core/base/message.h"

#include "core/base/text.h"

#include <fmt/args.h>

#include <algorithm>
#include <tuple>

namespace dumpscope {
namespace {

std::string filled(std::string_view form, const Message& message, std::string (Message::*textOf)() const) {
    fmt::dynamic_format_arg_store<fmt::format_context> texts;
    for (const Message& argument : message.arguments) {
        texts.push_back((argument.*textOf)());
    }
    return fmt::vformat(form, texts);
}

} // namespace

Message Message::verbatim(std::string_view text) {
    Message message;
    message.key = text;
    message.isVerbatim = true;
    return message;
}

Message Message::counted(const char* one, const char* many, std::uint64_t count) {
    Message message;
    message.key = one;
    message.pluralKey = many;
    message.count = count;
    message.arguments.push_back(verbatim(countText(count)));
    return message;
}

std::string Message::text() const {
    if (isVerbatim || empty()) {
        return key;
    }
    const std::string_view form =
        pluralKey.empty() ? translated(key.c_str()) : pluralForm(key.c_str(), pluralKey.c_str(), count);
    return filled(form, *this, &Message::text);
}

std::string Message::english() const {
    if (isVerbatim) {
        return key;
    }
    return filled(pluralKey.empty() || count == 1 ? key : pluralKey, *this, &Message::english);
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
