#include "core/tensor/pair_measure.h"

#include "core/tensor/block_walk.h"
#include "core/tensor/exact_spread.h"

#include <array>
#include <cmath>

namespace dumpscope {
namespace {

using BlockPair = std::pair<Elements, Elements>;

/// Reads the same places of both tensors: as they are stored where their layouts agree, else in logical order.
class PairReader {
public:
    PairReader(const TensorSource& first, const TensorSource& second) : m_first(first), m_second(second) {
        const TensorForm& form = *first.form;
        const bool isAlike = form.layout() == second.form->layout() && form.repeats() == 1 &&
                             form.deviceShape().has_value() == second.form->deviceShape().has_value();
        m_isFlat = isAlike && form.unorderedLayout() == Layout::rowMajor({form.layout().count()});
        m_isUnordered = m_isFlat || (isAlike && form.unorderedLayout() == form.layout());
    }

    /// Calls `add(part, block, elements)` for each block, and merges the parts.
    template <class Part, class Add>
    Result<Part> mergeOver(const Job& job, Add add) const {
        const auto addBlock = [&](Part& part, const Region& block) -> Result<> {
            if (job.stopped()) {
                return cancelled();
            }
            ASSIGN_OR_RETURN(const BlockPair elements, read(block, m_isUnordered));
            add(part, block, elements);
            return {};
        };
        const TensorForm& wider =
            traits(m_first.form->type()).bits >= traits(m_second.form->type()).bits ? *m_first.form : *m_second.form;
        if (m_isUnordered) {
            return mergeOverBlocks(wider, Part(), job.stop, addBlock);
        }
        return mergeOverRegions(splitInLogicalOrder(wholeRegion(shape()), elementsIn(4 * kBlockBytes, wider)), Part(),
                                addBlock);
    }

    /// The row-major position of the worst place, which lies in `run` of `block`.
    Result<std::int64_t> locate(Region block, Range run, const DifferenceRules& rules) const {
        if (m_isFlat) {
            block = {{block.front().begin + run.begin, block.front().begin + run.end}};
        }
        ASSIGN_OR_RETURN(const BlockPair elements, read(block, m_isFlat));
        // A flat block is now the run itself. Without its padding, any other was in an order of its own.
        if (m_isUnordered) {
            run = {0, elementCount(block)};
        }
        const auto at =
            run.begin + static_cast<std::int64_t>(findWorstPlace(elements.first.part(run.begin, run.size()),
                                                                 elements.second.part(run.begin, run.size()), rules));
        const Shape index = m_isFlat ? *m_first.form->layout().indexOf(block.front().begin + at) : indexIn(block, at);
        return Layout::rowMajor(shape()).offsetOf(index);
    }

private:
    const Shape& shape() const { return m_first.form->layout().shape(); }

    Result<BlockPair> read(const Region& block, bool unordered) const {
        const auto how = unordered ? &BlockReader::readUnordered : &BlockReader::readLogical;
        ASSIGN_OR_RETURN(const Elements first, (threadReader(0).*how)(m_first, block));
        ASSIGN_OR_RETURN(const Elements second, (threadReader(1).*how)(m_second, block));
        return BlockPair(first, second);
    }

    TensorSource m_first;
    TensorSource m_second;
    bool m_isFlat = false;
    bool m_isUnordered = false;
};

struct PairPart {
    Difference difference;
    bool isBitEqual = true;
    Region worstBlock;
    Range worstRun;
    Summary first;
    Summary second;

    void merge(const PairPart& other) {
        if (difference.isMilderThan(other.difference)) {
            worstBlock = other.worstBlock;
            worstRun = other.worstRun;
        }
        difference.merge(other.difference);
        isBitEqual &= other.isBitEqual;
        first.merge(other.first);
        second.merge(other.second);
    }
};

struct DivergenceSums {
    double p = 0;
    double q = 0;
    /// Of p ln(p / q).
    double terms = 0;

