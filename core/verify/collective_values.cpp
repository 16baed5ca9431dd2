#include "core/verify/collective_values.h"

#include "core/source/value_source.h"
#include "core/verify/statistic_bounds.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

constexpr std::int64_t kBlock = 65536;

/// Positions in the tensors end to end.
Checkable<std::vector<double>> readJoined(const std::vector<TensorView>& tensors, std::int64_t first,
                                          std::int64_t count) {
    std::vector<double> values;
    for (const TensorView& tensor : tensors) {
        const std::int64_t size = tensor.form().count().value_or(0);
        const Range part{std::max<std::int64_t>(first, 0), std::min(first + count, size)};
        first -= size;
        if (part.begin >= part.end) {
            continue;
        }
        const Result<ElementArray> elements = valuesOf(tensor).elements(tensor, part);
        if (!elements) {
            return unchecked(UncheckedReason::Unreadable);
        }
        std::ranges::copy(elements->values(), std::back_inserter(values));
    }
    return values;
}

/// What some elements of a result should be, and by how much rounding may change each.
struct ExpectedBlock {
    std::vector<double> values;
    std::vector<double> tolerances;
};

double reduced(Reduction reduction, double a, double b) {
    switch (reduction) {
    case Reduction::Maximum:
        return std::isnan(b) ? b : std::max(a, b);
    case Reduction::Minimum:
        return std::isnan(b) ? b : std::min(a, b);
    case Reduction::Sum:
    case Reduction::Average:
        break;
    }
    return a + b;
}

/// Each partial sum may be rounded to the tensors' type on its way from rank to rank.
Checkable<ExpectedBlock> reducedBlock(const Collective& collective, std::int64_t first, std::int64_t count) {
    ExpectedBlock block{.tolerances = std::vector<double>(static_cast<std::size_t>(count))};
    for (const Collective::Member& member : collective.members) {
        ASSIGN_OR_RETURN(const std::vector<double> sent, readJoined(member.sent, first, count));
        for (std::size_t i = 0; i < sent.size(); ++i) {
            block.tolerances[i] += std::abs(sent[i]);
        }
        if (block.values.empty()) {
            block.values = sent;
        } else {
            std::ranges::transform(block.values, sent, block.values.begin(),
                                   [&](double a, double b) { return reduced(*collective.reduction, a, b); });
        }
    }
    const auto ranks = static_cast<double>(collective.members.size());
    const ElementType type = collective.members.front().received.front().form().originalType();
    const double scale = collective.reduction == Reduction::Average ? 1 / ranks : 1;
    for (std::size_t i = 0; i < block.values.size(); ++i) {
        const double magnitude = block.tolerances[i];
        const bool mayOverflow = traits(type).isFloating() && !(magnitude < traits(type).largest);
        block.values[i] *= scale;
        block.tolerances[i] =
            mayOverflow ? INFINITY
                        : (ranks + 1) * (roundingShareOf(type) * magnitude * scale + traits(type).smallestNormal);
    }
    return block;
}

Checkable<ExpectedBlock> copiedBlock(const Collective::Member& sender, std::int64_t first, std::int64_t count) {
    ASSIGN_OR_RETURN(std::vector<double> sent, readJoined(sender.sent, first, count));
    return ExpectedBlock{std::move(sent), std::vector<double>(static_cast<std::size_t>(count))};
}

/// The elements of one rank's result that are wrong.
class WrongElements {
public:
    void compare(std::int64_t first, std::span<const double> dumped, const ExpectedBlock& expected) {
        for (std::size_t i = 0; i < dumped.size(); ++i) {
            const double right = expected.values[i];
            const bool isOpen = std::isinf(expected.tolerances[i]);
            const bool isSame = dumped[i] == right || (std::isnan(right) && std::isnan(dumped[i]));
            if (isOpen || isSame || std::abs(dumped[i] - right) <= expected.tolerances[i]) {
                continue;
            }
            m_last = first + static_cast<std::int64_t>(i);
            if (m_count++ == 0) {
                m_first = m_last;
                m_dumped = dumped[i];
                m_expected = right;
            }
        }
    }

