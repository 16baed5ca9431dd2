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
        return fail(translated("\"{}\" is past {}", item, INT32_MAX));
    }
    return ends.size() == 2 && parseNumber<std::int32_t>(ends.front()) == last
               ? fail(translated("the ends of \"{}\" must differ; write {}", item, *last))
               : Result<>();
}

} // namespace

Result<> addStrictly(std::string_view item, NumberSet& set) {
    const std::vector<std::string_view> ends = split(item, '-');
    if (ends.size() > 2 || !isDigits(ends.front()) || !isDigits(ends.back())) {
        const std::string_view cause =
            item.empty()                                       ? translated("is an empty item")
            : item.find_first_of(",;") != std::string::npos    ? translated("has a comma or a semicolon")
            : item.find_first_of(" \t\r") != std::string::npos ? translated("has a space")
                                                               : translated("is no number or range");
        return fail(fmt::format("\"{}\" {}", item, cause));
    }
    const auto first = parseNumber<std::int64_t>(ends.front());
    const auto last = parseNumber<std::int64_t>(ends.back());
    if (!first || !last || *first > *last) {
        return fail(
            fmt::format("\"{}\" {}", item, first && last ? translated("runs backwards") : translated("is too large")));
    }
    set.add(*first, *last);
    return {};
}

NumberSet readSteps(const Section& section, std::string_view key, ConfigKind kind) {
    NumberSet steps;
    const std::optional<std::string> text = section.text(key);
    if (!text || *text == (isCann(kind) ? "" : "all")) {
        return steps;
    }
    const std::vector<std::string_view> items = split(*text, '|');
    if (isCann(kind) && items.size() > kMostCannItems) {
        section.refuse(key, translated("has {} items; the limit is {}", items.size(), kMostCannItems));
    }
    // MindSpore looks only at the characters, and lets a malformed range match nothing.
    const bool passes = !isCann(kind) && !text->empty() && text->find_first_not_of("0123456789-|") == std::string::npos;
    for (const std::string_view item : items) {
        const Result<> added = addStrictly(item, steps).and_then([&] {
            return kind == ConfigKind::GeOptions ? checkGeItem(item) : Result<>();
        });
        if (!added) {
            section.say(passes ? Severity::Silent : Severity::Refused, key,
                        translated("{}{}; steps are written like 0|5-8, and every step as \"{}\"",
                                   added.error().message.text(), passes ? translated(", so it matches no step") : "",
                                   isCann(kind) ? "" : "all"));
        }
    }
    return steps;
}

void checkCannFolder(const Section& section, std::string_view key, const std::string& path) {
    if (path.empty()) {
        section.refuse(key, translated("must not be empty"));
    } else if (path.starts_with('~') || path.starts_with('$')) {
        section.warn(key, translated("\"{}\" is taken as it stands: no shell expands it", path));
    } else if (!isFolder(path) || !os::checkWritable(path)) {
        section.note(
            key, translated("\"{}\" is no writable folder here; create it where the job runs, as CANN does not", path));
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
        } else if (const Result<NameTest> test = compileNameRegex(*pattern)) {
            kept.push_back({std::string(*pattern), name.key, NameRule::Match::Regex});
        } else {
            section.refuse(key, fmt::format("\"{}\" {}", name.text, test.error().message.text()));
        }
    }
    names = std::move(kept);
}

} // namespace dumpscope::config
