#include "core/watch/watch_file.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>

namespace dumpscope {
namespace {

constexpr std::uint64_t kMaxFileSize = 4 * kMiB;
constexpr std::size_t kMaxWatchpoints = 1000;
/// The TOML library recurses once for each dot of a key.
constexpr std::ptrdiff_t kMaxDotsInKey = 64;

using Names = std::vector<std::string_view>;

constexpr auto kSelectorLists = std::to_array<std::pair<std::string_view, std::vector<std::string> Selector::*>>(
    {{"nodes", &Selector::nodes}, {"types", &Selector::types}, {"categories", &Selector::categories}});
constexpr auto kSelectorNumbers = std::to_array<std::pair<std::string_view, NumberSet Selector::*>>(
    {{"ranks", &Selector::ranks}, {"graphs", &Selector::graphs}, {"steps", &Selector::steps}});
constexpr auto kCategoryLists = std::to_array<std::pair<std::string_view, std::vector<std::string> Category::*>>(
    {{"types", &Category::types},
     {"names", &Category::names},
     {"arguments", &Category::arguments},
     {"exclude", &Category::exclude}});

tl::unexpected<Error> failAt(const toml::node& node, const Message& message) {
    return fail(Message("line {}: {}", node.source().begin.line, message));
}

Message withSuggestion(const Message& complaint, std::string_view name, const Names& valid) {
    return Message("{}; did you mean \"{}\"?", complaint, nearestName(name, valid));
}

/// The entries of a table under lower-case keys, all of which are among the valid ones.
class Entries {
public:
    /// `complain` says that a key is not valid.
    static Result<Entries> of(const toml::node& node, const Names& valid,
                              const std::function<Message(std::string_view)>& complain) {
        if (!node.is_table()) {
            return failAt(node, Message("expected a table"));
        }
        Entries entries;
        for (const auto& [key, value] : *node.as_table()) {
            const std::string name = lowerCase(key.str());
            if (std::ranges::count(valid, name) == 0) {
                return failAt(value, withSuggestion(complain(key.str()), key.str(), valid));
            }
            if (!entries.m_nodes.emplace(name, &value).second) {
                return failAt(value, Message("{} is given twice", name));
            }
        }
        return entries;
    }