    std::optional<Message> conflict() const {
        if (m_count == 0) {
            return std::nullopt;
        }
        return Message::plural("{0} element is wrong, at position {1}: it is {3}, and should be {4}.",
                               "{0} elements are wrong, from position {1} to {2}. The first is {3}, and should be {4}.",
                               m_count, m_first, m_last, shortText(m_dumped), shortText(m_expected));
    }

private:
    std::uint64_t m_count = 0;
    std::int64_t m_first = 0;
    std::int64_t m_last = 0;
    double m_dumped = 0;
    double m_expected = 0;
};

/// Truth values and narrow integers do not add up as numbers do.
bool canRecompute(const Collective& collective, const TensorView& tensor) {
    const ElementTraits& type = traits(tensor.form().originalType());
    const bool isCopy =
        collective.kind == Collective::Kind::AllGather || collective.kind == Collective::Kind::Broadcast;
    const bool addsExactly = type.bits >= 32 && collective.reduction != Reduction::Average;
    const bool isWhole = tensor.hasElements() && tensor.form().uncertainty() == LayoutUncertainty::None;
    // The values of ranks on several hosts are not fetched.
    return isWhole && valuesOf(tensor).host().empty() &&
           (isCopy || type.kind == ElementKind::Float || (!type.isFloating() && addsExactly));
}

/// The part that one rank sends in an all-gather, or gets in a reduce-scatter; else the whole.
Checkable<> checkPart(const Collective& collective, std::size_t part, std::span<WrongElements> wrong, const Job& job) {
    using enum Collective::Kind;
    const std::vector<Collective::Member>& members = collective.members;
    const std::int64_t size = std::min(countOf(members.front().sent), countOf(members.front().received));
    const std::int64_t start = static_cast<std::int64_t>(part) * size;
    for (std::int64_t first = 0; first < size && !job.stopped(); first += kBlock) {
        const std::int64_t count = std::min(kBlock, size - first);
        const bool isCopy = collective.kind == AllGather || collective.kind == Broadcast;
        const std::size_t sender = collective.kind == Broadcast ? *collective.sender : part;
        ASSIGN_OR_RETURN(const ExpectedBlock expected, isCopy ? copiedBlock(members[sender], first, count)
                                                              : reducedBlock(collective, start + first, count));
        const std::int64_t position = collective.kind == AllGather ? start + first : first;
        for (std::size_t member = 0; member < members.size(); ++member) {
            if (collective.kind != ReduceScatter || member == part) {
                ASSIGN_OR_RETURN(const std::vector<double> dumped,
                                 readJoined(members[member].received, position, count));
                wrong[member].compare(position, dumped, expected);
            }
        }
    }
    return {};
}

} // namespace

Checkable<MemberConflicts> recomputeCollective(const Collective& collective, const Job& job) {
    const auto hasValues = [&](const TensorView& tensor) { return canRecompute(collective, tensor); };
    for (const Collective::Member& member : collective.members) {
        if (!std::ranges::all_of(member.sent, hasValues) || !std::ranges::all_of(member.received, hasValues)) {
            return unchecked(UncheckedReason::NoValues);
        }
    }
    const bool isInParts =
        collective.kind == Collective::Kind::AllGather || collective.kind == Collective::Kind::ReduceScatter;
    std::vector<WrongElements> wrong(collective.members.size());
    for (std::size_t part = 0; part < (isInParts ? wrong.size() : 1); ++part) {
        RETURN_IF_ERROR(checkPart(collective, part, wrong, job));
    }
    MemberConflicts conflicts;
    std::ranges::transform(wrong, std::back_inserter(conflicts), &WrongElements::conflict);
    return conflicts;
}

} // namespace dumpscope
