#include "core/config/section.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace dumpscope::config {
namespace {

/// The rule, and the value that breaks it.
Message broken(const Message& rule, const JsonValue& value) {
    std::string shown = jsonText(value);
    if (value.IsArray()) {
        shown = "[...]";
    } else if (value.IsObject()) {
        shown = "{...}";
    } else if (value.IsString()) {
        shown = fmt::format("\"{}\"", shown);
    }
    return Message("{}; found {}", rule, shown);
}

} // namespace

bool isTypoFor(std::string_view typed, std::string_view meant) {
    constexpr std::size_t kMostDifferent = 2;
    const std::string a = lowerCase(typed);
    const std::string b = lowerCase(meant);
    const auto front = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const auto back = static_cast<std::size_t>(
        std::mismatch(a.rbegin(), a.rend() - front, b.rbegin(), b.rend() - front).first - a.rbegin());
    return std::max(a.size(), b.size()) - front - back <= std::min(kMostDifferent, b.size() / 3);
}

std::optional<std::string_view> regexIn(std::string_view text) {
    constexpr std::string_view kStart = "name-regex(";
    return text.starts_with(kStart) && text.ends_with(')')
               ? std::optional(text.substr(kStart.size(), text.size() - kStart.size() - 1))
               : std::nullopt;
}

const JsonValue* Section::find(std::string_view key) const {
    const JsonValue* found = nullptr;
    for (const JsonValue::Member& member : jsonMembers(*m_object)) {
        if (jsonKey(member) == key) {
            found = &member.value;
        }
    }
    return found;
}

std::string Section::pathOf(std::string_view key) const {
    return fmt::format("{}{}{}", m_path, m_path.empty() || key.empty() ? "" : ".", key);
}

void Section::say(Severity severity, std::string_view key, Message message) const {
    m_remarks->push_back({severity, pathOf(key), std::move(message)});
}

void Section::require(Words keys) const {
    for (const std::string_view key : keys) {
        if (!has(key)) {
            refuse(key, Message("this key is required"));
        }
    }
}

void Section::expectOnly(Words keys, std::string_view prefix) const {
    std::set<std::string_view> seen;
    for (const JsonValue::Member& member : jsonMembers(*m_object)) {
        const std::string_view key = jsonKey(member);
        if (!seen.insert(key).second) {
            warn(key, Message("this key is given again, and only the last one counts"));
        } else if (std::ranges::count(keys, key) == 0) {
            const std::string_view nearest = nearestName(lowerCase(key), keys);
            if (isTypoFor(key, nearest)) {
                warn(key, Message("this key is unknown, and is ignored; did you mean {}?", nearest));
            } else if (key.starts_with(prefix)) {
                note(key, Message("this key is not known in this place, and was not checked"));
            }
        }
    }
}

const JsonValue* Section::expect(std::string_view key, bool (JsonValue::*fits)() const, const Message& rule) const {
    const JsonValue* value = find(key);
    if (value != nullptr && !(value->*fits)()) {
        refuse(key, broken(rule, *value));
        return nullptr;
    }
    return value;
}

bool Section::allows(std::string_view key, std::string_view value, Words allowed) const {
    if (std::ranges::count(allowed, value) > 0) {
        return true;
    }
    const auto* meant =
        std::ranges::find_if(allowed, [&](std::string_view word) { return equalsIgnoringCase(word, trimmed(value)); });
    refuse(key, meant != allowed.end()
                    ? Message("\"{}\" must be spelled \"{}\": letter case and spaces count", value, *meant)
                    : Message("\"{}\" is none of {}", value, fmt::to_string(fmt::join(allowed, ", "))));
    return false;
}

std::optional<std::string> Section::text(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsString, Message("the value must be a string"));
    return value != nullptr ? std::optional(jsonText(*value)) : std::nullopt;
}

std::optional<std::string> Section::word(std::string_view key, Words allowed) const {
    std::optional<std::string> value = text(key);
    return value && allows(key, *value, allowed) ? value : std::nullopt;
}

std::optional<bool> Section::flag(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsBool, Message("the value must be true or false"));
    return value != nullptr ? std::optional(value->GetBool()) : std::nullopt;
}

std::optional<std::uint64_t> Section::number(std::string_view key, std::uint64_t most) const {
    const JsonValue* value = expect(key, &JsonValue::IsUint64, Message("the value must be a whole number from 0"));
    if (value != nullptr && value->GetUint64() > most) {
        refuse(key, Message("the value must be from 0 to {}, not {}", most, value->GetUint64()));
        return std::nullopt;
    }
    return value != nullptr ? std::optional(value->GetUint64()) : std::nullopt;
}

std::span<const JsonValue> Section::items(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsArray, Message("the value must be an array"));
    return value != nullptr ? jsonItems(*value) : std::span<const JsonValue>();
}

std::vector<std::string> Section::texts(std::string_view key) const {
    std::vector<std::string> all;
    for (const JsonValue& item : items(key)) {
        if (item.IsString()) {
            all.push_back(jsonText(item));
        } else {
            refuse(key, broken(Message("the array must hold only strings"), item));
        }
    }
    return all;
}

std::vector<std::string> Section::words(std::string_view key, Words allowed) const {
    std::vector<std::string> all = texts(key);
    std::erase_if(all, [&](const std::string& value) { return !allows(key, value, allowed); });
    return all;
}

std::vector<NameRule> Section::names(std::string_view key, NameRule::Match match) const {
    std::vector<NameRule> rules;
    for (std::string& name : texts(key)) {
        rules.push_back({std::move(name), pathOf(key), match});
    }
    return rules;
}

Section Section::section(std::string_view key) const {
    static const JsonValue kAbsent;
    const JsonValue* value = expect(key, &JsonValue::IsObject, Message("the value must be an object"));
    return {value != nullptr ? *value : kAbsent, pathOf(key), *m_remarks};
}

std::vector<Section> Section::sections(std::string_view key) const {
    std::vector<Section> all;
    const std::span<const JsonValue> list = items(key);
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].IsObject()) {
            all.emplace_back(list[i], fmt::format("{}[{}]", pathOf(key), i), *m_remarks);
        } else {
            refuse(key, broken(Message("the array must hold only objects"), list[i]));
        }
    }
    return all;
}

} // namespace dumpscope::config