    const toml::node* operator[](std::string_view key) const {
        const auto found = m_nodes.find(key);
        return found == m_nodes.end() ? nullptr : found->second;
    }

private:
    std::map<std::string, const toml::node*, std::less<>> m_nodes;
};

/// A single value counts as a list of one.
std::vector<const toml::node*> itemsOf(const toml::node* node) {
    std::vector<const toml::node*> items;
    if (node != nullptr && node->is_array()) {
        for (const toml::node& item : *node->as_array()) {
            items.push_back(&item);
        }
    } else if (node != nullptr) {
        items.push_back(node);
    }
    return items;
}

Result<std::string> readText(const toml::node& node) {
    if (node.is_integer()) {
        return std::to_string(node.as_integer()->get());
    }
    return node.is_string() ? Result<std::string>(std::string(trimmed(node.as_string()->get())))
                            : failAt(node, Message("expected text in quotes"));
}

Result<std::vector<std::string>> readTexts(const toml::node* node) {
    std::vector<std::string> texts;
    for (const toml::node* item : itemsOf(node)) {
        ASSIGN_OR_RETURN(texts.emplace_back(), readText(*item));
    }
    return texts;
}

Result<Number> readNumber(const toml::node& node) {
    if (node.is_integer() || node.is_boolean()) {
        return node.is_integer() ? node.as_integer()->get() : std::int64_t{node.as_boolean()->get()};
    }
    if (node.is_floating_point()) {
        return node.as_floating_point()->get();
    }
    const std::optional<Number> number = parseThreshold(node.value_or(std::string_view()));
    return number ? Result<Number>(*number) : failAt(node, Message("expected a number, such as 0.5 or 1e-9"));
}

Result<Selector> readSelector(const Entries& entries) {
    Selector selector;
    for (const auto& [key, list] : kSelectorLists) {
        ASSIGN_OR_RETURN(selector.*list, readTexts(entries[key]));
    }
    std::ranges::transform(selector.categories, selector.categories.begin(), lowerCase);
    for (const auto& [key, numbers] : kSelectorNumbers) {
        ASSIGN_OR_RETURN(const std::vector<std::string> items, readTexts(entries[key]));
        const Result<NumberSet> set = NumberSet::parse(fmt::to_string(fmt::join(items, "|")));
        if (!set) {
            return failAt(*entries[key], set.error().message);
        }
        selector.*numbers = *set;
    }
    if (const toml::node* io = entries["io"]) {
        const std::string word = lowerCase(readText(*io).value_or(""));
        if (word != "input" && word != "output" && word != "all") {
            return failAt(*io,
                          withSuggestion(Message("\"{}\" is not a direction", word), word, {"input", "output", "all"}));
        }
        if (word != "all") {
            selector.io = word == "input" ? Direction::Input : Direction::Output;
        }
    }
    return selector;
}

Result<const Condition*> readCondition(const toml::node& watchpoint) {
    if (!watchpoint.is_table()) {
        return failAt(watchpoint, Message("each watchpoint begins with the line [[watchpoint]]"));
    }
    Names names;
    for (const Condition& condition : allConditions()) {
        names.push_back(condition.name);
    }
    for (const auto& [key, value] : *watchpoint.as_table()) {
        if (equalsIgnoringCase(key.str(), "condition")) {
            ASSIGN_OR_RETURN(const std::string name, readText(value));
            const Condition* condition = findCondition(lowerCase(name));
            return condition != nullptr
                       ? Result<const Condition*>(condition)
                       : failAt(value, withSuggestion(Message("\"{}\" is not a condition", name), name, names));
        }
        if (nearestName(key.str(), Names{"name", "nodes", "threshold", "categories", "abs_mean_gt", "io",
                                         "condition"}) == "condition") {
            return failAt(value, withSuggestion(Message("\"{}\" is not a key of a watchpoint", key.str()), key.str(),
                                                {"condition"}));
        }
    }
    return failAt(watchpoint,
                  Message("this watchpoint has no condition; add one such as condition = \"general_overflow\""));
}

Result<Watchpoint> readWatchpoint(const toml::node& node, const WatchSet& earlier) {
    Watchpoint watchpoint;
    ASSIGN_OR_RETURN(watchpoint.condition, readCondition(node));
    Names keys{"name", "condition", "enabled", "io", "nodes", "types", "categories", "ranks", "graphs", "steps"};
    for (const Parameter& parameter : watchpoint.condition->parameters) {
        keys.push_back(parameter.name);
    }
    const Names own(keys.end() - std::ssize(watchpoint.condition->parameters), keys.end());
    const auto complain = [&](std::string_view key) {
        const std::string_view condition = watchpoint.condition->name;
        if (own.empty()) {
            return Message("\"{}\" is not a key of a {} watchpoint (which has no parameters)", key, condition);
        }
        return Message("\"{}\" is not a key of a {} watchpoint (which takes {})", key, condition,
                       fmt::to_string(fmt::join(own, ", ")));
    };
    ASSIGN_OR_RETURN(const Entries entries, Entries::of(node, keys, complain));
    watchpoint.name = earlier.freeName(watchpoint.condition->name);
    if (const toml::node* name = entries["name"]) {
        ASSIGN_OR_RETURN(watchpoint.name, readText(*name));
        if (earlier.freeName(watchpoint.name) != watchpoint.name) {
            return failAt(*name, Message("there is a watchpoint named \"{}\" already", watchpoint.name));
        }
    }
    if (const toml::node* enabled = entries["enabled"]) {
        if (!enabled->is_boolean()) {
            return failAt(*enabled, Message("enabled must be true or false"));
        }
        watchpoint.enabled = enabled->value_or(true);
    }
    for (const std::string_view parameter : own) {
        if (const toml::node* value = entries[parameter]) {
            ASSIGN_OR_RETURN(watchpoint.parameters[std::string(parameter)], readNumber(*value));
        }
    }
    ASSIGN_OR_RETURN(watchpoint.selector, readSelector(entries));
    if (const std::optional<Mistake> mistake = findMistake(watchpoint, earlier.categories)) {
        return failAt(entries[mistake->key] != nullptr ? *entries[mistake->key] : node, mistake->message);
    }
    return watchpoint;
}

Result<> readCategories(const toml::node& node, Categories& categories) {
    if (!node.is_table()) {
        return failAt(node, Message("a category begins with a line such as [categories.weight]"));
    }
    for (const auto& [name, definition] : *node.as_table()) {
        ASSIGN_OR_RETURN(const Entries entries,
                         Entries::of(definition, {"types", "names", "arguments", "exclude"}, [](std::string_view key) {
                             return Message("\"{}\" is not a key of a category", key);
                         }));
        Category& category = categories[lowerCase(name.str())];
        for (const auto& [key, list] : kCategoryLists) {
            if (entries[key] != nullptr) {
                ASSIGN_OR_RETURN(category.*list, readTexts(entries[key]));
            }
        }
    }
    return {};
}

/// Anywhere in the line, as a key may also stand in an inline table, and any of its parts may be quoted.
bool hasDeepKey(std::string_view line) {
    static const std::string kPart = R"re([\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')re";
    static const RE2 kDeepKey(fmt::format(R"((?:\.[ \t]*(?:{})[ \t]*){{{}}})", kPart, kMaxDotsInKey + 1));
    return RE2::PartialMatch({line.data(), line.size()}, kDeepKey);
}

Result<toml::table> parseToml(std::string_view text) {
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (hasDeepKey(line)) {
            return fail(Message("line {}: a key is nested more than {} deep", number, kMaxDotsInKey));
        }
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        return fail(Message("line {}: not valid TOML: {}", error.source().begin.line, error.description()));
    }
}

std::string quoted(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(validUtf8(text)), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string listLine(std::string_view key, std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), [](const std::string& text) { return quoted(text); });
    return fmt::format("{} = [{}]\n", key, fmt::join(texts, ", "));
}

