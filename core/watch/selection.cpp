#include "core/watch/selection.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/catalog/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace dumpscope {
namespace {

bool selectsAny(const Catalog& catalog, const Selector& selector, const Categories& categories) {
    const SelectorMatcher matcher(catalog, selector, categories);
    bool found = false;
    for (std::size_t chunk = 0; !found && chunk < catalog.chunks().size(); ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) { found = found || matcher.matches(tensor); });
    }
    return found;
}

/// Only so many names are compared, as each comparison takes microseconds.
std::string suggestion(const Catalog& catalog, std::string_view text, StringId Execution::* field) {
    constexpr std::size_t kMostNames = 3000;
    std::unordered_set<StringId> seen;
    std::vector<std::string_view> names;
    for (const auto& chunk : catalog.chunks()) {
        for (const Execution& op : chunk->executions) {
            if (names.size() < kMostNames && op.*field != StringId() && seen.insert(op.*field).second) {
                const std::string_view name = catalog.pools().strings[op.*field];
                names.push_back(text.find('/') == std::string_view::npos ? afterLast(name, '/') : name);
            }
        }
    }
    return names.empty() || isGlob(text) ? "" : translated("; the nearest is \"{}\"", nearestName(text, names));
}

} // namespace

SelectorMatcher::Globs::Globs(const StringPool& strings, std::span<const std::string> globs)
    : m_strings(strings), m_memo(strings) {
    std::ranges::transform(globs, std::back_inserter(m_globs), lowerCase);
}

bool SelectorMatcher::Globs::matches(StringId text) const {
    return !empty() && m_memo.get(text, [&] {
        const std::string lower = lowerCase(m_strings[text]);
        return std::ranges::any_of(m_globs, [&](const std::string& glob) { return matchesGlob(glob, lower); });
    });
}

bool SelectorMatcher::CategoryGlobs::matches(const TensorView& tensor) const {
    const Execution& op = tensor.execution();
    const bool byOperator = !(types.empty() && names.empty()) && (types.empty() || types.matches(op.type)) &&
                            (names.empty() || names.matches(op.name));
    return (byOperator || arguments.matches(tensor.record().argument)) && !exclude.matches(op.name);
}

SelectorMatcher::SelectorMatcher(const Catalog& catalog, Selector selector, const Categories& categories)
    : m_selector(std::move(selector)), m_nodes(catalog, m_selector.nodes),
      m_types(catalog.pools().strings, m_selector.types) {
    const StringPool& strings = catalog.pools().strings;
    for (const std::string& name : m_selector.categories) {
        const Category rule = categories.contains(name) ? categories.at(name) : Category();
        m_categories.push_back(
            {{strings, rule.types}, {strings, rule.names}, {strings, rule.arguments}, {strings, rule.exclude}});
    }
}

bool SelectorMatcher::matches(const TensorView& tensor) const {
    return (m_selector.io ? tensor.io() == *m_selector.io : tensor.io() <= Direction::Output) &&
           m_selector.steps.admits(tensor.place().step) && m_selector.ranks.admits(tensor.place().rank) &&
           m_selector.graphs.admits(tensor.execution().graph) && m_nodes.matches(tensor) &&
           (m_types.empty() || m_types.matches(tensor.execution().type)) &&
           (m_categories.empty() ||
            std::ranges::any_of(m_categories, [&](const auto& c) { return c.matches(tensor); }));
}

std::size_t countSelected(const Catalog& catalog, const Selector& selector, const Categories& categories) {
    const SelectorMatcher matcher(catalog, selector, categories);
    const auto collect = [&](const TensorView& tensor, std::vector<TensorId>& selected) {
        if (matcher.matches(tensor)) {
            selected.push_back(tensor.id());
        }
    };
    return collectFrom<TensorId>(catalog, collect).size();
}

std::string absentPlacesText(const Catalog& catalog, const Selector& selector) {
    NumberSet ranks;
    NumberSet steps;
    for (const auto& chunk : catalog.chunks()) {
        chunk->place.rank ? ranks.add(*chunk->place.rank) : void();
        chunk->place.step ? steps.add(*chunk->place.step) : void();
    }
    std::vector<std::string> parts;
    if (const NumberSet absent = selector.ranks.without(ranks); !absent.empty()) {
        parts.push_back(absent.size() == 1 ? translated("rank {}", absent.text())
                                           : translated("ranks {}", absent.text()));
    }
    if (const NumberSet absent = selector.steps.rangesApartFrom(steps); !absent.empty()) {
        parts.push_back(absent.size() == 1 ? translated("step {}", absent.text())
                                           : translated("steps {}", absent.text()));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

std::vector<std::string> findIdleParts(const Catalog& catalog, const Selector& selector, const Categories& categories) {
    std::vector<std::string> messages;
    for (const std::string& node : selector.nodes) {
        if (!selectsAny(catalog, {.nodes = {node}}, categories)) {
            messages.push_back(
                translated("no operator matches \"{}\"{}", node, suggestion(catalog, node, &Execution::name)));
        }
    }
    for (const std::string& type : selector.types) {
        if (!selectsAny(catalog, {.types = {type}}, categories)) {
            messages.push_back(
                translated("no operator has the type \"{}\"{}", type, suggestion(catalog, type, &Execution::type)));
        }
    }
    for (const std::string& category : selector.categories) {
        if (!selectsAny(catalog, {.categories = {category}}, categories)) {
            messages.push_back(translated("no tensor is in the category \"{}\"", category));
        }
    }
    if (messages.empty() && !selectsAny(catalog, selector, categories)) {
        messages.push_back(translated("no tensor is among the {}", selectorText(selector)));
    }
    return messages;
}

} // namespace dumpscope
