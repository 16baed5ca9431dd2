#include "core/watch/watchpoint.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

std::optional<std::string> domainMistake(const Parameter& parameter, double value) {
    const auto unless = [](bool holds, const char* rule) {
        return holds ? std::nullopt : std::optional<std::string>(rule);
    };
    if (!std::isfinite(value)) {
        return translated("must be a finite number");
    }
    switch (parameter.domain) {
    case Domain::Any:
        break;
    case Domain::NonNegative:
        return unless(value >= 0, translated("cannot be negative"));
    case Domain::Positive:
        return unless(value > 0, translated("must be above 0, or nothing could ever be below it"));
    case Domain::Percentage:
        return unless(value >= 0 && value <= 100, translated("is a percentage, from 0 to 100"));
    case Domain::Flag:
        return unless(value == 0 || value == 1, translated("must be true or false"));
    }
    return std::nullopt;
}

std::optional<Mistake> rangeMistake(const Watchpoint& watchpoint) {
    const std::optional<Number> start = watchpoint.valueOf(kRangeStart);
    const std::optional<Number> end = watchpoint.valueOf(kRangeEnd);
    const bool counts = watchpoint.valueOf("range_percentage_lt") || watchpoint.valueOf("range_percentage_gt");
    if (counts && !start && !end) {
        return Mistake{{}, translated("a percentage in range needs {} or {}", kRangeStart, kRangeEnd)};
    }
    if (start && end && compare(*start, *end) > 0) {
        return Mistake{std::string(kRangeEnd), translated("the range ends before it starts")};
    }
    return std::nullopt;
}

std::optional<Mistake> parameterMistake(const Watchpoint& watchpoint) {
    const Condition& condition = *watchpoint.condition;
    for (const auto& [name, value] : watchpoint.parameters) {
        const Parameter* parameter = condition.find(name);
        if (parameter == nullptr) {
            return Mistake{name, translated("{} takes no {}", condition.name, name)};
        }
        if (const auto mistake = domainMistake(*parameter, toDouble(value))) {
            return Mistake{name, fmt::format("{} {}", name, *mistake)};
        }
    }
    std::vector<std::string_view> comparisons;
    bool compares = condition.fixedTest.has_value();
    for (const Parameter& parameter : condition.parameters) {
        if (!parameter.isSetting()) {
            comparisons.push_back(parameter.name);
            compares |= watchpoint.valueOf(parameter.name).has_value();
        }
    }
    if (!compares) {
        return Mistake{{},
                       translated("{} needs {}{}", condition.name, comparisons.size() > 1 ? translated("one of ") : "",
                                  fmt::join(comparisons, ", "))};
    }
    return rangeMistake(watchpoint);
}

} // namespace

std::optional<Number> Watchpoint::valueOf(std::string_view parameter) const {
    if (const auto given = parameters.find(parameter); given != parameters.end()) {
        return given->second;
    }
    const Parameter* known = condition->find(parameter);
    return known != nullptr && known->fallback ? std::optional<Number>(*known->fallback) : std::nullopt;
}

const Categories& defaultCategories() {
    static const std::vector<std::string> kVariables{"Parameter", "Variable", "VariableV2"};
    static const std::vector<std::string> kBackward{"gradients/*", "gradients_*", "*.backward", "*.backward.*",
                                                    "*.parameters_grad*"};
    static const Categories kCategories{
        {"parameter", {.types = kVariables, .arguments = {"parameters.*"}}},
        {"weight",
         {.types = kVariables,
          .names = {"*weight", "*bias", "*gamma", "*beta", "*embedding_table", "*kernel"},
          .arguments = {"parameters.*"},
          .exclude = {"*optimizer-*", "gradients/*", "moment*", "accum*", "adam_*", "exp_avg*", "vhat*"}}},
        {"gradient", {.names = kBackward}},
        {"activation",
         {.types = {"elu",        "fastgelu",   "gelu",        "hsigmoid",  "hswish", "leakyrelu", "leaky_relu",
                    "logsigmoid", "logsoftmax", "log_softmax", "prelu",     "relu",   "relu6",     "reluv2",
                    "sigmoid",    "silu",       "softmax",     "softmaxv2", "swish",  "tanh"},
          .exclude = kBackward}},
    };
    return kCategories;
}

std::string WatchSet::freeName(std::string_view wish) const {
    std::string name(wish);
    for (int number = 2; std::ranges::count(watchpoints, name, &Watchpoint::name) > 0; ++number) {
        name = fmt::format("{} {}", wish, number);
    }
    return name;
}

void WatchSet::addMissing(std::vector<Watchpoint> others) {
    for (Watchpoint& watchpoint : others) {
        const auto essence = [](const Watchpoint& w) {
            return std::tie(w.condition, w.parameters, w.selector, w.enabled);
        };
        if (std::ranges::count(watchpoints, essence(watchpoint), essence) == 0) {
            watchpoint.name = freeName(watchpoint.name);
            watchpoints.push_back(std::move(watchpoint));
        }
    }
}

std::optional<Mistake> findMistake(const Watchpoint& watchpoint, const Categories& categories) {
    for (const std::string& category : watchpoint.selector.categories) {
        if (!categories.contains(category)) {
            std::vector<std::string_view> names;
            for (const auto& [name, rule] : categories) {
                names.push_back(name);
            }
            return Mistake{"categories", translated("there is no category \"{}\"; did you mean \"{}\"?", category,
                                                    nearestName(category, names))};
        }
    }
    return parameterMistake(watchpoint);
}

std::optional<Number> parseThreshold(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    if (const auto integer = parseNumber<std::int64_t>(text)) {
        return *integer;
    }
    const auto real = parseNumber<double>(text);
    return real ? std::optional<Number>(*real) : std::nullopt;
}

std::string ruleText(const Watchpoint& watchpoint) {
    std::vector<std::string> tests;
    std::vector<std::string> settings;
    if (watchpoint.condition->fixedTest) {
        tests.emplace_back(watchpoint.condition->title);
    }
    for (const Parameter& parameter : watchpoint.condition->parameters) {
        const std::optional<Number> value = watchpoint.valueOf(parameter.name);
        if (value && !parameter.isSetting()) {
            tests.push_back(
                fmt::format("{} {} {}", parameter.label, comparisonSign(parameter.comparison), exactText(*value)));
        } else if (watchpoint.parameters.contains(parameter.name)) {
            settings.push_back(fmt::format("{} {}", parameter.label, exactText(*value)));
        }
    }
    if (watchpoint.condition->onlyInFirstStep) {
        settings.emplace_back(translated("in the first dumped step"));
    }
    const std::string text = fmt::to_string(fmt::join(tests, translated(" or ")));
    return settings.empty() ? text : fmt::format("{} ({})", text, fmt::join(settings, ", "));
}

std::string selectorText(const Selector& selector) {
    std::string text = selector.io ? fmt::format("{}s", directionName(*selector.io)) : translated("inputs and outputs");
    for (const auto& [words, list] :
         {std::pair(" of ", &selector.nodes), std::pair(translated(", type "), &selector.types),
          std::pair(translated(", category "), &selector.categories)}) {
        text += list->empty() ? "" : fmt::format("{}{}", words, fmt::join(*list, translated(" or ")));
    }
    for (const auto& [noun, numbers] : {std::pair("rank", &selector.ranks), std::pair("graph", &selector.graphs),
                                        std::pair("step", &selector.steps)}) {
        text += numbers->empty() ? "" : fmt::format(", {} {}", noun, numbers->text());
    }
    return text;
}

} // namespace dumpscope
