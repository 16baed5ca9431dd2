#pragma once

#include <compare>
#include <cstdint>
#include <variant>

namespace dumpscope {

/// The value of an element, exactly: a double cannot hold every 64-bit integer.
using Number = std::variant<double, std::int64_t, std::uint64_t>;

inline double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// Compares by value, whatever the alternatives; exact where `long double` has 64 digits or more, as on Linux.
inline std::partial_ordering compare(const Number& a, const Number& b) {
    const auto widen = [](auto value) { return static_cast<long double>(value); };
    return std::visit(widen, a) <=> std::visit(widen, b);
}

} // namespace dumpscope
