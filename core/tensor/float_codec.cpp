#include "core/tensor/float_codec.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dumpscope {
namespace {

/// The IEEE 754 rule for finite numbers, on bits without the sign.
double finiteMagnitude(unsigned bits, int mantissaBits, int bias) {
    const auto exponent = static_cast<int>(bits >> mantissaBits);
    const unsigned mantissa = (bits & ((1U << mantissaBits) - 1)) | (exponent > 0 ? 1U << mantissaBits : 0);
    return std::ldexp(mantissa, std::max(exponent, 1) - bias - mantissaBits);
}

double float16Magnitude(unsigned bits) {
    if (bits > 0x7C00) {
        return NAN;
    }
    return bits == 0x7C00 ? HUGE_VAL : finiteMagnitude(bits, 10, 15);
}

/// A prefix gives the width of the exponent, and the mantissa has the bits that are left.
double hiFloat8Magnitude(unsigned bits) {
    if (bits == 0x6F) {
        return HUGE_VAL;
    }
    if (bits < 0x08) {
        return bits == 0 ? 0 : std::ldexp(1, static_cast<int>(bits) - 23);
    }
    const unsigned exponentBits = bits >= 0x20 ? (bits >> 5) + 1 : bits >> 4;
    const unsigned mantissaBits = std::min(5 - exponentBits, 3U);
    int exponent = 0;
    if (exponentBits > 0) {
        const unsigned leading = 1U << (exponentBits - 1);
        const unsigned field = bits >> mantissaBits;
        exponent = static_cast<int>(leading | (field & (leading - 1))) * ((field & leading) != 0 ? -1 : 1);
    }
    const unsigned one = 1U << mantissaBits;
    return std::ldexp(one | (bits & (one - 1)), exponent - static_cast<int>(mantissaBits));
}

} // namespace

double decodeFloat(ElementType type, std::uint16_t bits) {
    const unsigned signBit = 1U << (traits(type).bits - 1);
    const unsigned magnitude = bits & (signBit - 1);
    const double sign = (bits & signBit) != 0 ? -1 : 1;
    switch (type) {
    case ElementType::Float8E4M3:
        return magnitude == 0x7F ? NAN : sign * finiteMagnitude(magnitude, 3, 7);
    case ElementType::Float8E5M2:
        return sign * float16Magnitude(magnitude << 8);
    case ElementType::Float8E8M0:
        return bits == 0xFF ? NAN : std::ldexp(1, bits - 127);
    case ElementType::HiFloat8:
        return bits == 0x80 ? NAN : sign * hiFloat8Magnitude(magnitude);
    case ElementType::BFloat16:
        return std::bit_cast<float>(std::uint32_t{bits} << 16);
    default:
        return sign * float16Magnitude(magnitude);
    }
}

std::uint16_t encodeFloat16(double value) {
    const double magnitude = std::abs(value);
    int bits = std::isnan(value) ? 0x7E00 : 0x7C00;
    if (magnitude < 65520) {
        // A mantissa that rounds up to 2 carries into the exponent by itself.
        const int exponent = std::max(std::ilogb(magnitude), -14);
        bits = (exponent + 14) * 1024 + static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    }
    return static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0));
}

std::uint16_t encodeBFloat16(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return static_cast<std::uint16_t>(std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

} // namespace dumpscope
