#pragma once

#include "core/verify/reference.h"

#include <initializer_list>
#include <string_view>

// One canonical operator has many forms. These tell them apart, by their signatures and their operands.

namespace dumpscope {

inline bool hasParameter(const Call& call, std::string_view name) {
    return call.meaning().signature.named(name) != nullptr;
}

/// `NoReference` if the call has an input tensor under any other name, which would change its result.
Checkable<> requireOnlyTensors(const Call& call, std::initializer_list<std::string_view> names);

/// The relative error of one rounding to this type, or to float32 if that is more.
double relativeRounding(ElementType type);

/// What one rounding to this type may lose however small the value is. It matters in float16.
inline double underflowLoss(ElementType type) {
    return spacingAt(0, type) / 2;
}

inline bool isFloating(const Operand& operand) {
    return traits(operand.type()).kind == ElementKind::Float;
}

/// Of the results for the positions `all`, those for `part`.
inline std::span<Estimate> resultsAt(std::span<Estimate> results, Range all, Range part) {
    return results.subspan(static_cast<std::size_t>(part.begin - all.begin), static_cast<std::size_t>(part.size()));
}

/// The positions of one run of `length` elements.
inline Range rowRange(std::int64_t row, std::int64_t length) {
    return {row * length, (row + 1) * length};
}

} // namespace dumpscope
