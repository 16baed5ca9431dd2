#include "core/explore/elements.h"

#include "core/explore/plane.h"
#include "core/tensor/block_walk.h"
#include "core/tensor/kernels/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::int64_t kSlabsAtOnce = 64;

/// Tells from a summary whether any of its elements match, and from a value whether it does.
struct Matcher {
    Sought sought;
    Summary whole;
    ElementType limits;

    bool anyIn(const Summary& part) const {
        const std::array matches{part.nan > 0,
                                 part.posInf + part.negInf > 0,
                                 part.posInf > 0,
                                 part.negInf > 0,
                                 part.saturated > 0 && traits(limits).isFloating(),
                                 part.finite() > 0 && compare(part.min, whole.min) == 0,
                                 part.finite() > 0 && compare(part.max, whole.max) == 0};
        return matches.at(static_cast<std::size_t>(sought));
    }

    bool matches(double value, const Elements& elements, std::size_t at) const {
        if (sought == Sought::Minimum || sought == Sought::Maximum) {
            const Number& extreme = sought == Sought::Minimum ? whole.min : whole.max;
            return value == toDouble(extreme) && compare(numberAt(elements, at), extreme) == 0;
        }
        const Health health = healthOf(value, limits);
        return isBad(health) && (soughtFor(health) == sought || (sought == Sought::Inf && std::isinf(value)));
    }
};

Result<std::vector<Range>> runsIn(const TensorSource& source, const Matcher& matcher, Range positions) {
    std::vector<Range> runs;
    std::vector<double> values;
    std::int64_t position = positions.begin;
    for (const Region& region : regionsOfRange(source.form->layout().shape(), positions)) {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(source, region));
        values.resize(matcher.anyIn(summarize(elements, matcher.limits)) ? elements.size() : 0);
        widen(elements.part(0, values.size()), values.data());
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (const auto at = position + static_cast<std::int64_t>(i); matcher.matches(values[i], elements, i)) {
                (runs.empty() || runs.back().end != at ? runs.emplace_back(Range{at, at}) : runs.back()).end = at + 1;
            }
        }
        position += elementCount(region);
    }
    return runs;
}

} // namespace

Health healthOf(double value, ElementType limits) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? Health::NaN : value > 0 ? Health::PosInf : Health::NegInf;
    }
    return traits(limits).isFloating() && std::abs(value) == traits(limits).largest ? Health::Saturated : Health::Clean;
}

Sought soughtFor(Health bad) {
    return bad == Health::NaN      ? Sought::NaN
           : bad == Health::PosInf ? Sought::PosInf
           : bad == Health::NegInf ? Sought::NegInf
                                   : Sought::Saturated;
}

Number numberAt(const Elements& elements, std::size_t at) {
    if (!traits(elements.type).isFloating()) {
        return summarize(elements.part(at, 1), elements.type).max;
    }
    double value = 0;
    widen(elements.part(at, 1), &value);
    return value;
}

std::string valueText(const Elements& elements, std::size_t at, bool exact) {
    if (traits(elements.type).kind == ElementKind::Complex) {
        const Elements parts{partTypeOf(elements.type), elements.part(at, 1).bytes};
        const std::string imaginary = valueText(parts, 1, exact);
        return fmt::format("{}{}{}j", valueText(parts, 0, exact), imaginary.starts_with('-') ? "" : "+", imaginary);
    }
    const Number number = numberAt(elements, at);
    if (elements.type == ElementType::Bool) {
        return toDouble(number) != 0 ? "true" : "false";
    }
    return exact ? exactText(number) : shortText(number);
}

std::string bitsText(const Elements& elements, std::size_t at) {
    std::string digits;
    for (const std::byte byte : elements.part(at, 1).bytes) {
        digits.insert(0, fmt::format("{:02x}", std::to_integer<unsigned>(byte)));
    }
    return "0x" + digits.substr(traits(elements.type).bits < 8 ? 1 : 0);
}

Result<std::span<double>> readValues(const TensorSource& source, const Region& region, std::size_t reader) {
    thread_local std::array<std::vector<double>, 2> buffers;
    ASSIGN_OR_RETURN(const Elements elements, threadReader(reader).readLogical(source, region));
    std::vector<double>& values = buffers.at(reader);
    values.resize(std::max(values.size(), elements.size()));
    widen(elements, values.data());
    return std::span(values).first(elements.size());
}

Result<Number> readNumber(const TensorView& tensor, std::int64_t position) {
    ASSIGN_OR_RETURN(const OpenTensor open, OpenTensor::open(tensor));
    const Region one = regionAt(indexAt(tensor.form().layout().shape(), position));
    ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(open.source(), one));
    return numberAt(elements, 0);
}

Result<> forEachRun(const TensorView& tensor, Sought sought, Range positions, SearchDirection direction,
                    const RunHandler& handle, const Job& job) {
    RETURN_IF_ERROR(scanTensor(tensor, job));
    ASSIGN_OR_RETURN(const OpenTensor open, OpenTensor::open(tensor));
    const Summary* summary = tensor.statistics().computed();
    if (summary == nullptr) {
        return {};
    }
    const Matcher matcher{sought, *summary, tensor.form().originalType()};
    const bool isForward = direction == SearchDirection::Forward;
    const std::int64_t slab = elementsIn(kBlockBytes, tensor.form());
    const std::int64_t slabs = matcher.anyIn(*summary) ? divideUp(positions.size(), slab) : 0;
    for (std::int64_t done = 0, batch = 1; done < slabs; done += batch, batch = std::min(2 * batch, kSlabsAtOnce)) {
        if (job.stopped()) {
            return cancelled();
        }
        std::vector<Result<std::vector<Range>>> found(std::min(batch, slabs - done));
        parallelFor(found.size(), [&](std::size_t i) {
            const std::int64_t number = done + static_cast<std::int64_t>(i);
            const std::int64_t begin = positions.begin + slab * (isForward ? number : slabs - 1 - number);
            found[i] = runsIn(open.source(), matcher, {begin, std::min(begin + slab, positions.end)});
        });
        for (Result<std::vector<Range>>& outcome : found) {
            ASSIGN_OR_RETURN(const std::vector<Range> runs, std::move(outcome));
            if (!(isForward ? std::all_of(runs.begin(), runs.end(), handle)
                            : std::all_of(runs.rbegin(), runs.rend(), handle))) {
                return {};
            }
        }
    }
    return {};
}

Result<std::optional<std::int64_t>> findElement(const TensorView& tensor, Sought sought,
                                                std::optional<std::int64_t> from, SearchDirection direction,
                                                const Job& job) {
    const bool isForward = direction == SearchDirection::Forward;
    const std::int64_t cut = from ? *from + (isForward ? 1 : 0) : 0;
    const Range before{0, cut};
    const Range after{cut, tensor.form().layout().count()};
    std::optional<std::int64_t> found;
    const auto take = [&](Range run) {
        found = isForward ? run.begin : run.end - 1;
        return false;
    };
    RETURN_IF_ERROR(forEachRun(tensor, sought, isForward ? after : before, direction, take, job));
    if (!found) {
        RETURN_IF_ERROR(forEachRun(tensor, sought, isForward ? before : after, direction, take, job));
    }
    return found;
}

} // namespace dumpscope
