#include "core/diagnose/place_walk.h"

#include "core/base/text.h"
#include "core/catalog/call.h"
#include "core/diagnose/bad_values.h"
#include "core/diagnose/benign.h"
#include "core/diagnose/index_check.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

/// One execution, and what has been found to flow into it.
struct Visit : CallTensors {
    bool isCollective() const { return meaning.effect == Effect::Communicates; }

    ExecutionIndex execution;
    /// The earliest of those that came in.
    std::optional<CauseId> fault;
    std::vector<CauseId> benignInputs;
    /// Something that it read was not dumped, so its inputs cannot clear it of inheriting.
    bool hasUnknownInputs = false;
};

bool takesNonFiniteScalar(const TensorView& tensor) {
    return std::ranges::any_of(tensor.arguments(), [](const Argument& argument) {
        return !argument.isDefault && argument.value.hasNonFinite();
    });
}

double shareOfRange(const Visit& visit) {
    double share = visit.inputs.empty() ? 1 : 0;
    for (const TensorView& input : visit.inputs) {
        const double own =
            input.statistics().largestMagnitude().value_or(NAN) / traits(input.form().originalType()).largest;
        share = std::max(share, own < 1 && !BadValues(input).any() ? own : 1);
    }
    return share;
}

/// Goes through the executions of a place in order.
class Walk {
public:
    Walk(const Catalog& catalog, const Flow& flow, const Overflows& overflows)
        : m_catalog(catalog), m_flow(flow), m_overflows(overflows) {}

    Result<PlaceTrace> run(const Job& job) {
        // Modules repeat the tensors of their calls, and MindSpore saves weights after the step: neither can be first.
        for (const bool isLate : {false, true}) {
            for (ExecutionIndex execution = 0; execution < m_flow.executions().size() && !job.stopped(); ++execution) {
                if (const TensorView first = m_catalog[m_flow.executions()[execution]];
                    isLate == (m_flow.isWrapper(execution) || first.callKind() == CallKind::Parameter)) {
                    visit(execution, first, isLate);
                }
            }
        }
        for (Cause& cause : m_result.trace.causes) {
            if (cause.needsProof) {
                cause.benignReason = BenignReason::None;
            }
        }
        std::ranges::sort(m_result.trace.marks, {}, &Mark::tensor);
        if (job.stopped()) {
            return cancelled();
        }
        return std::move(m_result);
    }

private:
    Cause& cause(CauseId id) { return m_result.trace.causes[id.index()]; }

    /// Most executions have nothing to do with any bad value.
    bool isOfInterest(const Visit& visit, std::span<const TensorView> tensors) const {
        if (visit.isCollective() || visit.meaning.effect == Effect::Allocates ||
            (visit.meaning.family == Family::Softmax && m_latestMask)) {
            return true;
        }
        return std::ranges::any_of(tensors, [&](const TensorView& t) {
            return BadValues(t).any() || (!m_garbage.empty() && m_garbage.contains(contentOf(t).value_or(0)));
        });
    }

    void visit(ExecutionIndex execution, const TensorView& first, bool isLate) {
        const std::vector<TensorView> tensors = first.siblings();
        Visit visit{{effectiveMeaning(first)}, execution};
        if (const std::optional<IndexFault> fault = checkIndices(tensors)) {
            visit.fault = begin(visit, m_catalog[fault->indices], OriginKind::IndexOutOfRange, BenignReason::None);
        }
        const bool isFlagged = m_overflows.recordOf(first) != nullptr;
        if (!isFlagged && !isOfInterest(visit, tensors)) {
            return;
        }
        for (const TensorView& tensor : tensors) {
            if (tensor.io() == Direction::Input) {
                visit.inputs.push_back(tensor);
            } else if (tensor.io() == Direction::Output) {
                visit.outputs.push_back(tensor);
            } else if (BadValues(tensor).any()) {
                begin(visit, tensor, OriginKind::Computed, BenignReason::Buffer);
            }
        }
        visit.hasUnknownInputs = isLate || lacksInputs(visit, first);
        gatherSources(visit);
        if (visit.isCollective()) {
            m_result.collectives.push_back({visit.meaning.family, first.execution().type, shareOfRange(visit),
                                            visit.hasUnknownInputs && !visit.fault ? m_liveFault : visit.fault});
        }
        for (const TensorView& output : visit.outputs) {
            judgeOutput(visit, output);
        }
        weighBenignInputs(visit);
        if (isFlagged && !visit.fault && !visit.hasBadOutput() && visit.benignInputs.empty()) {
            begin(visit, visit.outputs.empty() ? first : visit.outputs.front(), OriginKind::Flagged,
                  BenignReason::None);
        }
    }

