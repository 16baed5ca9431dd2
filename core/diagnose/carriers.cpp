#include "core/diagnose/carriers.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace dumpscope {
namespace {

/// A tensor that was used this many calls ago may be used again.
constexpr ExecutionIndex kNearCalls = 8;
constexpr std::size_t kMostCandidates = 24;
/// Allows for a cast to a narrower type.
constexpr double kRounding = 0.01;

std::span<Carrier* const> latestOf(const std::vector<Carrier*>& carriers) {
    return std::span(carriers).last(std::min(carriers.size(), kMostCandidates));
}

bool isNear(const Carrier& carrier, ExecutionIndex execution) {
    return carrier.execution + kNearCalls >= execution;
}

std::optional<std::pair<std::size_t, std::int64_t>> rowKeyOf(const TensorView& tensor) {
    const std::optional<Shape>& shape = tensor.form().shape();
    if (!shape || shape->size() < 2) {
        return std::nullopt;
    }
    return std::pair(shape->size(), shape->back());
}

/// Whether the good values of `part`, times `sign`, lie among those of `whole`.
bool liesWithin(const TensorView& part, const TensorView& whole, double sign) {
    if (!hasGoodExtreme(part)) {
        return true;
    }
    const double slack = kRounding * goodMagnitude(whole);
    const double low = goodMinimum(whole).value_or(-HUGE_VAL) - slack;
    const double high = goodMaximum(whole).value_or(HUGE_VAL) + slack;
    return std::ranges::all_of(std::array{goodMinimum(part), goodMaximum(part)}, [&](std::optional<double> extreme) {
        return !extreme || (sign * *extreme >= low && sign * *extreme <= high);
    });
}

/// Whether values of the kinds in `from` can become those in `to` by being moved, cast or clamped.
bool hasKindsOf(const BadValues& from, const BadValues& to) {
    if (to.nan) {
        return from.nan || (to.isKindUnknown && from.hasInf());
    }
    const bool hasPositive = from.mayHideInf || from.posInf || from.atLargest;
    const bool hasNegative = from.mayHideInf || from.negInf || from.atLowest;
    return (hasPositive || !(to.posInf || to.atLargest)) && (hasNegative || !(to.negInf || to.atLowest));
}

BadValues negated(BadValues bad) {
    std::swap(bad.posInf, bad.negInf);
    std::swap(bad.atLargest, bad.atLowest);
    return bad;
}

bool isMultipleOrPart(const TensorView& a, const TensorView& b) {
    const std::int64_t first = a.form().count().value_or(0);
    const std::int64_t second = b.form().count().value_or(0);
    return first > 0 && second > 0 && std::max(first, second) % std::min(first, second) == 0;
}

bool haveSameBatch(const TensorView& a, const TensorView& b) {
    const std::optional<Shape>& first = a.form().shape();
    const std::optional<Shape>& second = b.form().shape();
    return first && second && !first->empty() && !second->empty() && first->front() == second->front();
}

} // namespace

void Carrier::take() {
    isTaken = true;
    if (original != nullptr) {
        original->isTaken = true;
    }
}

Carrier& Carriers::add(const Carrier& carrier, std::optional<std::int64_t> count) {
    Carrier& added = m_all.emplace_back(carrier);
    m_inOrder.push_back(&added);
    m_byTensor[added.tensor.id()] = &added;
    m_bySize[count.value_or(-1)].push_back(&added);
    // Tensors that are all NaN or all Inf have the same statistics whatever made them.
    if (hasGoodExtreme(added.tensor)) {
        m_byContent[contentOf(added.tensor).value_or(0)] = &added;
    }
    if (isHarmful(added)) {
        m_harmful.push_back(&added);
    } else if (added.handling == Handling::Computed && m_trace[added.cause].benignReason == BenignReason::Dropped) {
        m_computed.push_back(&added);
    }
    if (added.isGradient) {
        if (isHarmful(added) || added.handling == Handling::Computed) {
            m_latestGradient = stronger(&added, m_latestGradient);
        }
    } else if (isHarmful(added) && !isScalar(added.tensor)) {
        m_latestActivation = &added;
        if (const auto key = rowKeyOf(added.tensor)) {
            m_harmfulByRow[*key] = &added;
        }
    }
    return added;
}

