#include "core/tensor/number.h"

#include <array>
#include <charconv>
#include <cmath>

namespace dumpscope {
namespace {

template <class... Options>
void append(std::string& text, auto value, Options... options) {
    std::array<char, 32> digits;
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, options...).ptr);
}

} // namespace

void appendExact(const Number& number, std::string& text) {
    if (const auto* real = std::get_if<double>(&number); real != nullptr && std::isnan(*real)) {
        text += "nan";
    } else if (real != nullptr && std::abs(*real) >= 0x1p53) {
        // Written out, it would be read back as an integer with false digits.
        append(text, *real, std::chars_format::scientific);
    } else {
        std::visit([&](auto value) { append(text, value); }, number);
    }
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
    std::string text;
    append(text, *real, std::chars_format::general, 6);
    return text;
}

} // namespace dumpscope
