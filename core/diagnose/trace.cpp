#include "core/diagnose/trace.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/diagnose/place_walk.h"

#include <algorithm>
#include <array>

namespace dumpscope {
namespace {

/// Leaves room for the rounding of partial sums.
constexpr double kNearlyAll = 0.95;

/// A place, with its causes numbered as in the whole trace.
struct Walked {
    const Place* place;
    std::vector<CauseId> faults;
    std::vector<CollectiveCall> collectives;
};

Walked append(Trace& whole, PlaceTrace part, const Place& place) {
    const std::size_t first = whole.causes.size();
    const auto renumber = [first](std::optional<CauseId> id) {
        return id ? std::optional(CauseId(first + id->index())) : id;
    };
    Walked walked{&place, {}, std::move(part.collectives)};
    for (const Cause& cause : part.trace.causes) {
        walked.faults.insert(walked.faults.end(), cause.benignReason == BenignReason::None ? 1 : 0,
                             CauseId(whole.causes.size()));
        whole.causes.push_back(cause);
    }
    for (const Mark& mark : part.trace.marks) {
        whole.marks.push_back({mark.tensor, mark.role, *renumber(mark.cause)});
    }
    for (CollectiveCall& call : walked.collectives) {
        call.sent = renumber(call.sent);
        call.received = renumber(call.received);
    }
    return walked;
}

void adopt(Trace& trace, CauseId child, CauseId parent) {
    if (trace.rootOf(parent) != child) {
        trace.causes[child.index()].parent = parent;
    }
}

bool sumCanOverflow(std::span<const CollectiveCall* const> calls) {
    double share = 0;
    for (const CollectiveCall* call : calls) {
        share += call->shareOfRange;
    }
    return calls.size() > 1 && calls.front()->kind == OperatorKind::Reduce && share > kNearlyAll;
}

/// The nth collective of a type on one rank is the nth on every other.
void pairCollectives(Trace& trace, std::span<const Walked> ranks) {
    std::map<std::pair<StringId, std::size_t>, std::vector<const CollectiveCall*>> groups;
    std::optional<CauseId> firstSent;
    for (const Walked& rank : ranks) {
        std::map<StringId, std::size_t> counts;
        for (const CollectiveCall& call : rank.collectives) {
            groups[{call.type, counts[call.type]++}].push_back(&call);
            if (call.kind == OperatorKind::Send && call.sent &&
                (!firstSent || trace[*firstSent].originKind == OriginKind::Collective)) {
                firstSent = call.sent;
            }
        }
    }
    std::vector<CauseId> fromOutside;
    for (const auto& [key, calls] : groups) {
        const auto sender =
            std::ranges::find_if(calls, [](const CollectiveCall* call) { return call->sent.has_value(); });
        std::optional<CauseId> source = calls.front()->kind == OperatorKind::Receive ? firstSent
                                        : sender != calls.end()                      ? (*sender)->sent
                                                                                     : std::nullopt;
        for (const CollectiveCall* call : calls) {
            if (call->received && source) {
                adopt(trace, *call->received, *source);
            } else if (call->received) {
                source = call->received;
                const bool canOverflow = sumCanOverflow(calls);
                trace.causes[source->index()].sumCanOverflow = canOverflow;
                fromOutside.insert(fromOutside.end(), canOverflow ? 0 : 1, *source);
            }
        }
    }
    // One fault on a rank that was not dumped comes in through every later collective.
    std::ranges::sort(fromOutside, {}, [&](CauseId id) { return trace[id].collectivesBefore; });
    for (const CauseId id : fromOutside) {
        adopt(trace, id, fromOutside.front());
    }
}

/// Bad values that are there before anything made them were left by an earlier step, and a fault that comes again at
/// the same operator is the same fault.
void foldIntoEarlier(const Catalog& catalog, Trace& trace, std::span<const Walked> run) {
    std::map<std::optional<std::int64_t>, CauseId> latestOfRank;
    std::map<std::tuple<StringId, OriginKind, Direction>, CauseId> firstAtOperator;
    for (const Walked& walked : run) {
        const auto left = latestOfRank.find(walked.place->rank);
        std::optional<CauseId> lasting;
        for (const CauseId id : walked.faults) {
            const TensorView tensor = catalog[trace[id].tensor];
            const bool isFromOutside =
                trace[id].originKind == OriginKind::Arrived || tensor.opType() == "Parameter" ||
                (trace[id].originKind == OriginKind::Computed && id == walked.faults.front() &&
                 tensor.siblings().front().io() != Direction::Input && tensor.statistics().hasNan() == true);
            if (!trace[id].parent && isFromOutside && left != latestOfRank.end()) {
                adopt(trace, id, left->second);
            } else if (!trace[id].parent) {
                adopt(trace, id,
                      firstAtOperator.try_emplace({tensor.execution().name, trace[id].originKind, tensor.io()}, id)
                          .first->second);
            }
            lasting = !lasting && trace[id].originKind < OriginKind::Flagged ? id : lasting;
        }
        if (lasting) {
            latestOfRank[walked.place->rank] = trace.rootOf(*lasting);
        } else {
            latestOfRank.erase(walked.place->rank);
        }
    }
}

template <class Key, class Visit>
void forEachGroup(std::span<const Walked> places, Key key, Visit visit) {
    while (!places.empty()) {
        const auto end = std::ranges::find_if(
            places, [&](const Walked& other) { return key(*other.place) != key(*places.front().place); });
        visit(std::span(places.begin(), end));
        places = {end, places.end()};
    }
}

} // namespace

std::string_view roleName(Role role) {
    return std::to_array<std::string_view>({"origin", "origin", "received", "inherited", "expected"})
        .at(static_cast<std::size_t>(role));
}

std::string_view reasonOf(BenignReason benignReason) {
    static const auto kReasons = std::to_array<std::string_view>(
        {"", translated("an attention mask: only -Inf or the lowest value, and no NaN comes of it"),
         translated("an infinite bound or starting value, which reaches no other arithmetic"),
         translated("a constant, a clamp or an 8-bit scale at the limit of the type"),
         translated("a fresh buffer: its content is overwritten or never used"),
         translated("an output that this operator leaves unwritten, and that reaches no arithmetic"),
         translated("the output of a kernel that did not finish"),
         translated(
             "it may be padding: the dump lacks the logical shape, and the bad values reach no tensor that has one")});
    return kReasons.at(static_cast<std::size_t>(benignReason));
}

CauseId Trace::rootOf(CauseId id) const {
    while ((*this)[id].parent) {
        id = *(*this)[id].parent;
    }
    return id;
}

const Mark* Trace::markOf(TensorId tensor) const {
    const auto found = std::ranges::lower_bound(marks, tensor, {}, &Mark::tensor);
    return found != marks.end() && found->tensor == tensor ? &*found : nullptr;
}

BenignReason Trace::benignReasonOf(TensorId tensor) const {
    const Mark* mark = markOf(tensor);
    return mark == nullptr ? BenignReason::None : (*this)[mark->cause].benignReason;
}

std::vector<TensorId> Trace::expectedTensors() const {
    std::vector<TensorId> tensors;
    for (const Mark& mark : marks) {
        if (mark.role == Role::Expected) {
            tensors.push_back(mark.tensor);
        }
    }
    return tensors;
}

Result<Trace> traceBadValues(const Catalog& catalog, const Job& job) {
    const std::vector<ChunkRange> places = placesOf(catalog);
    const Overflows overflows(catalog);
    std::vector<Result<PlaceTrace>> parts(places.size());
    parallelFor(places.size(), [&](std::size_t i) { parts[i] = walkPlace(catalog, places[i], overflows, job); });

    Trace trace;
    std::vector<Walked> walked;
    for (std::size_t i = 0; i < places.size(); ++i) {
        ASSIGN_OR_RETURN(PlaceTrace part, std::move(parts[i]));
        walked.push_back(append(trace, std::move(part), catalog.chunks()[places[i].first]->place));
    }
    forEachGroup(
        walked, [](const Place& place) { return std::tie(place.run, place.step); },
        [&](std::span<const Walked> ranks) { pairCollectives(trace, ranks); });
    forEachGroup(
        walked, [](const Place& place) { return std::tie(place.run); },
        [&](std::span<const Walked> run) { foldIntoEarlier(catalog, trace, run); });
    for (Mark& mark : trace.marks) {
        if (const Cause& cause = trace[mark.cause]; cause.benignReason != BenignReason::None) {
            mark.role = Role::Expected;
        } else if (cause.parent && mark.tensor == cause.tensor) {
            const bool comesAgain = catalog[trace[*cause.parent].tensor].op() == catalog[cause.tensor].op() &&
                                    cause.originKind != OriginKind::Arrived;
            mark.role = cause.originKind == OriginKind::Collective ? Role::Received
                        : comesAgain                               ? mark.role
                                                                   : Role::Inherited;
        }
    }
    return trace;
}

} // namespace dumpscope