    /// What a consumer makes of them confirms a mask, or leaves it open whether unwritten memory did harm.
    void weighBenignInputs(const Visit& visit) {
        const Meaning& meaning = visit.meaning;
        const bool mayHoldSoftmax = meaning.family == Family::Attention || !meaning.isKnown();
        const bool confirmsMask = meaning.family == Family::Softmax || (mayHoldSoftmax && !visit.hasBadOutput());
        const bool hidesResult =
            !onlyPassesValuesOn(meaning) &&
            std::ranges::none_of(visit.outputs, [](const TensorView& t) { return t.statistics().known(); });
        for (const CauseId id : visit.benignInputs) {
            Cause& input = cause(id);
            if (confirmsMask) {
                input.needsProof = false;
            }
            if (hidesResult && isGarbage(input.benignReason) && BadValues(m_catalog[input.tensor]).any()) {
                input.benignReason = BenignReason::UnknownEffect;
            }
        }
    }

    bool lacksInputs(const Visit& visit, const TensorView& first) const {
        if (holdsOnlyGradients(first.execution()) || takesNonFiniteScalar(first)) {
            return true;
        }
        if (visit.inputs.empty()) {
            const std::optional<NodeRef>& node = m_flow.nodeOf(visit.execution);
            return !node || m_flow.linksInto(visit.execution).size() < node->node().inputs.size();
        }
        return std::ranges::any_of(visit.inputs, [](const TensorView& input) {
            return !input.statistics().known() && input.form().count() != 0;
        });
    }

    void gatherSources(Visit& visit) {
        for (const Flow::Link& link : m_flow.linksInto(visit.execution)) {
            if (const auto known = link.output ? m_causes.find(*link.output) : m_causes.end();
                known != m_causes.end() && (!link.input || !m_catalog[*link.input].statistics().known())) {
                take(visit, known->second);
            }
        }
        std::vector<TensorView> inputsWithoutProducer;
        for (const TensorView& input : visit.inputs) {
            if (const std::optional<CauseId> source = sourceOf(visit, input)) {
                mark(input, Role::Inherited, *source);
                if (!visit.isDestination(input)) {
                    take(visit, *source);
                }
            } else if (BadValues(input).any() && !isOwnResult(visit, input)) {
                inputsWithoutProducer.push_back(input);
            }
        }
        for (const TensorView& input : inputsWithoutProducer) {
            admit(visit, input);
        }
        // An addition is not given the benefit of the doubt: what follows it shows whether it added a mask.
        if (visit.inputs.empty() && visit.benignInputs.empty() && visit.hasUnknownInputs && m_latestMask &&
            visit.meaning.family != Family::Add) {
            visit.benignInputs.push_back(*m_latestMask);
        }
    }

    std::optional<TensorId> producerOf(const Visit& visit, const TensorView& input) const {
        const std::span<const Flow::Link> links = m_flow.linksInto(visit.execution);
        const auto link = std::ranges::find(links, input.id(), &Flow::Link::input);
        return link == links.end() ? std::nullopt : link->output;
    }

    std::optional<CauseId> sourceOf(const Visit& visit, const TensorView& input) const {
        const std::uint64_t content = contentOf(input).value_or(0);
        if (!BadValues(input).any()) {
            return m_garbage.contains(content) ? std::optional(m_garbage.at(content)) : std::nullopt;
        }
        if (const std::optional<TensorId> producer = producerOf(visit, input);
            producer && m_causes.contains(*producer)) {
            return m_causes.at(*producer);
        }
        const auto same = m_byContent.find(content);
        // All tensors of one size that are wholly NaN look alike, and a fault is then the likelier source.
        const bool isDoubtful = same != m_byContent.end() && isGarbage(m_result.trace[same->second].benignReason) &&
                                m_liveFault && !visit.isDestination(input);
        return same == m_byContent.end() || isDoubtful ? std::nullopt : std::optional(same->second);
    }

