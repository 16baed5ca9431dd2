#include "core/diagnose/place_walk.h"

#include "core/base/text.h"
#include "core/diagnose/bad_values.h"
#include "core/diagnose/index_check.h"

#include <algorithm>
#include <cmath>

namespace dumpscope {
namespace {

using enum OperatorKind;

bool isOneOf(OperatorKind kind, std::initializer_list<OperatorKind> kinds) {
    return std::ranges::count(kinds, kind) > 0;
}

/// One execution, and what has been found to flow into it.
struct Visit {
    ExecutionIndex step;
    OperatorKind kind;
    std::vector<TensorView> inputs;
    std::vector<TensorView> outputs;
    /// The earliest of those that came in.
    std::optional<CauseId> fault;
    std::vector<CauseId> excused;
    /// Something that it read was not dumped, so its inputs cannot clear it of inheriting.
    bool isBlind = false;

    bool hasBadOutput() const {
        return std::ranges::any_of(outputs, [](const TensorView& output) { return BadValues(output).any(); });
    }

    /// An operator that works in place may have had this input dumped after it was changed.
    bool equalsAnOutput(const TensorView& input) const {
        return std::ranges::any_of(outputs,
                                   [&](const TensorView& output) { return contentOf(output) == contentOf(input); });
    }
};

bool takesNonFiniteScalar(const TensorView& tensor) {
    return std::ranges::any_of(tensor.attributes(), [](const Attribute& attribute) {
        return attribute.name.starts_with("input_") && !std::isfinite(parseNumber<double>(attribute.value).value_or(0));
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

/// Whether the operator only writes to this input.
bool isDestination(const Visit& visit, const TensorView& input) {
    const bool isFirst = input.slot() == 0;
    if (input.argument().starts_with("input_kwargs.out")) {
        return true;
    }
    if (isCollective(visit.kind)) {
        const bool takesBuffer = input.op().starts_with("Distributed.") && plainType(input.opType()) != "allreduce";
        return takesBuffer && visit.kind != Send && (isFirst || input.argument().starts_with("input_args.0.")) &&
               (visit.inputs.size() > 1 || !visit.equalsAnOutput(input));
    }
    return isFirst && (visit.kind == Overwrite ||
                       (visit.kind == Fill && !visit.hasBadOutput() && plainType(input.opType()).starts_with("fill")));
}

/// For an input that no recorded operator made.
BenignReason excuseOfArrival(const Visit& visit, const TensorView& input) {
    const BadValues bad(input);
    if (isDestination(visit, input)) {
        return BenignReason::Buffer;
    }
    const bool isAbsorbed = !visit.outputs.empty() && !visit.hasBadOutput();
    if (looksLikeMask(input) || (bad.isOnlyNegative() && visit.kind == Softmax)) {
        return BenignReason::Mask;
    }
    const bool isNormOrder =
        input.form().count() == 1 && input.slot() > 0 && isAbsorbed && plainType(input.opType()).ends_with("norm");
    if (!bad.nan && isUniform(input) && (isOneOf(visit.kind, {Fill, Bound}) || isNormOrder)) {
        return bad.isOnlyNegative() && visit.kind == Fill ? BenignReason::Mask : BenignReason::Sentinel;
    }
    if (bad.isOnlyNegative() && isUniform(input) && input.form().count() == 1 && bad.atLowest) {
        return BenignReason::Mask;
    }
    return BenignReason::None;
}

/// Whether an output's bad values are those of a harmless input, passed on as they are meant to be.
bool carries(const Visit& visit, BenignReason benignReason, const TensorView& output) {
    const BadValues bad(output);
    const bool onlyMoves = isOneOf(visit.kind, {Move, Cast, Fill, Overwrite});
    switch (benignReason) {
    case BenignReason::Mask:
        return bad.isOnlyNegative() && (onlyMoves || isOneOf(visit.kind, {Add, Bound, Softmax, Unknown}) ||
                                        (isOneOf(visit.kind, {Multiply, Divide}) && !isUniform(output)));
    case BenignReason::Sentinel:
        return !bad.nan && (onlyMoves || visit.kind == Bound);
    case BenignReason::Limit:
        return bad.isOnlySaturated() && visit.kind != Arithmetic;
    case BenignReason::UnknownPadding:
        return output.form().mayIncludePadding() && !isUniform(output);
    default:
        return onlyMoves;
    }
}

/// For an output whose bad values no input explains.
BenignReason excuseOfBirth(const Visit& visit, const TensorView& output) {
    const BadValues bad(output);
    if (output.execution().isException) {
        return BenignReason::Unfinished;
    }
    if (visit.kind == SpareOutputs && output.slot() > 0 && visit.outputs.front().slot() == 0 &&
        !BadValues(visit.outputs.front()).any() && !isInBackwardPass(output.op())) {
        return BenignReason::UnusedOutput;
    }
    if (visit.kind == Fill && !bad.nan) {
        return bad.isOnlyNegative()    ? BenignReason::Mask
               : bad.isOnlySaturated() ? BenignReason::Limit
                                       : BenignReason::Sentinel;
    }
    if (visit.kind == Bound && bad.isOnlySaturated()) {
        return BenignReason::Limit;
    }
    const bool mayAddMask = visit.kind == Add && visit.inputs.empty() && bad.isOnlyNegative() && !isUniform(output);
    return looksLikeMask(output) || mayAddMask ? BenignReason::Mask : BenignReason::None;
}

/// Goes through the executions of a place in order.
class Walk {
public:
    Walk(const Catalog& catalog, const Flow& flow, const Overflows& overflows)
        : m_catalog(catalog), m_flow(flow), m_overflows(overflows) {}

    Result<PlaceTrace> run(const Job& job) {
        // Modules repeat the tensors of their calls, and MindSpore saves weights after the step: neither can be first.
        for (const bool isLate : {false, true}) {
            for (ExecutionIndex step = 0; step < m_flow.executions().size() && !job.stopped(); ++step) {
                if (const TensorView first = m_catalog[m_flow.executions()[step]];
                    isLate == (m_flow.isWrapper(step) || first.opType() == "Parameter")) {
                    visit(step, first, isLate);
                }
            }
        }
        for (Cause& cause : m_result.trace.causes) {
            cause.benignReason = cause.needsProof ? BenignReason::None : cause.benignReason;
        }
        std::ranges::sort(m_result.trace.marks, {}, &Mark::tensor);
        return job.stopped() ? cancelled() : Result<PlaceTrace>(std::move(m_result));
    }

private:
    struct TypeHints {
        OperatorKind kind;
        bool takesIndices;
    };

    Cause& cause(CauseId id) { return m_result.trace.causes[id.index()]; }

    TypeHints hintsOf(const TensorView& tensor) {
        const auto [known, isNew] = m_hints.try_emplace(tensor.execution().type);
        return isNew ? known->second = {kindOfType(tensor.opType()), takesIndices(tensor.opType())} : known->second;
    }

    void visit(ExecutionIndex step, const TensorView& first, bool isLate) {
        const TypeHints hints = hintsOf(first);
        const std::vector<TensorView> tensors = first.siblings();
        Visit visit{step, hints.kind};
        if (const auto fault = hints.takesIndices ? checkIndices(tensors) : std::nullopt) {
            visit.fault = begin(visit, m_catalog[fault->indices], OriginKind::IndexOutOfRange, BenignReason::None);
        }
        const auto matters = [&](const TensorView& t) {
            return BadValues(t).any() || (!m_garbage.empty() && m_garbage.contains(contentOf(t).value_or(0)));
        };
        const bool isFlagged = m_overflows.of(first) != nullptr;
        if (!isFlagged && !isCollective(visit.kind) && visit.kind != Allocate &&
            std::ranges::none_of(tensors, matters) && !(visit.kind == Softmax && m_latestMask)) {
            return;
        }
        for (const TensorView& tensor : tensors) {
            if (tensor.io() <= Direction::Output) {
                (tensor.io() == Direction::Input ? visit.inputs : visit.outputs).push_back(tensor);
            } else if (BadValues(tensor).any()) {
                begin(visit, tensor, OriginKind::Computed, BenignReason::Buffer);
            }
        }
        gatherSources(visit, isLate);
        if (isCollective(visit.kind)) {
            m_result.collectives.push_back({visit.kind, first.execution().type, shareOfRange(visit),
                                            visit.isBlind && !visit.fault ? m_liveFault : visit.fault});
        }
        for (const TensorView& output : visit.outputs) {
            judgeOutput(visit, output);
        }
        if (visit.kind == Softmax || (!visit.hasBadOutput() && isOneOf(visit.kind, {SpareOutputs, Unknown}))) {
            for (const CauseId id : visit.excused) {
                cause(id).needsProof = false;
            }
        }
        if (isFlagged && !visit.fault && !visit.hasBadOutput() && visit.excused.empty()) {
            begin(visit, visit.outputs.empty() ? first : visit.outputs.front(), OriginKind::Flagged,
                  BenignReason::None);
        }
    }

    void gatherSources(Visit& visit, bool isLate) {
        const std::span<const Flow::Link> links = m_flow.linksInto(visit.step);
        const std::optional<NodeRef>& node = m_flow.nodeOf(visit.step);
        const auto isUnknown = [](const TensorView& input) {
            return !input.statistics().known() && input.form().count() != 0;
        };
        // msprobe saves only the gradients of a backward call, and not what the forward call kept for it.
        visit.isBlind = isLate || takesNonFiniteScalar(m_catalog[m_flow.executions()[visit.step]]) ||
                        std::ranges::any_of(visit.inputs, isUnknown) ||
                        (visit.inputs.empty() && (!node || links.size() < node->node().inputs.size())) ||
                        m_catalog[m_flow.executions()[visit.step]].op().find(".backward") != std::string::npos;
        for (const Flow::Link& link : links) {
            if (const auto known = link.output ? m_causes.find(*link.output) : m_causes.end();
                known != m_causes.end() && (!link.input || !m_catalog[*link.input].statistics().known())) {
                take(visit, known->second);
            }
        }
        std::vector<TensorView> strangers;
        for (const TensorView& input : visit.inputs) {
            if (const std::optional<CauseId> source = sourceOf(visit, input)) {
                mark(input, Role::Inherited, *source);
                if (!isDestination(visit, input)) {
                    take(visit, *source);
                }
            } else if (BadValues(input).any() && !isOwnResult(visit, input)) {
                strangers.push_back(input);
            }
        }
        for (const TensorView& input : strangers) {
            admit(visit, input);
        }
        // An addition is not given the benefit of the doubt: what follows it shows whether it added a mask.
        if (visit.inputs.empty() && visit.excused.empty() && visit.isBlind && m_latestMask && visit.kind != Add) {
            visit.excused.push_back(*m_latestMask);
        }
    }

    std::optional<TensorId> producerOf(const Visit& visit, const TensorView& input) const {
        const std::span<const Flow::Link> links = m_flow.linksInto(visit.step);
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
                                m_liveFault && !isDestination(visit, input);
        return same == m_byContent.end() || isDoubtful ? std::nullopt : std::optional(same->second);
    }

    bool isOwnResult(const Visit& visit, const TensorView& input) const {
        const std::optional<TensorId> producer = producerOf(visit, input);
        const bool wasGood = producer && m_catalog[*producer].statistics().known();
        return visit.equalsAnOutput(input) && !isOneOf(visit.kind, {Move, Cast}) &&
               (wasGood || (visit.kind == Reduce && !m_liveFault));
    }

    void admit(Visit& visit, const TensorView& input) {
        const BenignReason benignReason = excuseOfArrival(visit, input);
        const std::optional<TensorId> producer = producerOf(visit, input);
        const bool wasChanged = producer && m_catalog[*producer].statistics().known();
        CauseId id;
        if (benignReason == BenignReason::None && m_liveFault && !wasChanged) {
            id = visit.fault.value_or(*m_liveFault);
            mark(input, Role::Inherited, id);
        } else {
            id = begin(visit, input, OriginKind::Arrived, benignReason);
        }
        if (!isDestination(visit, input)) {
            take(visit, id);
        }
    }

    void take(Visit& visit, CauseId id) {
        if (cause(id).benignReason == BenignReason::None) {
            visit.fault = std::min(visit.fault.value_or(id), id);
        } else {
            visit.excused.push_back(id);
        }
    }

    void judgeOutput(Visit& visit, const TensorView& output) {
        const BadValues bad(output);
        if (visit.kind == Allocate) {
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
            visit.excused, [&](CauseId id) { return carries(visit, cause(id).benignReason, output); });
        const BenignReason benignReason = excuseOfBirth(visit, output);
        if (isLoneArray(output)) {
            begin(visit, output, OriginKind::Arrived, benignReason);
        } else if (visit.fault) {
            mark(output, Role::Inherited, *visit.fault);
        } else if (carried != visit.excused.end()) {
            mark(output, Role::Inherited, *carried);
        } else if (m_latestMask && bad.isOnlyNegative() && visit.kind == Cast && !isUniform(output) &&
                   heldWiderMask(visit)) {
            mark(output, Role::Inherited, *m_latestMask);
        } else if (benignReason != BenignReason::None && !isCollective(visit.kind)) {
            const CauseId id = begin(visit, output, OriginKind::Computed, benignReason);
            cause(id).needsProof = benignReason == BenignReason::Mask && !isOneOf(visit.kind, {Fill, Multiply});
        } else if (visit.isBlind && m_liveFault && !isCollective(visit.kind)) {
            mark(output, Role::Inherited, *m_liveFault);
        } else {
            blame(visit, output);
        }
    }

    /// A finite mask that was widened is no longer at the limit of its type, and is again after the cast back.
    bool heldWiderMask(const Visit& visit) {
        const double lowest = -traits(m_catalog[cause(*m_latestMask).tensor].form().originalType()).largest;
        return !visit.inputs.empty() &&
               std::abs(toDouble(visit.inputs.front().statistics().min().value_or(0.0)) / lowest - 1) < 0.01;
    }

    /// Harmless values that turn out to do harm are blamed where they were made, unless they were made on purpose.
    void blame(Visit& visit, const TensorView& output) {
        const auto unproven = std::ranges::find_if(visit.excused, [&](CauseId id) {
            return (cause(id).needsProof && visit.kind != Softmax) ||
                   cause(id).benignReason == BenignReason::UnknownPadding;
        });
        if (unproven != visit.excused.end()) {
            cause(*unproven).benignReason = BenignReason::None;
            visit.fault = *unproven;
            mark(output, Role::Inherited, *unproven);
            return;
        }
        const bool readGarbage =
            std::ranges::any_of(visit.excused, [&](CauseId id) { return isGarbage(cause(id).benignReason); });
        const OriginKind originKind = isCollective(visit.kind) ? OriginKind::Collective
                                      : readGarbage            ? OriginKind::FromGarbage
                                                               : OriginKind::Computed;
        const CauseId id = begin(visit, output, originKind, BenignReason::None);
        take(visit, id);
        if (originKind == OriginKind::Collective) {
            m_result.collectives.back().received = id;
        }
    }

    CauseId begin(const Visit& visit, const TensorView& tensor, OriginKind originKind, BenignReason benignReason) {
        const BadValues bad(tensor);
        if (benignReason == BenignReason::None && bad.isOnlySaturated() &&
            traits(tensor.form().originalType()).bits <= 8) {
            benignReason = BenignReason::Limit;
        } else if (benignReason == BenignReason::None && bad.any() && tensor.form().mayIncludePadding() &&
                   !isUniform(tensor) && m_overflows.of(tensor) == nullptr) {
            benignReason = BenignReason::UnknownPadding;
        }
        const CauseId id(m_result.trace.causes.size());
        m_result.trace.causes.push_back({tensor.id(),
                                         originKind,
                                         benignReason,
                                         {},
                                         static_cast<std::uint32_t>(m_result.collectives.size()),
                                         visit.step});
        m_latestMask = benignReason == BenignReason::Mask ? id : m_latestMask;
        mark(tensor, originKind == OriginKind::Arrived ? Role::Arrived : Role::Created, id);
        return id;
    }

    void mark(const TensorView& tensor, Role role, CauseId id) {
        m_result.trace.marks.push_back({tensor.id(), role, id});
        if (BadValues(tensor).any()) {
            m_liveFault = cause(id).benignReason == BenignReason::None ? id : m_liveFault;
            m_causes[tensor.id()] = id;
            m_byContent[contentOf(tensor).value_or(1)] = id;
        }
    }

    const Catalog& m_catalog;
    const Flow& m_flow;
    const Overflows& m_overflows;
    PlaceTrace m_result;
    std::unordered_map<StringId, TypeHints> m_hints;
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
