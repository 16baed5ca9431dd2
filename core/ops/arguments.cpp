#include "core/ops/arguments.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace dumpscope {
namespace {

/// Lists that are nested deeper stay text.
constexpr int kMaxDepth = 8;

ArgumentValue parseAtDepth(std::string_view text, int depth) {
    if (text == "null") {
        return {};
    }
    if (text == "true" || text == "false") {
        return {text == "true"};
    }
    if (const auto integer = parseNumber<std::int64_t>(text)) {
        return {*integer};
    }
    if (const auto real = parseNumber<double>(text)) {
        return {*real};
    }
    if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
        return {std::string(text.substr(1, text.size() - 2))};
    }
    if (depth < kMaxDepth && text.starts_with('[') && text.ends_with(']')) {
        ArgumentValue::List items;
        for (const std::string_view item : splitList(text.substr(1, text.size() - 2))) {
            items.push_back(parseAtDepth(item, depth + 1));
        }
        return {std::move(items)};
    }
    return {std::string(text)};
}

/// Whether the path leads through lists alone. Otherwise it has the key of a dictionary.
bool isListPath(std::string_view inner) {
    const std::vector<std::string_view> steps = split(inner, '.');
    return steps.size() <= kMaxDepth && std::ranges::all_of(steps, isDigits);
}

/// The item at `inner`, in lists that grow to reach it. A gap is where a tensor stands, and `maxGap` bounds it.
ArgumentValue& itemAt(ArgumentValue& whole, std::string_view inner, std::size_t maxGap) {
    ArgumentValue* item = &whole;
    for (const std::string_view step : split(inner, '.')) {
        if (!std::holds_alternative<ArgumentValue::List>(item->value)) {
            item->value = ArgumentValue::List();
        }
        auto& list = std::get<ArgumentValue::List>(item->value);
        const std::size_t index = std::min(parseNumber<std::size_t>(step).value_or(0), list.size() + maxGap);
        list.resize(std::max(list.size(), index + 1));
        item = &list[index];
    }
    return *item;
}

} // namespace

std::optional<std::int64_t> ArgumentValue::integer() const {
    const auto* number = std::get_if<std::int64_t>(&value);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::optional<double> ArgumentValue::real() const {
    if (const std::optional<std::int64_t> whole = integer()) {
        return static_cast<double>(*whole);
    }
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

bool ArgumentValue::hasNonFinite() const {
    if (const auto* items = std::get_if<List>(&value)) {
        return std::ranges::any_of(*items, &ArgumentValue::hasNonFinite);
    }
    return !std::isfinite(real().value_or(0));
}

std::string ArgumentValue::text() const {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "true" : "false";
    }
    if (const std::optional<std::int64_t> whole = integer()) {
        return std::to_string(*whole);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        const std::string digits = fmt::to_string(*number);
        const bool looksWhole = digits.find_first_not_of("-0123456789") == std::string::npos;
        return looksWhole ? digits + ".0" : digits;
    }
    if (const auto* words = std::get_if<std::string>(&value)) {
        return parseArgumentValue(*words) == *this ? *words : '"' + *words + '"';
    }
    if (const auto* items = std::get_if<List>(&value)) {
        std::vector<std::string> texts;
        texts.reserve(items->size());
        for (const ArgumentValue& item : *items) {
            const auto* words = std::get_if<std::string>(&item.value);
            texts.push_back(words != nullptr ? '"' + *words + '"' : item.text());
        }
        return fmt::format("[{}]", fmt::join(texts, ", "));
    }
    return "null";
}

bool ArgumentValue::operator==(const ArgumentValue& other) const {
    return value == other.value;
}

ArgumentValue parseArgumentValue(std::string_view text) {
    return parseAtDepth(text, 0);
}

const SignatureEntry* inputEntry(const Signature& signature, const CallPosition& where) {
    return where.position ? signature.inputAt(*where.position) : signature.named(where.keyword);
}

std::vector<Argument> assembleArguments(const Signature& signature, std::span<const RecordedArgument> recorded,
                                        std::span<const CallPosition> tensors) {
    std::vector<Argument> arguments;
    std::vector<bool> isGiven(signature.inputs.size());
    const auto noteGiven = [&](const CallPosition& where) {
        const SignatureEntry* entry = inputEntry(signature, where);
        if (entry != nullptr) {
            isGiven[static_cast<std::size_t>(entry - signature.inputs.data())] = true;
        }
        return entry;
    };
    std::ranges::for_each(tensors, noteGiven);

    std::map<std::pair<std::optional<std::uint32_t>, std::string>, std::size_t> indexOf;
    for (const auto& [where, text] : recorded) {
        const SignatureEntry* entry = noteGiven(where);
        std::string name(entry != nullptr ? entry->name : where.keyword);
        const bool isItem = isListPath(where.inner);
        if (!isItem && !where.inner.empty()) {
            name.append(name.empty() ? "" : ".").append(where.inner);
        }
        const auto [index, isNew] = indexOf.try_emplace({where.position, name}, arguments.size());
        if (isNew) {
            arguments.push_back({.name = std::move(name), .position = where.position});
        }
        ArgumentValue& whole = arguments[index->second].value;
        ArgumentValue& target = isItem ? itemAt(whole, where.inner, tensors.size()) : whole;
        target = parseArgumentValue(text);
    }
    for (std::size_t i = 0; i < signature.inputs.size(); ++i) {
        if (const SignatureEntry& entry = signature.inputs[i]; entry.defaultValue && !isGiven[i]) {
            arguments.push_back(
                {.name = std::string(entry.name), .value = parseArgumentValue(*entry.defaultValue), .isDefault = true});
        }
    }
    return arguments;
}

const Argument* findArgument(std::span<const Argument> arguments, std::string_view name) {
    const auto found = std::ranges::find(arguments, name, &Argument::name);
    return found == arguments.end() ? nullptr : &*found;
}

PortRole resolvedRole(const SignatureEntry& output, std::span<const Argument> arguments) {
    const std::size_t equals = output.condition.find('=');
    if (equals == std::string_view::npos) {
        return output.role;
    }
    const Argument* argument = findArgument(arguments, output.condition.substr(0, equals));
    if (argument == nullptr) {
        return output.role;
    }
    const bool holds = argument->value == parseArgumentValue(output.condition.substr(equals + 1));
    return holds ? PortRole::Unwritten : PortRole::Data;
}

} // namespace dumpscope
