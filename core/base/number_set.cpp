#include "core/base/number_set.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {

Result<NumberSet> NumberSet::parse(std::string_view text) {
    NumberSet set;
    if (equalsIgnoringCase(trimmed(text), "all") || trimmed(text) == "*") {
        return set;
    }
    std::string items(text);
    std::ranges::replace_if(items, [](char c) { return c == ',' || c == ';'; }, '|');
    for (const std::string_view item : split(items, '|')) {
        if (trimmed(item).empty()) {
            continue;
        }
        const std::vector<std::string_view> ends = split(item, '-');
        const auto first = parseNumber<std::int64_t>(trimmed(ends.front()));
        const auto last = parseNumber<std::int64_t>(trimmed(ends.back()));
        if (ends.size() > 2 || !first || !last || *first > *last) {
            return fail(Message("\"{}\" is neither a number nor a rising range; write it like 0|5-8", item));
        }
        set.add(*first, *last);
    }
    if (set.empty() && !trimmed(text).empty()) {
        return fail(Message("\"{}\" is neither a number nor a rising range; write it like 0|5-8", text));
    }
    return set;
}

NumberSet NumberSet::only(std::optional<std::int64_t> number) {
    NumberSet set;
    if (number) {
        set.add(*number);
    }
    return set;
}

std::vector<std::int64_t> NumberSet::numbers() const {
    std::vector<std::int64_t> all;
    for (const auto& [first, last] : m_ranges) {
        for (std::int64_t before = first - 1; before < last; ++before) {
            all.push_back(before + 1);
        }
    }
    return all;
}

void NumberSet::add(std::int64_t first, std::int64_t last) {
    const auto begin = std::ranges::partition_point(m_ranges, [&](const auto& r) { return r.second < first - 1; });
    auto end = begin;
    for (; end != m_ranges.end() && end->first - 1 <= last; ++end) {
        first = std::min(first, end->first);
        last = std::max(last, end->second);
    }
    m_ranges.emplace(m_ranges.erase(begin, end), first, last);
}

std::uint64_t NumberSet::size() const {
    std::uint64_t count = 0;
    for (const auto& [first, last] : m_ranges) {
        count += static_cast<std::uint64_t>(last - first) + 1;
    }
    return count;
}

bool NumberSet::admits(std::optional<std::int64_t> number) const {
    if (empty()) {
        return true;
    }
    if (!number) {
        return false;
    }
    const auto range = firstReaching(*number);
    return range != m_ranges.end() && range->first <= *number;
}

NumberSet NumberSet::gaps() const {
    NumberSet gaps;
    for (std::size_t i = 1; i < m_ranges.size(); ++i) {
        gaps.add(m_ranges[i - 1].second + 1, m_ranges[i].first - 1);
    }
    return gaps;
}

NumberSet NumberSet::without(const NumberSet& other) const {
    NumberSet rest;
    for (const auto& [first, last] : m_ranges) {
        std::optional<std::int64_t> from = first;
        for (auto cut = other.firstReaching(first); from && cut != other.m_ranges.end() && cut->first <= last; ++cut) {
            if (cut->first > *from) {
                rest.add(*from, cut->first - 1);
            }
            from = cut->second < last ? std::optional(cut->second + 1) : std::nullopt;
        }
        if (from) {
            rest.add(*from, last);
        }
    }
    return rest;
}

NumberSet NumberSet::rangesApartFrom(const NumberSet& other) const {
    NumberSet apart;
    for (const auto& [first, last] : m_ranges) {
        if (const auto near = other.firstReaching(first); near == other.m_ranges.end() || near->first > last) {
            apart.add(first, last);
        }
    }
    return apart;
}

NumberSet::Ranges::const_iterator NumberSet::firstReaching(std::int64_t number) const {
    return std::ranges::partition_point(m_ranges, [&](const auto& range) { return range.second < number; });
}

std::string NumberSet::text(std::string_view separator) const {
    std::string text;
    for (const auto& [first, last] : m_ranges) {
        if (!text.empty()) {
            text += separator;
        }
        text += first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
    }
    return text;
}

} // namespace dumpscope
