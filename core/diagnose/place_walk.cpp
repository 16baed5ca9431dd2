#include "core/diagnose/place_walk.h"

#include "core/catalog/call.h"
#include "core/diagnose/index_check.h"
#include "core/diagnose/ledger.h"
#include "core/diagnose/outcomes.h"
#include "core/diagnose/passes.h"

#include <algorithm>
#include <unordered_set>

namespace dumpscope {
namespace {

/// How far from a backward call the gradients that it does not list may first show.
constexpr ExecutionIndex kNearGradients = 4;

/// Goes through the executions of a place in order.
class Walk {
public:
    Walk(const Catalog& catalog, const Flow& flow, const Overflows& overflows, const GradientUses& uses, const Job& job)
        : m_catalog(catalog), m_flow(flow), m_overflows(overflows), m_job(job), m_passes(catalog, flow, uses) {}

    Result<Trace> run() {
        for (const ExecutionIndex execution : visitingOrder()) {
            if (m_job.stopped()) {
                return cancelled();
            }
            visit(execution);
        }
        for (const Carrier& carrier : m_carriers.all()) {
            judgeIfUnused(carrier);
        }
        return m_ledger.finish();
    }

private:
    TensorView firstOf(ExecutionIndex execution) const { return m_catalog[m_flow.executions()[execution]]; }

    /// MindSpore saves weights after the step, and msprobe lists a module's weight gradients before its backward call.
    std::vector<ExecutionIndex> visitingOrder() const {
        std::vector<ExecutionIndex> order;
        std::vector<ExecutionIndex> last;
        for (ExecutionIndex execution = 0; execution < m_flow.executions().size(); ++execution) {
            const TensorView first = firstOf(execution);
            if (first.callKind() == CallKind::Parameter && first.framework() != Framework::PyTorch) {
                last.push_back(execution);
                continue;
            }
            order.push_back(execution);
            if (order.size() > 1 && first.callKind() == CallKind::Module && first.pass() == Pass::Backward) {
                const TensorView before = firstOf(order[order.size() - 2]);
                if (before.callKind() == CallKind::ParameterGradients && before.module() == first.module()) {
                    std::swap(order.back(), order[order.size() - 2]);
                }
            }
        }
        order.insert(order.end(), last.begin(), last.end());
        return order;
    }

    bool isOfInterest(const TensorView& first, std::span<const TensorView> tensors) const {
        if (first.meaning().effect == Effect::Allocates || m_overflows.recordOf(first) != nullptr) {
            return true;
        }
        return std::ranges::any_of(tensors, [&](const TensorView& tensor) {
            return BadValues(tensor).any() || (!m_garbage.empty() && m_garbage.contains(contentOf(tensor).value_or(0)));
        });
    }

    void visit(ExecutionIndex execution) {
        const TensorView first = firstOf(execution);
        const std::vector<TensorView> tensors = first.siblings();
        const std::optional<IndexFault> indexFault = checkIndices(tensors);
        if (indexFault || isOfInterest(first, tensors)) {
            Visit visit{.call = CallView(first),
                        .execution = execution,
                        .collectivesBefore = m_collectives,
                        .mayUseGradients = m_passes.mayUseGradients(execution),
                        .isInGradients = m_passes.isInGradients(execution)};
            if (indexFault) {
                read(visit, m_ledger.beginIndexFault(visit, m_catalog[indexFault->indices], *indexFault));
            }
            judge(visit, tensors);
        } else {
            dropUnseenInputs(execution, first);
        }
        if (first.meaning().effect == Effect::Communicates) {
            ++m_collectives;
        }
    }

    void judge(Visit& visit, std::span<const TensorView> tensors) {
        const CallView& call = visit.call;
        for (const TensorView& tensor : tensors) {
            if (!isPort(tensor.io()) && BadValues(tensor).any()) {
                m_ledger.begin(visit, tensor, {OriginKind::Unwritten, BenignReason::Buffer});
            }
        }
        gatherInputs(visit);
        for (const TensorView& output : call.outputs) {
            if (call.meaning.effect == Effect::Allocates || BadValues(output).any()) {
                judgeOutput(visit, output);
            }
        }
        for (Carrier* input : visit.read) {
            judgeUse(visit, *input);
        }
        if (m_overflows.recordOf(call.first) != nullptr && !call.hasBadOutput && visit.read.empty()) {
            m_ledger.begin(visit, call.outputs.empty() ? call.first : call.outputs.front(), {OriginKind::Flagged});
        }
    }