    bool isOwnResult(const Visit& visit, const TensorView& input) const {
        const std::optional<TensorId> producer = producerOf(visit, input);
        const bool wasGood = producer && m_catalog[*producer].statistics().known();
        const bool keepsValues = visit.meaning.effect == Effect::Moves || visit.meaning.effect == Effect::Casts;
        const bool isFirstBadSum = visit.meaning.family == Family::Reduce && !m_liveFault;
        return visit.equalsAnOutput(input) && !keepsValues && (wasGood || isFirstBadSum);
    }

    void admit(Visit& visit, const TensorView& input) {
        const BenignReason benignReason = benignReasonOfInput(visit, input);
        const std::optional<TensorId> producer = producerOf(visit, input);
        const bool wasChanged = producer && m_catalog[*producer].statistics().known();
        CauseId id;
        if (benignReason == BenignReason::None && m_liveFault && !wasChanged) {
            id = visit.fault.value_or(*m_liveFault);
            mark(input, Role::Inherited, id);
        } else {
            id = begin(visit, input, OriginKind::Arrived, benignReason);
        }
        if (!visit.isDestination(input)) {
            take(visit, id);
        }
    }

    void take(Visit& visit, CauseId id) {
        if (cause(id).benignReason == BenignReason::None) {
            visit.fault = std::min(visit.fault.value_or(id), id);
        } else {
            visit.benignInputs.push_back(id);
        }
    }

    void judgeOutput(Visit& visit, const TensorView& output) {
        const BadValues bad(output);
        if (visit.meaning.effect == Effect::Allocates) {
            const CauseId id = begin(visit, output, OriginKind::Computed, BenignReason::Buffer);
            if (output.statistics().known() && !isUniform(output)) {
                m_garbage[*contentOf(output)] = id;
            }
            return;
        }
        if (!bad.any()) {
            return;
        }
        const auto carried = std::ranges::find_if(
            visit.benignInputs, [&](CauseId id) { return carriesBenignValues(visit, cause(id).benignReason, output); });
        const BenignReason benignReason = benignReasonOfOutput(visit, output);
        if (output.callKind() == CallKind::Saved) {
            begin(visit, output, OriginKind::Arrived, benignReason);
        } else if (visit.fault) {
            mark(output, Role::Inherited, *visit.fault);
        } else if (carried != visit.benignInputs.end()) {
            mark(output, Role::Inherited, *carried);
        } else if (castsMaskBack(visit, output)) {
            mark(output, Role::Inherited, *m_latestMask);
        } else if (benignReason != BenignReason::None && !visit.isCollective()) {
            const CauseId id = begin(visit, output, OriginKind::Computed, benignReason);
            cause(id).needsProof = benignReason == BenignReason::Mask && maskNeedsProof(visit.meaning);
        } else if (visit.hasUnknownInputs && m_liveFault && !visit.isCollective()) {
            mark(output, Role::Inherited, *m_liveFault);
        } else {
            blame(visit, output);
        }
    }

    /// A finite mask that was widened is no longer at the limit of its type, and is again after the cast back.
    bool castsMaskBack(const Visit& visit, const TensorView& output) {
        if (!m_latestMask || visit.meaning.effect != Effect::Casts || !BadValues(output).isOnlyNegative() ||
            isUniform(output)) {
            return false;
        }
        const double lowest = -traits(m_catalog[cause(*m_latestMask).tensor].form().originalType()).largest;
        return !visit.inputs.empty() &&
               std::abs(toDouble(visit.inputs.front().statistics().min().value_or(0.0)) / lowest - 1) < 0.01;
    }

