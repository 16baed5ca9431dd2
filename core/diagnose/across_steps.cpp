#include "core/diagnose/across_steps.h"

#include "core/base/hash.h"
#include "core/base/pool.h"
#include "core/catalog/query.h"
#include "core/diagnose/call_view.h"
#include "core/diagnose/neighbours.h"
#include "core/diagnose/origins.h"
#include "core/ops/stack.h"

#include <algorithm>
#include <map>
#include <set>

namespace dumpscope {
namespace {

/// What a fault leaves for the next step.
struct Remains {
    bool isInWeights = false;
    bool isGradientOverflow = false;
    /// The sizes of its tensors. Those of the forward pass, with their ranks, may be kept as state or in a cache.
    std::set<std::optional<std::int64_t>> gradientSizes;
    std::set<std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>>> stateSizes;
    /// The next step starts with its values.
    bool isInherited = false;
};

using RemainsByFault = std::map<CauseId, Remains>;

/// The faults of a step that nothing explains so far, the earliest first.
std::vector<CauseId> originsOf(const Trace& trace, const TracedStep& step) {
    std::vector<CauseId> origins;
    for (const TracedPlace& rank : step) {
        std::ranges::copy_if(rank.causes, std::back_inserter(origins),
                             [&](CauseId id) { return trace[id].isFault() && !trace[id].parent; });
    }
    std::ranges::stable_sort(origins, {},
                             [&](CauseId id) { return std::pair(trace[id].collectivesBefore, trace[id].position); });
    return origins;
}

/// Loss scaling is there for types of so little range.
bool needsLossScaling(const TensorView& tensor) {
    return isFloating(tensor) && traits(tensor.form().originalType()).largest <= traits(ElementType::Float16).largest;
}

bool mayBeOverflow(OriginKind kind) {
    return kind == OriginKind::Overflow || kind == OriginKind::Flagged || kind == OriginKind::Unrecorded ||
           kind == OriginKind::Unexplained || kind == OriginKind::Collective;
}

/// It does not matter at which call that first shows: it may be the scaled loss, a cast, or the gradients' norm.
bool isGradientOverflow(const Catalog& catalog, const Cause& cause) {
    constexpr std::size_t kReachOfType = 4096;
    constexpr std::size_t kReachOfMagnitude = 32;
    const TensorView tensor = catalog[cause.tensor];
    const BadValues bad(tensor);
    const bool isScaledLoss =
        isScalar(tensor) && tensor.meaning().family == Family::Multiply &&
        findLater(catalog, tensor, 1, [](const TensorView& next) { return next.pass() == Pass::Backward; });
    if (!mayBeOverflow(cause.originKind) || bad.isOnlySaturated() || !(cause.isInGradients || isScaledLoss)) {
        return false;
    }
    if (std::ranges::none_of(tensor.siblings(), needsLossScaling) &&
        !findEarlier(catalog, tensor, kReachOfType, needsLossScaling)) {
        return false;
    }
    const auto isLargeGradient = [](const TensorView& earlier) {
        return earlier.pass() == Pass::Backward && goodMagnitude(earlier) >= largeMagnitudeFor(ElementType::Float16);
    };
    const bool showsNoInputs = tensor.io() == Direction::Input || knownInputsOf(tensor).empty();
    return cause.originKind == OriginKind::Overflow || cause.originKind == OriginKind::Flagged || bad.hasInf() ||
           (showsNoInputs && findEarlier(catalog, tensor, kReachOfMagnitude, isLargeGradient));
}

RemainsByFault remainsOnRank(const Catalog& catalog, const Trace& trace, const TracedPlace& rank) {
    RemainsByFault all;
    for (const Mark& mark : rank.marksIn(trace)) {
        const Cause& cause = trace[mark.cause];
        if (!cause.isFault()) {
            continue;
        }
        const TensorView tensor = catalog[mark.tensor];
        Remains& remains = all[trace.rootOf(mark.cause)];
        remains.isInWeights =
            remains.isInWeights || cause.originKind == OriginKind::BadWeight || isUpdatedWeight(tensor);
        if (cause.isInGradients || tensor.pass() != Pass::Forward) {
            remains.gradientSizes.insert(tensor.form().count());
        } else if (BadValues(tensor).any() && !isScalar(tensor)) {
            remains.stateSizes.emplace(rank.place->rank, tensor.form().count());
        }
    }
    return all;
}

RemainsByFault remainsOf(const Catalog& catalog, const Trace& trace, const TracedStep& step) {
    std::vector<RemainsByFault> ofRanks(step.size());
    parallelFor(step.size(), [&](std::size_t rank) { ofRanks[rank] = remainsOnRank(catalog, trace, step[rank]); });
    RemainsByFault all;
    for (RemainsByFault& ofRank : ofRanks) {
        for (auto& [fault, part] : ofRank) {
            Remains& remains = all[fault];
            remains.isInWeights = remains.isInWeights || part.isInWeights;
            remains.gradientSizes.merge(part.gradientSizes);
            remains.stateSizes.merge(part.stateSizes);
        }
    }
    for (auto& [fault, remains] : all) {
        remains.isGradientOverflow = isGradientOverflow(catalog, trace[fault]);
    }
    return all;
}

/// The tensor that may have been bad before the step began, if that can be behind this fault.
std::optional<TensorView> firstSightOf(const Catalog& catalog, const Trace& trace, const Cause& cause) {
    const TensorView tensor = catalog[cause.tensor];
    switch (cause.originKind) {
    case OriginKind::BadWeight:
    case OriginKind::Unrecorded:
        return tensor;
    case OriginKind::Turned: {
        const TensorView source = catalog[trace[trace.markOf(*cause.source)->cause].tensor];
        return source.io() == Direction::Input && !looksMasked(source) ? std::optional(source) : std::nullopt;
    }
    case OriginKind::Unexplained:
    case OriginKind::Singular:
        return !cause.isInGradients && knownInputsOf(tensor).empty() ? std::optional(tensor) : std::nullopt;
    default:
        return std::nullopt;
    }
}

/// How well what an earlier fault left explains a tensor that this step starts with; 0 if it does not.
int evidenceOf(const Remains& remains, const Cause& cause, const TensorView& seen, bool hasBadWeights) {
    const bool showsNoInputs = seen.io() == Direction::Output && seen.callKind() != CallKind::Saved;
    const bool mayBeWeight = hasBadWeights || showsNoInputs;
    if (remains.isInWeights && (mayBeWeight || seen.record().requiresGrad != false || cause.isInGradients)) {
        return 3;
    }
    if (cause.isInGradients && !hasBadWeights) {
        return 0;
    }
    const bool hasItsGradient = !remains.isGradientOverflow && remains.gradientSizes.contains(seen.form().count());
    if (!remains.gradientSizes.empty() && (mayBeWeight || hasItsGradient)) {
        return 2;
    }
    const bool isState = cause.originKind != OriginKind::BadWeight &&
                         remains.stateSizes.contains({seen.place().rank, seen.form().count()});
    return isState ? 1 : 0;
}

/// Bad values that are there before anything made them were left by the step before, if that left any of their kind.
/// Otherwise, weights that are all bad from the start have one cause.
void joinToStepBefore(const Catalog& catalog, Trace& trace, const TracedStep& step, RemainsByFault& before) {
    const std::vector<CauseId> origins = originsOf(trace, step);
    const auto badWeights =
        std::ranges::count(origins, OriginKind::BadWeight, [&](CauseId id) { return trace[id].originKind; });
    constexpr std::ptrdiff_t kMostCandidates = 256;
    const auto lastCandidate = std::ranges::next(before.begin(), kMostCandidates, before.end());
    std::optional<CauseId> firstAtStart;
    for (const CauseId id : origins) {
        const std::optional<TensorView> seen = firstSightOf(catalog, trace, trace[id]);
        if (!seen) {
            continue;
        }
        int bestEvidence = 0;
        auto best = before.end();
        for (auto fault = before.begin(); fault != lastCandidate; ++fault) {
            if (const int evidence = evidenceOf(fault->second, trace[id], *seen, badWeights > 0);
                evidence > bestEvidence) {
                bestEvidence = evidence;
                best = fault;
            }
        }
        if (best != before.end()) {
            trace.adopt(id, best->first);
            best->second.isInherited = true;
        } else if (badWeights > 1 && firstAtStart) {
            trace.adopt(id, *firstAtStart);
        } else {
            firstAtStart = id;
        }
    }
}

bool hasLossScaler(const Catalog& catalog, const TracedStep& step) {
    const ChunkRange chunks = step.front().chunks;
    std::set<StringId> stacks;
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        for (const Execution& execution : catalog.chunks()[chunk]->executions) {
            stacks.insert(execution.stack);
        }
    }
    return std::ranges::any_of(stacks, [&](StringId stack) {
        return gradientUseOf(catalog.pools().strings[stack]) == GradientUse::LossScaler;
    });
}

/// The same line of the program in the same layer, whatever the micro-batch, the rank or the step.
std::uint64_t siteOf(const Catalog& catalog, const Cause& cause) {
    const TensorView tensor = catalog[cause.tensor];
    const Execution& execution = tensor.execution();
    Hash site;
    site.add(static_cast<std::uint64_t>(execution.pass)).add(execution.type.index()).add(execution.module.index());
    site.add(static_cast<std::uint64_t>(tensor.io()))
        .add(static_cast<std::uint64_t>(cause.originKind == OriginKind::IndexOutOfRange));
    if (execution.kind == CallKind::Api) {
        const std::optional<TensorId> forward = findForward(catalog, tensor);
        const StringId stack = forward ? catalog[*forward].execution().stack : execution.stack;
        for (const std::string_view frame : innerModelFrames(catalog.pools().strings[stack])) {
            site.add(frame);
        }
        if (stack == StringId() && execution.module == StringId()) {
            site.add(execution.name.index());
        }
    } else if (execution.module == StringId() || execution.kind == CallKind::Kernel) {
        site.add(execution.name.index());
    }
    return site.value();
}

/// Faults of one step have one cause if they overflow from the same large tensor or in the same backward pass, or if
/// they meet the same zeros, as a logarithm and its derivative do.
std::optional<std::uint64_t> commonOperandOf(const Catalog& catalog, const Cause& cause) {
    const CallView call(catalog[cause.tensor]);
    Hash key;
    key.add(static_cast<std::uint64_t>(call.first.place().step.value_or(-1)));
    std::optional<TensorView> operand;
    if (cause.originKind == OriginKind::Singular) {
        operand = singularOperandOf(call);
    } else if (cause.originKind == OriginKind::Overflow && cause.isInGradients) {
        return key.value();
    } else if (cause.originKind == OriginKind::Overflow && call.showsInputs) {
        operand = *std::ranges::max_element(call.inputs, {}, goodMagnitude);
    }
    return operand ? std::optional(key.add(contentOf(*operand).value_or(0)).value()) : std::nullopt;
}

void joinRecurrences(const Catalog& catalog, Trace& trace, std::span<const TracedStep> run) {
    std::optional<CauseId> firstRoutine;
    std::map<std::uint64_t, CauseId> firsts;
    for (const TracedStep& step : run) {
        for (const CauseId id : originsOf(trace, step)) {
            if (trace[id].isRoutine) {
                firstRoutine = firstRoutine.value_or(id);
                trace.repeat(id, *firstRoutine);
                continue;
            }
            trace.repeat(id, firsts.try_emplace(siteOf(catalog, trace[id]), id).first->second);
            if (const std::optional<std::uint64_t> values = commonOperandOf(catalog, trace[id])) {
                const CauseId first = firsts.try_emplace(*values, id).first->second;
                if (!trace[id].parent) {
                    trace.repeat(id, first);
                }
            }
        }
    }
}

} // namespace

void joinSteps(const Catalog& catalog, Trace& trace, std::span<const TracedStep> run) {
    RemainsByFault before;
    bool hasSkippedStep = false;
    const auto markRoutine = [&] {
        for (const auto& [fault, remains] : before) {
            trace[fault].isRoutine = remains.isGradientOverflow && !remains.isInWeights && !remains.isInherited;
            hasSkippedStep = hasSkippedStep || trace[fault].isRoutine;
        }
    };
    for (const TracedStep& step : run) {
        joinToStepBefore(catalog, trace, step, before);
        markRoutine();
        before = remainsOf(catalog, trace, step);
        // What an earlier step began was no routine overflow.
        for (auto& [fault, remains] : before) {
            remains.isInherited = catalog[trace[fault].tensor].place().step != step.front().place->step;
        }
    }
    // No step follows the last, so only a loss scaler can vouch that it was skipped.
    if (!before.empty() && (hasSkippedStep || hasLossScaler(catalog, run.back()))) {
        markRoutine();
    }
    joinRecurrences(catalog, trace, run);
}

} // namespace dumpscope
