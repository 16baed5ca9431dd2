#include "core/tensor/shape.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {

std::optional<std::int64_t> elementCount(const Shape& shape) {
    if (shape.size() > kMaxRank) {
        return std::nullopt;
    }
    std::int64_t count = 1;
    bool empty = false;
    for (const std::int64_t extent : shape) {
        empty |= extent == 0;
        if (extent < 0 || __builtin_mul_overflow(count, std::max<std::int64_t>(extent, 1), &count) ||
            count > kMaxElements) {
            return std::nullopt;
        }
    }
    return empty ? 0 : count;
}

std::string shapeText(const Shape& shape) {
    return shape.empty() ? "scalar" : fmt::to_string(fmt::join(shape, "×"));
}

std::optional<Shape> parseShape(std::string_view text) {
    text = trimmed(text);
    if (text == "scalar") {
        return Shape();
    }
    if (text.empty()) {
        return std::nullopt;
    }
    if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) {
        text = trimmed(text.substr(1, text.size() - 2));
    }
    constexpr std::string_view kTimes = "×";
    Shape shape;
    while (!text.empty()) {
        const std::size_t end = std::min({text.find_first_of(",xX"), text.find(kTimes), text.size()});
        const auto extent = parseNumber<std::int64_t>(trimmed(text.substr(0, end)));
        if (!extent) {
            return std::nullopt;
        }
        shape.push_back(*extent);
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with(kTimes) ? kTimes.size() : std::min<std::size_t>(1, text.size()));
    }
    return shape;
}

} // namespace dumpscope