Carrier* Carriers::of(TensorId tensor) const {
    const auto found = m_byTensor.find(tensor);
    return found == m_byTensor.end() ? nullptr : found->second;
}

int Carriers::strengthOf(const Carrier& carrier) const {
    if (isFault(carrier)) {
        return 3;
    }
    switch (carrier.handling) {
    case Handling::Mixed:
        return 2;
    case Handling::Computed:
        return 1;
    case Handling::Moved:
        break;
    }
    return 0;
}

Carrier* Carriers::stronger(Carrier* a, Carrier* b) const {
    if (a == nullptr || b == nullptr) {
        return a != nullptr ? a : b;
    }
    return strengthOf(*b) > strengthOf(*a) ? b : a;
}

bool Carriers::canExplain(const Carrier& source, const Arrival& arrival) const {
    if (arrival.bad.isOnlyNegative() && !source.bad.isOnlyNegative() && looksLikeMask(arrival.tensor)) {
        return false;
    }
    // A weight is bad in itself, unless this step has calculated it.
    if (arrival.tensor.role() == PortRole::Weight && !isFault(source) && source.handling == Handling::Moved) {
        return false;
    }
    if (isHarmful(source)) {
        return source.bad.isNonFinite() || !arrival.bad.nan;
    }
    if (hasKindsOf(source.bad, arrival.bad) && liesWithin(arrival.tensor, source.tensor, 1)) {
        return true;
    }
    const bool isSameSize = source.tensor.form().count() == arrival.tensor.form().count();
    return isSameSize && hasKindsOf(negated(source.bad), arrival.bad) && liesWithin(arrival.tensor, source.tensor, -1);
}

Carrier* Carriers::sourceOfSameSize(const Arrival& input) const {
    const auto sameSize = m_bySize.find(input.tensor.form().count().value_or(-1));
    if (sameSize == m_bySize.end()) {
        return nullptr;
    }
    const auto rankOf = [&](const Carrier& carrier) {
        // Of harmless ones, each is used once before any is used again.
        return std::pair(strengthOf(carrier), !isHarmful(carrier) && !carrier.isTaken);
    };
    Carrier* best = nullptr;
    // Of equals the latest counts, so most can be passed over without a look at their values.
    const std::span<Carrier* const> candidates = latestOf(sameSize->second);
    for (Carrier* carrier : std::views::reverse(candidates)) {
        if (best != nullptr && rankOf(*carrier) <= rankOf(*best)) {
            continue;
        }
        const bool isWeightOrData =
            (carrier->tensor.role() == PortRole::Weight) == (input.tensor.role() == PortRole::Weight);
        const bool isLatest = carrier == sameSize->second.back();
        const bool isAlive = isNear(*carrier, input.execution) || !carrier->isTaken || isLatest;
        const bool isWeightFromAfar = !isWeightOrData && !isNear(*carrier, input.execution) && !carrier->isGradient;
        if (isAlive && !isWeightFromAfar && canExplain(*carrier, input)) {
            best = carrier;
        }
    }
    return best;
}

