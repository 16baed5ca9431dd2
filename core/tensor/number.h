#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <variant>

namespace dumpscope {

/// The value of an element, exactly: a double cannot hold every 64-bit integer.
using Number = std::variant<double, std::int64_t, std::uint64_t>;

inline double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// Compares by value, whatever the alternatives; exact where `long double` has 64 digits or more, as on Linux.
inline std::partial_ordering compare(const Number& a, const Number& b) {
    if (a.index() == 0 && b.index() == 0) {
        return *std::get_if<double>(&a) <=> *std::get_if<double>(&b);
    }
    const auto widen = [](auto value) { return static_cast<long double>(value); };
    return std::visit(widen, a) <=> std::visit(widen, b);
}

/// The fewest digits that read back as the same number; or "nan", "inf" or "-inf".
std::string exactText(const Number& number);
void appendExact(const Number& number, std::string& text);
constexpr std::size_t kLongestExactText = 32;
/// The same into room for `kLongestExactText` characters. Gives the end.
char* writeExact(const Number& number, char* target);

/// For people: six digits, but integers in full.
std::string shortText(const Number& number);

} // namespace dumpscope
