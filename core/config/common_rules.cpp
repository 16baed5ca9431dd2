#include "core/config/common_rules.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/name_regex.h"

#include <fmt/core.h>

namespace dumpscope::config {
namespace {

constexpr std::size_t kMostCannItems = 100;

/// What GE's option refuses beyond the common grammar.
Result<> checkGeItem(std::string_view item) {
    const std::vector<std::string_view> ends = split(item, '-');
    const auto last = parseNumber<std::int32_t>(ends.back());
    if (!last) {
        return fail(Message("\"{}\" is past {}", item, INT32_MAX));
    }
    if (ends.size() == 2 && parseNumber<std::int32_t>(ends.front()) == last) {
        return fail(Message("the ends of \"{}\" must differ; write {}", item, *last));
    }
    return {};
}

Message whyMalformed(std::string_view item) {
    if (item.empty()) {
        return Message("an item is empty");
    }
    if (item.find_first_of(",;") != std::string::npos) {
        return Message("\"{}\" has a comma or a semicolon", item);
    }
    if (item.find_first_of(" \t\r") != std::string::npos) {
        return Message("\"{}\" has a space", item);
    }
    return Message("\"{}\" is not a number or a range", item);
}

} // namespace

Result<> addStrictly(std::string_view item, NumberSet& set) {
    const std::vector<std::string_view> ends = split(item, '-');
    if (ends.size() > 2 || !isDigits(ends.front()) || !isDigits(ends.back())) {
        return fail(whyMalformed(item));
    }
    const auto first = parseNumber<std::int64_t>(ends.front());
    const auto last = parseNumber<std::int64_t>(ends.back());
    if (!first || !last) {
        return fail(Message("\"{}\" is too large", item));
    }
    if (*first > *last) {
        return fail(Message("\"{}\" runs backwards", item));
    }
    set.add(*first, *last);
    return {};
}

NumberSet readSteps(const Section& section, std::string_view key, ConfigKind kind) {
    NumberSet steps;
    const std::optional<std::string> text = section.text(key);
    const std::string_view everyStep = isCann(kind) ? "" : "all";
    if (!text || *text == everyStep) {
        return steps;
    }
    const std::vector<std::string_view> items = split(*text, '|');
    if (isCann(kind) && items.size() > kMostCannItems) {
        section.refuse(key, Message("there are {} items; the limit is {}", items.size(), kMostCannItems));
    }
    // MindSpore looks only at the characters, and lets a malformed range match nothing.
    const bool passes = !isCann(kind) && !text->empty() && text->find_first_not_of("0123456789-|") == std::string::npos;
    for (const std::string_view item : items) {
        const Result<> added = addStrictly(item, steps).and_then([&] {
            return kind == ConfigKind::GeOptions ? checkGeItem(item) : Result<>();
        });
        if (added) {
            continue;
        }
        const auto advice =
            Message("{}; steps are written like 0|5-8, and every step as \"{}\"", added.error().message, everyStep);
        if (passes) {
            section.warn(key, Message("an item matches no step: {}", advice));
        } else {
            section.refuse(key, advice);
        }
    }
    return steps;
}

void checkCannFolder(const Section& section, std::string_view key, const std::string& path) {
    if (path.empty()) {
        section.refuse(key, Message("the value must not be empty"));
    } else if (path.starts_with('~') || path.starts_with('$')) {
        section.warn(key, Message("\"{}\" is used as it is written: no shell expands it", path));
    } else if (!isFolder(path) || !os::checkWritable(path)) {
        section.note(
            key, Message("\"{}\" is not a writable folder here; create it where the job runs, as CANN does not", path));
    }
}

void setDirections(std::string_view mode, DumpConfig& config) {
    config.dumpsInputs = mode != "output";
    config.dumpsOutputs = mode != "input";
}

void takeRegexes(const Section& section, std::string_view key, std::vector<NameRule>& names) {
    std::vector<NameRule> kept;
    for (NameRule& name : names) {
        const std::optional<std::string_view> pattern = regexIn(name.text);
        if (!pattern) {
            kept.push_back(std::move(name));
            continue;
        }
        const Result<std::optional<NameTest>> test = compileNameRegex(*pattern);
        if (!test) {
            section.refuse(key, test.error().message);
        } else if (test->has_value()) {
            kept.push_back({std::string(*pattern), name.key, NameRule::Match::Regex});
        } else {
            section.say(Severity::Unchecked, key,
                        Message("\"{}\" may work, but was not checked: Dumpscope cannot evaluate backreferences, "
                                "lookaheads and some other rare syntax",
                                *pattern));
            kept.push_back({std::string(*pattern), name.key, NameRule::Match::UnsupportedRegex});
        }
    }
    names = std::move(kept);
}

} // namespace dumpscope::config
