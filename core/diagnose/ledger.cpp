#include "core/diagnose/ledger.h"

#include "core/diagnose/outcomes.h"

#include <algorithm>

namespace dumpscope {
namespace {

Handling handlingAfter(const Visit& visit, Handling before, const BadValues& bad) {
    const Meaning& meaning = visit.call.meaning;
    if (before == Handling::Mixed || !isArithmetic(meaning)) {
        return before;
    }
    return bad.nan && mixesElements(meaning) ? Handling::Mixed : Handling::Computed;
}

} // namespace

Carrier& Ledger::turn(Visit& visit, const TensorView& tensor, const Carrier& source) {
    const bool isUndecidedPadding = m_trace[source.cause].benignReason == BenignReason::UnknownPadding;
    if (isUndecidedPadding) {
        return carry(visit, tensor, source);
    }
    return beginOnce(visit, tensor, {OriginKind::Turned, BenignReason::Dropped, source.tensor.id()});
}

void Ledger::passOnUnseen(const Visit& visit, const Carrier& input) {
    const CallView& call = visit.call;
    Cause& cause = m_trace[input.cause];
    const bool isWrittenOver = call.meaning.isInPlace && input.tensor.slot() == 0 && !isArithmetic(call.meaning);
    const bool mayDrop = call.meaning.effect == Effect::Selects || call.meaning.effect == Effect::Compares;
    if (mayDrop || isWrittenOver || !input.bad.any() || call.inputs.empty()) {
        return;
    }
    if (cause.originKind == OriginKind::Unwritten && isGarbage(cause.benignReason) && isArithmetic(call.meaning)) {
        cause.benignReason = BenignReason::UnknownEffect;
    }
    Carrier result = input;
    result.handling = handlingAfter(visit, input.handling, input.bad);
    result.isTaken = false;
    result.original = nullptr;
    m_carriers.add(result, call.inputs.front().form().count());
}

Carrier& Ledger::passOn(const Visit& visit, const TensorView& tensor, Carrier& source) {
    Carrier& carrier = record(visit, tensor, source.cause, source.handling);
    if (tensor.io() == Direction::Output) {
        source.take();
    } else {
        carrier.isTaken = true;
        carrier.original = source.original != nullptr ? source.original : &source;
    }
    return carrier;
}

Carrier& Ledger::carry(const Visit& visit, const TensorView& tensor, const Carrier& source) {
    return record(visit, tensor, source.cause, handlingAfter(visit, source.handling, BadValues(tensor)));
}

Carrier& Ledger::beginOnce(Visit& visit, const TensorView& tensor, const Origin& origin) {
    if (const auto known = visit.own.find(origin.kind); known != visit.own.end()) {
        return record(visit, tensor, known->second, Handling::Computed);
    }
    Carrier& carrier = begin(visit, tensor, origin);
    visit.own[origin.kind] = carrier.cause;
    return carrier;
}

Carrier& Ledger::beginIndexFault(const Visit& visit, const TensorView& indices, const IndexFault& fault) {
    m_trace.indexFaults.emplace(indices.id(), fault);
    return begin(visit, indices, {OriginKind::IndexOutOfRange});
}

Carrier& Ledger::begin(const Visit& visit, const TensorView& tensor, Origin origin) {
    const bool mayBePadding = BadValues(tensor).any() && tensor.form().mayIncludePadding() && !isUniform(tensor);
    const bool isExplained = origin.kind == OriginKind::Placed || origin.kind == OriginKind::Unwritten;
    if (mayBePadding && !isExplained && m_overflows.recordOf(tensor) == nullptr) {
        origin.reason = BenignReason::UnknownPadding;
    }
    const CauseId id(m_trace.causes.size());
    m_trace.causes.push_back({.tensor = tensor.id(),
                              .originKind = origin.kind,
                              .benignReason = origin.reason,
                              .source = origin.source,
                              .collectivesBefore = visit.collectivesBefore,
                              .position = visit.execution,
                              .isInGradients = visit.isInGradients});
    const bool isComputed =
        origin.kind == OriginKind::Singular || origin.kind == OriginKind::Turned ||
        (origin.kind == OriginKind::Collective && !isGarbage(origin.reason) && isArithmetic(visit.call.meaning));
    return record(visit, tensor, id, isComputed ? Handling::Computed : Handling::Moved);
}

Carrier& Ledger::record(const Visit& visit, const TensorView& tensor, CauseId id, Handling handling) {
    Cause& cause = m_trace[id];
    if (!cause.isFault() && tensor.io() == Direction::Output && survivesIn(cause, tensor)) {
        cause.benignReason = BenignReason::None;
    }
    m_trace.marks.push_back({tensor.id(), Role::Inherited, id});
    return m_carriers.add({.tensor = tensor,
                           .bad = BadValues(tensor),
                           .cause = id,
                           .execution = visit.execution,
                           .handling = handling,
                           .isGradient = visit.mayUseGradients},
                          tensor.form().count());
}

Trace Ledger::finish() {
    std::ranges::sort(m_trace.marks, {}, &Mark::tensor);
    // If the values that turned were a fault anyway, the turn is only a consequence.
    for (std::size_t index = 0; index < m_trace.causes.size(); ++index) {
        const Cause& cause = m_trace.causes[index];
        if (cause.originKind != OriginKind::Turned) {
            continue;
        }
        if (const CauseId source = m_trace.markOf(*cause.source)->cause; m_trace[source].isFault()) {
            m_trace.adopt(CauseId(index), source);
        }
    }
    return std::move(m_trace);
}

} // namespace dumpscope
