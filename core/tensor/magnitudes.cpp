#include "core/tensor/magnitudes.h"

#include "core/tensor/block_walk.h"
#include "core/tensor/kernels/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope {
namespace {

constexpr int kBias = 1023;
constexpr int kFarthestLimit = 24;
constexpr std::array kTargets{ElementType::Float16, ElementType::BFloat16, ElementType::Float8E4M3,
                              ElementType::Float8E5M2};
constexpr std::array kMantissaBits{10, 7, 3, 2};

} // namespace

Result<Histogram> computeMagnitudes(const TensorSource& source, const Job& job) {
    const TensorForm& form = *source.form;
    const auto addBlock = [&](Histogram& part, const Region& block) -> Result<> {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readUnordered(source, block));
        std::vector<double> values(elements.size());
        widen(elements, values.data());
        for (const double value : values) {
            const std::uint64_t exponent = std::bit_cast<std::uint64_t>(value) << 1 >> 53;
            if (value != 0) {
                part.bins[exponent] += form.repeats();
            }
        }
        return {};
    };
    ASSIGN_OR_RETURN(Histogram all, mergeOverBlocks(form, Histogram{.bins = std::vector<std::uint64_t>(2 * kBias + 2)},
                                                    job.stop, addBlock));
    // The highest exponent is that of NaN and the infinities.
    all.bins.pop_back();
    const auto isUsed = [](std::uint64_t count) { return count > 0; };
    std::int64_t first = std::ranges::find_if(all.bins, isUsed) - all.bins.begin();
    std::int64_t end = all.bins.rend() - std::find_if(all.bins.rbegin(), all.bins.rend(), isUsed);
    if (first >= end) {
        return Histogram();
    }
    const ElementTraits& type = traits(form.originalType());
    for (const double limit : {type.smallestNormal, type.largest}) {
        const std::int64_t bin = type.isFloating() ? std::ilogb(limit) + kBias : first;
        if (bin > first - kFarthestLimit && bin < end + kFarthestLimit) {
            first = std::min(first, std::max<std::int64_t>(bin - 1, 0));
            end = std::max(end, std::min<std::int64_t>(bin + 2, std::ssize(all.bins)));
        }
    }
    return Histogram{static_cast<double>(first - kBias),
                     static_cast<double>(end - kBias),
                     {all.bins.begin() + first, all.bins.begin() + end}};
}

void CastOutcome::merge(const CastOutcome& other) {
    overflowing += other.overflowing;
    flushed += other.flushed;
    elements += other.elements;
}

std::span<const ElementType> castTargets() {
    return kTargets;
}

Result<CastOutcome> computeCastOutcome(const TensorSource& source, ElementType target, double scale, const Job& job) {
    const TensorForm& form = *source.form;
    const int mantissaBits = kMantissaBits.at(std::ranges::find(kTargets, target) - kTargets.begin());
    const ElementTraits& type = traits(target);
    // A tie goes to the even neighbour, which at the top is infinity for all but E4M3.
    const double tie = (type.largest + std::ldexp(0.5, std::ilogb(type.largest) - mantissaBits)) / scale;
    const double tooLarge = target == ElementType::Float8E4M3 ? std::nextafter(tie, HUGE_VAL) : tie;
    const double tooSmall = std::ldexp(type.smallestNormal, -mantissaBits - 1) / scale;
    const auto addBlock = [&](CastOutcome& part, const Region& block) -> Result<> {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readUnordered(source, block));
        constexpr double kLargest = std::numeric_limits<double>::max();
        part.overflowing +=
            countInRange(elements, {tooLarge, kLargest}) + countInRange(elements, {-kLargest, -tooLarge});
        part.flushed += countInRange(elements, {-tooSmall, tooSmall}) - countInRange(elements, {0, 0});
        part.elements += elements.size();
        return {};
    };
    return mergeOverBlocks(form, CastOutcome(), job.stop, addBlock);
}

} // namespace dumpscope
