#pragma once

#include "core/catalog/overflows.h"
#include "core/diagnose/carriers.h"
#include "core/diagnose/origins.h"

namespace dumpscope {

/// One execution, and the bad values that flow into it.
struct Visit {
    CallView call;
    ExecutionIndex execution = 0;
    std::uint32_t collectivesBefore = 0;
    /// As `Passes` tells.
    bool mayUseGradients = false;
    bool isInGradients = false;
    /// Something that it read was not dumped, so its inputs cannot clear it of inheriting.
    bool hasUnseenInputs = false;
    std::vector<Carrier*> read;
    /// The strongest carrier for each kind of bad value and each cause, so that a long list is searched once.
    std::vector<Carrier*> distinct;
    /// What began at its own outputs, by the kind of origin.
    std::map<OriginKind, CauseId> own;
};

/// Writes down the cause of each bad tensor of a place, once the walk has decided it.
class Ledger {
public:
    explicit Ledger(const Overflows& overflows) : m_overflows(overflows) {}

    Cause& causeOf(const Carrier& carrier) { return m_trace[carrier.cause]; }
    const Cause& causeOf(const Carrier& carrier) const { return m_trace[carrier.cause]; }
    const Carriers& carriers() const { return m_carriers; }

    Carrier& begin(const Visit& visit, const TensorView& tensor, Origin origin);
    /// The same, with one cause for all outputs of a call.
    Carrier& beginOnce(Visit& visit, const TensorView& tensor, const Origin& origin);
    Carrier& beginIndexFault(const Visit& visit, const TensorView& indices, const IndexFault& fault);
    /// Harmless values have turned harmful in this tensor.
    Carrier& turn(Visit& visit, const TensorView& tensor, const Carrier& source);
    /// The tensor shows the same values again.
    Carrier& passOn(const Visit& visit, const TensorView& tensor, Carrier& source);
    /// The tensor is what the call has made of them.
    Carrier& carry(const Visit& visit, const TensorView& tensor, const Carrier& source);
    /// The result of the call was not dumped, or it was written into an argument. The input then stands for it.
    void passOnUnseen(const Visit& visit, const Carrier& input);

    Trace finish();

private:
    Carrier& record(const Visit& visit, const TensorView& tensor, CauseId id, Handling handling);

    const Overflows& m_overflows;
    Trace m_trace;
    Carriers m_carriers{m_trace};
};

} // namespace dumpscope
