#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dumpscope {

/// Extents, outermost first. Empty for a scalar.
using Shape = std::vector<std::int64_t>;

constexpr std::size_t kMaxRank = 32;
/// Low enough that a count of bits, or a padded count, cannot overflow.
constexpr std::int64_t kMaxElements = std::int64_t{1} << 48;

/// Nothing if an extent is negative (unknown), or the rank or the count is past its limit.
std::optional<std::int64_t> elementCount(const Shape& shape);

/// "2×3×4", or "scalar".
std::string shapeText(const Shape& shape);

/// Takes "(2,3,)", "[2, 3]", "2x3", "2×3"; and "()", "[]" or "scalar".
std::optional<Shape> parseShape(std::string_view text);

constexpr std::int64_t divideUp(std::int64_t value, std::int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

} // namespace dumpscope
