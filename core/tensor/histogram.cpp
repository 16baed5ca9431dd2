#include "core/tensor/histogram.h"

#include "core/tensor/block_walk.h"
#include "core/tensor/kernels/kernels.h"

#include <array>
#include <cmath>
#include <numeric>

namespace dumpscope {
namespace {

Histogram emptyHistogram(ElementType type, const Summary& summary, std::size_t maxBins) {
    const double low = toDouble(summary.min);
    const double high = toDouble(summary.max);
    if (!traits(type).isFloating() && std::max(-low, high) < 0x1p50) {
        const double width = std::ceil((high - low + 1) / static_cast<double>(maxBins));
        const double bins = std::ceil((high - low + 1) / width);
        return {low - 0.5, low - 0.5 + bins * width, std::vector<std::uint64_t>(static_cast<std::size_t>(bins))};
    }
    return {low, high, std::vector<std::uint64_t>(low == high ? 1 : maxBins)};
}

void addElements(Histogram& histogram, const Elements& elements) {
    // In halves, as the whole range of a double is wider than a double.
    const double origin = histogram.low / 2;
    const double halfRange = std::max(histogram.high / 2 - origin, std::numeric_limits<double>::denorm_min());
    const auto bins = static_cast<double>(histogram.bins.size());
    std::array<double, 1024> values{};
    for (std::size_t first = 0; first < elements.size(); first += values.size()) {
        const std::size_t count = std::min(values.size(), elements.size() - first);
        widen(elements.part(first, count), values.data());
        for (const double value : std::span(values).first(count)) {
            if (std::isfinite(value)) {
                ++histogram.bins[static_cast<std::size_t>(
                    std::clamp((value / 2 - origin) / halfRange * bins, 0.0, bins - 1))];
            }
        }
    }
}

/// 1, 2 or 5 times a power of ten, near `step`.
double roundStep(double step) {
    const double power = std::pow(10, std::floor(std::log10(step)));
    if (step > 6 * power) {
        return 10 * power;
    }
    if (step > 3 * power) {
        return 5 * power;
    }
    return step > 1.3 * power ? 2 * power : power;
}

} // namespace

double Histogram::edge(std::size_t bin) const {
    return std::lerp(low, high, static_cast<double>(bin) / static_cast<double>(bins.size()));
}

double Histogram::positionOf(double value) const {
    return static_cast<double>(bins.size()) * (high / 2 > low / 2 ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
}

std::vector<double> Histogram::roundValues(int count) const {
    const double least = high / std::max(count, 2) - low / std::max(count, 2);
    const double step = roundStep(least);
    std::vector<double> values;
    for (int i = 0; i <= 2 * count && step > 0 && (std::ceil(low / step) + i) * step <= high; ++i) {
        values.push_back((std::ceil(low / step) + i) * step);
    }
    return values.empty() ? std::vector{std::midpoint(low, high)} : values;
}

void Histogram::merge(const Histogram& other) {
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        bins[bin] += other.bins[bin];
    }
}

Result<Histogram> computeHistogram(const TensorSource& source, const Summary& summary, std::size_t maxBins,
                                   const Job& job) {
    if (summary.finite() == 0) {
        return Histogram();
    }
    const auto addBlock = [&](Histogram& part, const Region& block) -> Result<> {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readUnordered(source, block));
        addElements(part, elements);
        return {};
    };
    const Histogram empty = emptyHistogram(source.form->type(), summary, maxBins);
    ASSIGN_OR_RETURN(Histogram histogram, mergeOverBlocks(*source.form, empty, job.stop, addBlock));
    for (std::uint64_t& count : histogram.bins) {
        count *= static_cast<std::uint64_t>(source.form->repeats());
    }
    return histogram;
}

} // namespace dumpscope
