#include "core/tensor/number.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace dumpscope {

char* writeExact(const Number& number, char* target) {
    char* const limit = target + kLongestExactText;
    const auto* real = std::get_if<double>(&number);
    if (real != nullptr && std::isnan(*real)) {
        return std::ranges::copy(std::string_view("nan"), target).out;
    }
    if (real != nullptr && std::abs(*real) >= 0x1p53) {
        // Written out, it would be read back as an integer with false digits.
        return std::to_chars(target, limit, *real, std::chars_format::scientific).ptr;
    }
    return std::visit([&](auto value) { return fmt::format_to(target, FMT_COMPILE("{}"), value); }, number);
}

void appendExact(const Number& number, std::string& text) {
    std::array<char, kLongestExactText> digits;
    text.append(digits.data(), writeExact(number, digits.data()));
}

std::string exactText(const Number& number) {
    std::string text;
    appendExact(number, text);
    return text;
}

std::string shortText(const Number& number) {
    const auto* real = std::get_if<double>(&number);
    if (real == nullptr) {
        return exactText(number);
    }
    if (std::isnan(*real)) {
        return "NaN";
    }
    if (std::isinf(*real)) {
        return *real > 0 ? "+Inf" : "-Inf";
    }
    std::array<char, kLongestExactText> digits;
    char* const begin = digits.data();
    return {begin, std::to_chars(begin, begin + digits.size(), *real, std::chars_format::general, 6).ptr};
}

} // namespace dumpscope