    /// For a call with good results.
    void dropUnseenInputs(ExecutionIndex execution, const TensorView& first) {
        for (const Flow::Link& link : m_flow.linksInto(execution)) {
            Carrier* source = link.output ? m_carriers.of(*link.output) : nullptr;
            if (source != nullptr && usesValues(first.meaning())) {
                source->take();
            }
        }
        const Meaning& meaning = effectiveMeaning(first);
        const bool drops = meaning.effect == Effect::Selects || meaning.effect == Effect::Compares ||
                           meaning.family == Family::Exponential || takesMaskedScores(meaning);
        if (drops && first.io() == Direction::Output && meaning.family != Family::Choice) {
            Carrier* source = m_carriers.latestUntakenNear(execution);
            if (source != nullptr && source->handling != Handling::Mixed) {
                source->take();
            }
        }
    }

    void gatherInputs(Visit& visit) {
        const CallView& call = visit.call;
        std::unordered_map<TensorId, TensorId> producers;
        for (const Flow::Link& link : m_flow.linksInto(visit.execution)) {
            if (link.output && link.input && m_catalog[*link.input].statistics().known()) {
                producers[*link.input] = *link.output;
            } else if (Carrier* source = link.output ? m_carriers.of(*link.output) : nullptr) {
                read(visit, *source);
            }
        }
        const std::optional<NodeRef>& node = m_flow.nodeOf(visit.execution);
        const bool isWhollyLinked = node && m_flow.linksInto(visit.execution).size() >= node->node().inputs.size();
        visit.hasUnseenInputs = !call.showsInputs && (!isWhollyLinked || call.first.callKind() == CallKind::Parameter);

        for (const TensorView& input : call.inputs) {
            const auto producer = producers.find(input.id());
            Carrier* carrier =
                admit(visit, input, producer != producers.end() ? std::optional(producer->second) : std::nullopt);
            if (carrier != nullptr && !call.isDestination(input)) {
                read(visit, *carrier);
            }
        }
    }

    /// Gives an input its cause. Null if it is good, or shows the call's own result.
    Carrier* admit(Visit& visit, const TensorView& input, std::optional<TensorId> producer) {
        const CallView& call = visit.call;
        const Arrival arrival{input, BadValues(input), visit.execution, visit.mayUseGradients};
        if (!arrival.bad.any()) {
            const auto garbage = m_garbage.empty() ? m_garbage.end() : m_garbage.find(contentOf(input).value_or(0));
            return garbage == m_garbage.end() ? nullptr : &m_ledger.passOn(visit, input, *garbage->second);
        }
        if (Carrier* source = producer ? m_carriers.of(*producer) : nullptr) {
            return &m_ledger.passOn(visit, input, *source);
        }
        const bool keepsValues = call.meaning.effect == Effect::Moves || call.meaning.effect == Effect::Casts;
        const bool mayBeOwnResult = !keepsValues && call.equalsAnOutput(input);
        if (producer && isGood(m_catalog[*producer])) {
            const Origin changed{.kind = OriginKind::Unrecorded, .source = producer};
            if (mayBeOwnResult) {
                return nullptr;
            }
            return &m_ledger.begin(visit, input,
                                   call.isDestination(input) ? originOfInput(m_catalog, call, input) : changed);
        }
        if (Carrier* source = m_carriers.sourceOf(arrival)) {
            // What a destination held before is of no concern, unless it is a buffer that is known already.
            if (!call.isDestination(input) || m_ledger.causeOf(*source).originKind == OriginKind::Unwritten) {
                return &m_ledger.passOn(visit, input, *source);
            }
        }
        if (call.isDestination(input)) {
            return &m_ledger.begin(visit, input, originOfInput(m_catalog, call, input));
        }
        if (Carrier* source = sourceInRecentForwardCalls(visit, input)) {
            return &inheritFromForward(visit, input, *source);
        }
        if (mayBeOwnResult && call.meaning.family == Family::Reduce) {
            return nullptr;
        }
        return &m_ledger.begin(visit, input, originOfInput(m_catalog, call, input));
    }