Carrier* Carriers::sourceOfOtherSize(const Arrival& input) const {
    const bool isWeight = input.tensor.role() == PortRole::Weight;
    Carrier* best = nullptr;
    for (Carrier* carrier : latestOf(m_harmful)) {
        const bool isWaiting = !carrier->isTaken && !carrier->isGradient && !isScalar(carrier->tensor);
        const bool mayHoldWeights = carrier->tensor.meaning().effect == Effect::Communicates;
        const bool isAlive = isNear(*carrier, input.execution) || isWaiting;
        if (isAlive && (!isWeight || mayHoldWeights) && canExplain(*carrier, input)) {
            best = stronger(carrier, best);
        }
    }
    if (best != nullptr || isWeight) {
        return best;
    }
    if (input.mayUseGradients && m_latestGradient != nullptr && canExplain(*m_latestGradient, input)) {
        return m_latestGradient;
    }
    if (const auto key = rowKeyOf(input.tensor); key && m_harmfulByRow.contains(*key)) {
        if (Carrier* carrier = m_harmfulByRow.at(*key); canExplain(*carrier, input)) {
            return carrier;
        }
    }
    for (Carrier* carrier : latestOf(m_inOrder)) {
        const bool fitsInSize = carrier->handling != Handling::Moved || isMultipleOrPart(carrier->tensor, input.tensor);
        if (isNear(*carrier, input.execution) && fitsInSize && canExplain(*carrier, input)) {
            best = stronger(carrier, best);
        }
    }
    return best != nullptr ? best : waitingSourceOf(input);
}

Carrier* Carriers::waitingSourceOf(const Arrival& input) const {
    const bool isMask = looksLikeMask(input.tensor) || input.tensor.role() == PortRole::Mask ||
                        takesMaskedScores(input.tensor.meaning());
    if (isMask && !input.bad.nan) {
        return nullptr;
    }
    Carrier* latest = nullptr;
    for (Carrier* carrier : latestOf(m_computed)) {
        const bool isWaiting = !carrier->isTaken && !carrier->isGradient && !isScalar(carrier->tensor);
        const bool fitsInSize =
            isMultipleOrPart(carrier->tensor, input.tensor) || haveSameBatch(carrier->tensor, input.tensor);
        if (isWaiting && fitsInSize && hasKindsOf(carrier->bad, input.bad)) {
            latest = carrier;
        }
    }
    return latest;
}

Carrier* Carriers::sourceOf(const Arrival& input) const {
    if (hasGoodExtreme(input.tensor)) {
        if (const auto same = m_byContent.find(*contentOf(input.tensor)); same != m_byContent.end()) {
            return same->second;
        }
    }
    Carrier* sameSize = sourceOfSameSize(input);
    if (sameSize != nullptr && (isHarmful(*sameSize) || isNear(*sameSize, input.execution))) {
        return sameSize;
    }
    return stronger(sameSize, sourceOfOtherSize(input));
}

Carrier* Carriers::sourceOfUnseenInputs(const Arrival& output) const {
    const Effect effect = output.tensor.meaning().effect;
    if (looksLikeMask(output.tensor) || effect == Effect::Fills) {
        return nullptr;
    }
    if (output.mayUseGradients && m_latestGradient != nullptr) {
        return m_latestGradient;
    }
    if (!m_harmful.empty() && (output.mayUseGradients || isNear(*m_harmful.back(), output.execution))) {
        return m_harmful.back();
    }
    // A later token or layer may read what an earlier one left in a cache, but only NaN spreads that far unseen.
    if (m_latestActivation != nullptr && output.bad.nan) {
        return m_latestActivation;
    }
    const bool mixes = mixesElements(effectiveMeaning(output.tensor));
    Carrier* best = nullptr;
    for (Carrier* carrier : latestOf(m_inOrder)) {
        const bool isUsedAgain = !mixes && !looksMasked(output.tensor) && hasKindsOf(carrier->bad, output.bad);
        const bool isWaiting = !carrier->isTaken && isMultipleOrPart(carrier->tensor, output.tensor);
        if (isNear(*carrier, output.execution) && (isWaiting || isUsedAgain)) {
            best = stronger(carrier, best);
        }
    }
    return best;
}

Carrier* Carriers::latestUntakenNear(ExecutionIndex execution) const {
    if (m_inOrder.empty() || m_inOrder.back()->isTaken || !isNear(*m_inOrder.back(), execution)) {
        return nullptr;
    }
    return m_inOrder.back();
}

} // namespace dumpscope
