#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dumpscope {

/// Steps, ranks or graphs, written as in a dump configuration: "0|5-8".
class NumberSet {
public:
    /// Also takes commas between the items. "all", "*" and empty text give the empty set.
    static Result<NumberSet> parse(std::string_view text);

    /// The empty set for an unknown number.
    static NumberSet only(std::optional<std::int64_t> number);

    void add(std::int64_t first, std::int64_t last);
    void add(std::int64_t number) { add(number, number); }

    bool empty() const { return m_ranges.empty(); }
    std::uint64_t size() const;
    std::optional<std::int64_t> first() const { return empty() ? std::nullopt : std::optional(m_ranges.front().first); }
    std::vector<std::int64_t> numbers() const;

    /// As a filter, the empty set lets everything pass, an unknown number too.
    bool admits(std::optional<std::int64_t> number) const;

    /// The numbers that are left out between the lowest and the highest.
    NumberSet gaps() const;

    NumberSet without(const NumberSet& other) const;
    /// Those of its unbroken ranges that share no number with `other`.
    NumberSet rangesApartFrom(const NumberSet& other) const;

    std::string text(std::string_view separator = "|") const;
    bool operator==(const NumberSet&) const = default;

private:
    using Ranges = std::vector<std::pair<std::int64_t, std::int64_t>>;
    Ranges::const_iterator firstReaching(std::int64_t number) const;

    /// Inclusive, sorted, and neither overlapping nor touching.
    Ranges m_ranges;
};

} // namespace dumpscope