    void read(Visit& visit, Carrier& carrier) const {
        constexpr std::size_t kMostDistinct = 16;
        visit.read.push_back(&carrier);
        const auto isAlike = [&](const Carrier* other) {
            return other->cause == carrier.cause && other->bad == carrier.bad && other->handling == carrier.handling;
        };
        if (visit.distinct.size() == kMostDistinct) {
            visit.distinct.back() = m_carriers.stronger(visit.distinct.back(), &carrier);
        } else if (std::ranges::none_of(visit.distinct, isAlike)) {
            visit.distinct.push_back(&carrier);
        }
    }

    /// What a backward call has kept from its forward call is not among its inputs.
    Carrier* sourceInForwardCall(ExecutionIndex backward) {
        const std::optional<ExecutionIndex> forward =
            holdsOnlyGradients(firstOf(backward).execution()) ? m_passes.forwardOf(backward) : std::nullopt;
        if (!forward) {
            return nullptr;
        }
        Carrier* best = nullptr;
        for (const TensorView& tensor : firstOf(*forward).siblings()) {
            Carrier* carrier = m_carriers.of(tensor.id());
            if (carrier != nullptr && reachesGradient(m_ledger.causeOf(*carrier), *carrier, tensor.meaning())) {
                best = m_carriers.stronger(carrier, best);
            }
        }
        return best;
    }

    /// A backward call may list only some of its gradients.
    Carrier* sourceInRecentForwardCalls(const Visit& visit, const TensorView& input) {
        Carrier* best = nullptr;
        for (ExecutionIndex back = 0; visit.mayUseGradients && back <= std::min(kNearGradients, visit.execution);
             ++back) {
            best = m_carriers.stronger(best, sourceInForwardCall(visit.execution - back));
        }
        return input.role() == PortRole::Weight ? nullptr : best;
    }

    Carrier& inheritFromForward(Visit& visit, const TensorView& gradient, Carrier& source) {
        if (m_carriers.isHarmful(source)) {
            return m_ledger.carry(visit, gradient, source);
        }
        return m_ledger.turn(visit, gradient, source);
    }

    /// A module's outputs repeat those of the calls inside it.
    Carrier* sourceInside(const Visit& visit, const Arrival& output) const {
        const bool isWrapper = m_flow.isWrapper(visit.execution);
        if (!isWrapper && output.tensor.callKind() != CallKind::Module) {
            return nullptr;
        }
        Carrier* source = m_carriers.sourceOf(output);
        if (source == nullptr || source->execution == visit.execution) {
            return source != nullptr && source->tensor.io() == Direction::Output ? source : nullptr;
        }
        const std::string& inner = source->tensor.module();
        const std::string& outer = output.tensor.module();
        const bool isInside =
            inner.starts_with(outer + '.') || (inner == outer && source->tensor.callKind() == CallKind::Api);
        return isWrapper || isInside ? source : nullptr;
    }

    void judgeOutput(Visit& visit, const TensorView& output) {
        const CallView& call = visit.call;
        const Arrival arrival{output, BadValues(output), visit.execution, visit.mayUseGradients};
        if (const std::optional<Origin> unwritten = originOfUnwritten(call, output, m_job)) {
            Carrier& carrier = m_ledger.begin(visit, output, *unwritten);
            if (call.meaning.effect == Effect::Allocates && output.statistics().known() && !isUniform(output)) {
                m_garbage[*contentOf(output)] = &carrier;
            }
            return;
        }
        Carrier* inside = sourceInside(visit, arrival);
        Carrier* source = strongestSource(visit, output, visit.distinct);
        if (inside != nullptr && m_carriers.stronger(inside, source) == inside) {
            m_ledger.passOn(visit, output, *inside);
            return;
        }
        if (visit.hasUnseenInputs && output.callKind() != CallKind::Saved) {
            if (Carrier* unseen = m_carriers.sourceOfUnseenInputs(arrival)) {
                source = m_carriers.stronger(source, strongestSource(visit, output, std::array{unseen}));
            }
        }
        if (source != nullptr) {
            follow(visit, output, *source);
        } else if (Carrier* inForward = sourceInForwardCall(visit.execution)) {
            inheritFromForward(visit, output, *inForward);
        } else {
            beginAtOutput(visit, output);
        }
    }