    /// Harmless values that turn out to do harm are blamed where they were made, unless they were made on purpose.
    void blame(Visit& visit, const TensorView& output) {
        const auto unproven = std::ranges::find_if(visit.benignInputs, [&](CauseId id) {
            return (cause(id).needsProof && visit.meaning.family != Family::Softmax) ||
                   cause(id).benignReason == BenignReason::UnknownPadding;
        });
        if (unproven != visit.benignInputs.end()) {
            cause(*unproven).benignReason = BenignReason::None;
            visit.fault = *unproven;
            mark(output, Role::Inherited, *unproven);
            return;
        }
        const bool readGarbage = std::ranges::any_of(visit.benignInputs, [&](CauseId id) {
            return isGarbage(cause(id).benignReason) || cause(id).benignReason == BenignReason::UnknownEffect;
        });
        OriginKind originKind = readGarbage ? OriginKind::FromGarbage : OriginKind::Computed;
        if (visit.isCollective()) {
            originKind = OriginKind::Collective;
        }
        const CauseId id = begin(visit, output, originKind, BenignReason::None);
        take(visit, id);
        if (originKind == OriginKind::Collective) {
            m_result.collectives.back().received = id;
        }
    }

    BenignReason benignReasonOfForm(const TensorView& tensor) const {
        const BadValues bad(tensor);
        if (bad.isOnlySaturated() && traits(tensor.form().originalType()).bits <= 8) {
            return BenignReason::Limit;
        }
        const bool mayBePadding = bad.any() && tensor.form().mayIncludePadding() && !isUniform(tensor);
        return mayBePadding && m_overflows.recordOf(tensor) == nullptr ? BenignReason::UnknownPadding
                                                                       : BenignReason::None;
    }

    CauseId begin(const Visit& visit, const TensorView& tensor, OriginKind originKind, BenignReason benignReason) {
        if (benignReason == BenignReason::None) {
            benignReason = benignReasonOfForm(tensor);
        }
        const CauseId id(m_result.trace.causes.size());
        m_result.trace.causes.push_back({.tensor = tensor.id(),
                                         .originKind = originKind,
                                         .benignReason = benignReason,
                                         .collectivesBefore = static_cast<std::uint32_t>(m_result.collectives.size()),
                                         .position = visit.execution});
        if (benignReason == BenignReason::Mask) {
            m_latestMask = id;
        }
        mark(tensor, originKind == OriginKind::Arrived ? Role::Arrived : Role::Created, id);
        return id;
    }

    void mark(const TensorView& tensor, Role role, CauseId id) {
        m_result.trace.marks.push_back({tensor.id(), role, id});
        if (BadValues(tensor).any()) {
            if (cause(id).benignReason == BenignReason::None) {
                m_liveFault = id;
            }
            m_causes[tensor.id()] = id;
            m_byContent[contentOf(tensor).value_or(1)] = id;
        }
    }

    const Catalog& m_catalog;
    const Flow& m_flow;
    const Overflows& m_overflows;
    PlaceTrace m_result;

    std::unordered_map<TensorId, CauseId> m_causes;
    std::unordered_map<std::uint64_t, CauseId> m_byContent;
    /// Fresh buffers by content, with bad values or not.
    std::unordered_map<std::uint64_t, CauseId> m_garbage;
    /// The fault whose bad values were seen last: the likeliest source of those that have no known one.
    std::optional<CauseId> m_liveFault;
    std::optional<CauseId> m_latestMask;
};

} // namespace

Result<PlaceTrace> walkPlace(const Catalog& catalog, ChunkRange chunks, const Overflows& overflows, const Job& job) {
    bool hasBadValues = false;
    bool awaitedScan = false;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        catalog.forEachIn(chunk, [&](const TensorView& tensor) {
            awaitedScan = awaitedScan || tensor.awaitsScan();
            hasBadValues = hasBadValues || BadValues(tensor).any();
        });
    }
    ASSIGN_OR_RETURN(const Flow flow, Flow::of(catalog, chunks, {.usesGraph = hasBadValues, .infers = false}, job));
    ASSIGN_OR_RETURN(PlaceTrace trace, Walk(catalog, flow, overflows).run(job));
    trace.awaitedScan = awaitedScan;
    return trace;
}

} // namespace dumpscope