    void merge(const DivergenceSums& other) {
        p += other.p;
        q += other.q;
        terms += other.terms;
    }
};

double shareOf(double value, ValueRange range) {
    return std::max(range.high > range.low ? (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2) : value,
                    0x1p-23);
}

Result<double> measureDivergence(const TensorSource& first, ValueRange firstRange, const TensorSource& second,
                                 ValueRange secondRange, const Job& job) {
    const auto add = [&](DivergenceSums& sums, const Region& /*block*/, const BlockPair& elements) {
        std::array<double, 1024> a{};
        std::array<double, 1024> b{};
        for (std::size_t at = 0; at < elements.first.size(); at += a.size()) {
            const std::size_t count = std::min(a.size(), elements.first.size() - at);
            widen(elements.first.part(at, count), a.data());
            widen(elements.second.part(at, count), b.data());
            for (std::size_t i = 0; i < count; ++i) {
                if (std::isfinite(a[i]) && std::isfinite(b[i])) {
                    const double p = shareOf(a[i], firstRange);
                    const double q = shareOf(b[i], secondRange);
                    sums.merge({p, q, p * std::log(p / q)});
                }
            }
        }
    };
    ASSIGN_OR_RETURN(const DivergenceSums sums, PairReader(first, second).mergeOver<DivergenceSums>(job, add));
    return sums.p > 0 ? std::max(sums.terms / sums.p + std::log(sums.q / sums.p), 0.0) : 0;
}

Result<double> sampledScale(const TensorSource& source) {
    const Layout& layout = source.form->layout();
    Summary sample;
    for (const Region& region : regionsOfRange(layout.shape(), {0, std::min(layout.count(), kScaleSampleSize)})) {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(source, region));
        sample.merge(summarize(elements, source.form->originalType()));
    }
    return std::hypot(sample.moments.mean, sample.moments.spread);
}

ValueRange extremesOf(const Summary& summary) {
    return {toDouble(summary.min), toDouble(summary.max)};
}

} // namespace

Result<PairMeasurements> measurePair(const TensorSource& first, const TensorSource& second, const PairRequest& request,
                                     const Job& job, ProgressMeter* meter) {
    DifferenceRules rules = request.rules;
    if (request.scalesTolerance) {
        ASSIGN_OR_RETURN(const double scale, sampledScale(second));
        rules.tolerance.absolute = rules.tolerance.relative * scale;
    }
    const bool summarizesFirst = request.firstSummary || request.divergence;
    const bool summarizesSecond = request.secondSummary || request.divergence;
    const PairReader reader(first, second);
    const auto add = [&](PairPart& part, const Region& block, const BlockPair& elements) {
        const auto& [a, b] = elements;
        const LocatedDifference found = measureDifference(a, b, rules);
        const auto begin = static_cast<std::int64_t>(found.first);
        const bool isBitEqual = a.type == b.type && asText(a.bytes) == asText(b.bytes);
        const Summary ofFirst = summarizesFirst ? summarize(a, first.form->originalType()) : Summary();
        // Weights and inputs are mostly the same on both sides.
        const bool hasSameSummary =
            isBitEqual && summarizesFirst && first.form->originalType() == second.form->originalType();
        Summary ofSecond;
        if (summarizesSecond) {
            ofSecond = hasSameSummary ? ofFirst : summarize(b, second.form->originalType());
        }
        part.merge({.difference = found.difference,
                    .isBitEqual = isBitEqual,
                    .worstBlock = block,
                    .worstRun = {begin, begin + static_cast<std::int64_t>(found.count)},
                    .first = ofFirst,
                    .second = ofSecond});
        if (meter != nullptr) {
            meter->advance(a.size());
        }
    };
    ASSIGN_OR_RETURN(const PairPart all, reader.mergeOver<PairPart>(job, add));
    PairMeasurements measured{.difference = all.difference, .isBitEqual = all.isBitEqual, .tolerance = rules.tolerance};
    if (request.firstSummary) {
        ASSIGN_OR_RETURN(measured.firstSummary, withExactSpread(all.first, first, job));
    }
    if (request.secondSummary) {
        ASSIGN_OR_RETURN(measured.secondSummary, withExactSpread(all.second, second, job));
    }
    if (all.worstRun.size() > 0) {
        ASSIGN_OR_RETURN(measured.worst, reader.locate(all.worstBlock, all.worstRun, rules));
    }
    if (request.divergence) {
        ASSIGN_OR_RETURN(measured.divergence,
                         measureDivergence(first, extremesOf(all.first), second, extremesOf(all.second), job));
    }
    return measured;
}

} // namespace dumpscope