    Carrier* strongestSource(const Visit& visit, const TensorView& output, std::span<Carrier* const> inputs) const {
        Carrier* best = nullptr;
        for (Carrier* input : inputs) {
            const Cause& cause = m_ledger.causeOf(*input);
            if (!cause.isFault() && passageOf(visit.call, cause, *input, output) == Passage::Unrelated) {
                continue;
            }
            // Between equals, the one that is NaN already, and then the earlier cause.
            const bool isPreferred =
                best != nullptr && std::pair(!input->bad.nan, input->cause) < std::pair(!best->bad.nan, best->cause);
            best = isPreferred ? m_carriers.stronger(input, best) : m_carriers.stronger(best, input);
        }
        return best;
    }

    void follow(Visit& visit, const TensorView& output, Carrier& source) {
        source.take();
        Cause& cause = m_ledger.causeOf(source);
        if (!cause.isFault() && passageOf(visit.call, cause, source, output) == Passage::Turned) {
            m_ledger.turn(visit, output, source);
            return;
        }
        // The finding names the first call that passes the values on, and not a test of them before it.
        const bool wasOnlyLookedAt = cause.originKind == OriginKind::Unrecorded && !m_passedOn.contains(source.cause);
        if (wasOnlyLookedAt && source.execution == visit.execution) {
            cause.tensor = source.tensor.id();
            cause.position = visit.execution;
        }
        m_passedOn.insert(source.cause);
        m_ledger.carry(visit, output, source);
    }

    void beginAtOutput(Visit& visit, const TensorView& output) {
        std::optional<CallView> forward;
        if (holdsOnlyGradients(output.execution())) {
            if (const std::optional<ExecutionIndex> found = m_passes.forwardOf(visit.execution)) {
                forward.emplace(firstOf(*found));
            }
        }
        m_ledger.beginOnce(visit, output, originOfOutput(visit.call, forward ? &*forward : nullptr, output));
    }

    /// What the call has done with an input that has been harmless so far.
    void judgeUse(const Visit& visit, Carrier& input) {
        const CallView& call = visit.call;
        if (!usesValues(call.meaning)) {
            return;
        }
        input.take();
        Cause& cause = m_ledger.causeOf(input);
        if (!call.hasKnownOutput && !m_flow.isWrapper(visit.execution)) {
            m_ledger.passOnUnseen(visit, input);
        }
        if (!cause.isFault() && survivesUse(m_catalog, cause, input, call, m_passes.useOf(call.first))) {
            cause.benignReason = BenignReason::None;
        }
    }

    void judgeIfUnused(const Carrier& carrier) {
        Cause& cause = m_ledger.causeOf(carrier);
        if (carrier.isTaken || cause.isFault() || cause.originKind == OriginKind::Placed || !carrier.bad.any()) {
            return;
        }
        const std::optional<ExecutionIndex> backward = m_passes.backwardOf(carrier.execution);
        if (isResult(m_catalog, cause, carrier, backward ? std::optional(firstOf(*backward)) : std::nullopt)) {
            cause.benignReason = BenignReason::None;
            cause.mayYetDieOut = carrier.handling != Handling::Mixed;
        }
    }

    const Catalog& m_catalog;
    const Flow& m_flow;
    const Overflows& m_overflows;
    const Job& m_job;
    Passes m_passes;
    Ledger m_ledger{m_overflows};
    const Carriers& m_carriers = m_ledger.carriers();
    /// Fresh buffers by content, with bad values or not.
    std::unordered_map<std::uint64_t, Carrier*> m_garbage;
    std::unordered_set<CauseId> m_passedOn;
    std::uint32_t m_collectives = 0;
};

} // namespace

Result<PlaceTrace> walkPlace(const Catalog& catalog, ChunkRange chunks, const Overflows& overflows,
                             const GradientUses& uses, const Job& job) {
    bool hasBadValues = false;
    bool awaitedScan = false;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) {
            awaitedScan = awaitedScan || tensor.awaitsScan();
            hasBadValues = hasBadValues || BadValues(tensor).any();
        });
    }
    ASSIGN_OR_RETURN(const Flow flow, Flow::of(catalog, chunks, {.usesGraph = hasBadValues, .infers = false}, job));
    ASSIGN_OR_RETURN(Trace trace, Walk(catalog, flow, overflows, uses, job).run());
    return PlaceTrace{std::move(trace), awaitedScan};
}

} // namespace dumpscope
