#include "core/config/section.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace dumpscope::config {
namespace {

std::string describe(const JsonValue& value) {
    return value.IsArray()    ? translated("an array")
           : value.IsObject() ? translated("an object")
           : value.IsString() ? translated("the string \"{}\"", jsonText(value))
           : value.IsNumber() ? translated("the number ") + jsonText(value)
                              : jsonText(value);
}

} // namespace

bool isSlipFor(std::string_view typed, std::string_view meant) {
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
        found = jsonKey(member) == key ? &member.value : found;
    }
    return found;
}

std::string Section::pathOf(std::string_view key) const {
    return fmt::format("{}{}{}", m_path, m_path.empty() || key.empty() ? "" : ".", key);
}

void Section::say(Severity severity, std::string_view key, std::string message) const {
    m_remarks->push_back({severity, pathOf(key), std::move(message)});
}

void Section::require(Words keys) const {
    for (const std::string_view key : keys) {
        if (!has(key)) {
            refuse(key, translated("is required"));
        }
    }
}

void Section::expectOnly(Words keys, std::string_view prefix) const {
    std::set<std::string_view> seen;
    for (const JsonValue::Member& member : jsonMembers(*m_object)) {
        const std::string_view key = jsonKey(member);
        if (!seen.insert(key).second) {
            warn(key, translated("is given again, and only the last one counts"));
        } else if (std::ranges::count(keys, key) == 0) {
            const std::string_view nearest = nearestName(lowerCase(key), keys);
            if (isSlipFor(key, nearest)) {
                warn(key, translated("is no key, and is ignored; did you mean {}?", nearest));
            } else if (key.starts_with(prefix)) {
                note(key, translated("is not a key known in this place, and was not checked"));
            }
        }
    }
}

const JsonValue* Section::expect(std::string_view key, bool (JsonValue::*fits)() const, std::string_view kind) const {
    const JsonValue* value = find(key);
    if (value != nullptr && !(value->*fits)()) {
        refuse(key, translated("must be {}, not {}", kind, describe(*value)));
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
                    ? translated("\"{}\" must be spelled \"{}\": letter case and spaces count", value, *meant)
                    : translated("\"{}\" is none of {}", value, fmt::join(allowed, ", ")));
    return false;
}

std::optional<std::string> Section::text(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsString, translated("a string"));
    return value != nullptr ? std::optional(jsonText(*value)) : std::nullopt;
}

std::optional<std::string> Section::word(std::string_view key, Words allowed) const {
    std::optional<std::string> value = text(key);
    return value && allows(key, *value, allowed) ? value : std::nullopt;
}

std::optional<bool> Section::flag(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsBool, translated("true or false"));
    return value != nullptr ? std::optional(value->GetBool()) : std::nullopt;
}

std::optional<std::uint64_t> Section::number(std::string_view key, std::uint64_t most) const {
    const JsonValue* value = expect(key, &JsonValue::IsUint64, translated("a whole number from 0"));
    if (value != nullptr && value->GetUint64() > most) {
        refuse(key, translated("must be from 0 to {}, not {}", most, value->GetUint64()));
        return std::nullopt;
    }
    return value != nullptr ? std::optional(value->GetUint64()) : std::nullopt;
}

std::span<const JsonValue> Section::items(std::string_view key) const {
    const JsonValue* value = expect(key, &JsonValue::IsArray, translated("an array"));
    return value != nullptr ? jsonItems(*value) : std::span<const JsonValue>();
}

std::vector<std::string> Section::texts(std::string_view key) const {
    std::vector<std::string> all;
    for (const JsonValue& item : items(key)) {
        if (item.IsString()) {
            all.push_back(jsonText(item));
        } else {
            refuse(key, translated("must hold only strings, not ") + describe(item));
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
    const JsonValue* value = expect(key, &JsonValue::IsObject, translated("an object"));
    return {value != nullptr ? *value : kAbsent, pathOf(key), *m_remarks};
}

std::vector<Section> Section::sections(std::string_view key) const {
    std::vector<Section> all;
    const std::span<const JsonValue> list = items(key);
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].IsObject()) {
            all.emplace_back(list[i], fmt::format("{}[{}]", pathOf(key), i), *m_remarks);
        } else {
            refuse(key, translated("must hold only objects, not ") + describe(list[i]));
        }
    }
    return all;
}

} // namespace dumpscope::config
