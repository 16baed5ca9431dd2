#pragma once

#include "core/catalog/query.h"
#include "core/source/scan.h"

// Single elements, and the search for them.
namespace dumpscope {

/// `limits` is the type whose largest value counts as saturated.
Health healthOf(double value, ElementType limits);

Number numberAt(const Elements& elements, std::size_t at);
/// With both parts of a complex number, and "true" or "false" for a bool. Exact text reads back as the same value.
std::string valueText(const Elements& elements, std::size_t at, bool exact);
/// "0x7c00"
std::string bitsText(const Elements& elements, std::size_t at);

/// Of a region, in row-major order. They last until this thread reads again with the same `reader`.
Result<std::span<double>> readValues(const TensorSource& source, const Region& region, std::size_t reader = 0);

Result<Number> readNumber(const TensorView& tensor, std::int64_t position);

enum class Sought : std::uint8_t { NaN, Inf, PosInf, NegInf, Saturated, Minimum, Maximum };

Sought soughtFor(Health bad);

enum class SearchDirection : std::uint8_t { Forward, Backward };

/// Given runs of matching row-major positions, in the order of the search, for as long as it returns true.
using RunHandler = std::function<bool(Range run)>;

/// Scans the tensor first if need be. Parts without a match are skipped at the speed of the scan.
Result<> forEachRun(const TensorView& tensor, Sought sought, Range positions, SearchDirection direction,
                    const RunHandler& handle, const Job& job);

/// The nearest match beyond `from`, going round at the end; without `from`, the first. Nothing if there is none.
Result<std::optional<std::int64_t>> findElement(const TensorView& tensor, Sought sought,
                                                std::optional<std::int64_t> from, SearchDirection direction,
                                                const Job& job);

} // namespace dumpscope