std::string watchpointText(const Watchpoint& watchpoint) {
    std::string text = fmt::format("\n[[watchpoint]]\nname = {}\ncondition = \"{}\"\n", quoted(watchpoint.name),
                                   watchpoint.condition->name);
    for (const Parameter& parameter : watchpoint.condition->parameters) {
        if (const auto value = watchpoint.parameters.find(parameter.name); value != watchpoint.parameters.end()) {
            std::string number = exactText(value->second);
            if (std::holds_alternative<double>(value->second) && number.find_first_of(".e") == std::string::npos) {
                number += ".0";
            }
            text +=
                fmt::format("{} = {}\n", parameter.name,
                            parameter.domain == Domain::Flag ? fmt::to_string(toDouble(value->second) != 0) : number);
        }
    }
    const Selector& selector = watchpoint.selector;
    for (const auto& [key, list] : kSelectorLists) {
        if (!(selector.*list).empty()) {
            text += listLine(key, selector.*list);
        }
    }
    if (selector.io) {
        text += fmt::format("io = \"{}\"\n", directionName(*selector.io));
    }
    for (const auto& [key, numbers] : kSelectorNumbers) {
        if (!(selector.*numbers).empty()) {
            text += fmt::format("{} = \"{}\"\n", key, (selector.*numbers).text());
        }
    }
    if (!watchpoint.enabled) {
        text += "enabled = false\n";
    }
    return text;
}

} // namespace

Result<WatchSet> parseWatchFile(std::string_view text) {
    std::string lines(text);
    // TOML knows no line that ends in a lone carriage return.
    if (text.find('\n') == std::string_view::npos) {
        std::ranges::replace(lines, '\r', '\n');
    }
    ASSIGN_OR_RETURN(const toml::table root, parseToml(lines));
    if (const std::int64_t version = root["version"].value_or(std::int64_t{1}); version > kWatchFileVersion) {
        return fail(Message("the file has version {}, which needs a newer Dumpscope", version));
    }
    ASSIGN_OR_RETURN(const Entries entries,
                     Entries::of(root, {"watchpoint", "categories", "version"}, [](std::string_view key) {
                         return Message("\"{}\" is not a section of a watchpoint file", key);
                     }));
    WatchSet set;
    if (const toml::node* categories = entries["categories"]) {
        RETURN_IF_ERROR(readCategories(*categories, set.categories));
    }
    for (const toml::node* node : itemsOf(entries["watchpoint"])) {
        if (set.watchpoints.size() == kMaxWatchpoints) {
            return failAt(*node, Message("more than {} watchpoints, which is the limit", kMaxWatchpoints));
        }
        ASSIGN_OR_RETURN(Watchpoint watchpoint, readWatchpoint(*node, set));
        set.watchpoints.push_back(std::move(watchpoint));
    }
    return set;
}

Result<WatchSet> loadWatchFile(const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, readFile(path, kMaxFileSize));
    return parseWatchFile(text).map_error([&](const Error& error) { return Error{path, error.message}; });
}

std::string watchFileText(const WatchSet& set) {
    std::string text = fmt::format("version = {}\n", kWatchFileVersion);
    for (const auto& [name, category] : set.categories) {
        if (!defaultCategories().contains(name) || defaultCategories().at(name) != category) {
            text += fmt::format("\n[categories.{}]\n", quoted(name));
            for (const auto& [key, list] : kCategoryLists) {
                text += listLine(key, category.*list);
            }
        }
    }
    for (const Watchpoint& watchpoint : set.watchpoints) {
        text += watchpointText(watchpoint);
    }
    return text;
}

} // namespace dumpscope
