#include "core/diagnose/trace.h"

#include "core/base/pool.h"
#include "core/diagnose/place_walk.h"

#include <algorithm>
#include <array>

namespace dumpscope {
namespace {

/// Leaves room for the rounding of partial sums.
constexpr double kNearlyAll = 0.95;

/// A place, with its causes numbered as in the whole trace.
struct TracedPlace {
    const Place* place;
    std::vector<CauseId> faults;
    std::vector<CollectiveCall> collectives;
};

TracedPlace append(Trace& whole, PlaceTrace part, const Place& place) {
    const std::size_t first = whole.causes.size();
    const auto renumber = [first](std::optional<CauseId> id) {
        return id ? std::optional(CauseId(first + id->index())) : id;
    };
    TracedPlace traced{&place, {}, std::move(part.collectives)};
    for (const Cause& cause : part.trace.causes) {
        if (cause.benignReason == BenignReason::None) {
            traced.faults.emplace_back(whole.causes.size());
        }
        whole.causes.push_back(cause);
    }
    for (const Mark& mark : part.trace.marks) {
        whole.marks.push_back({mark.tensor, mark.role, *renumber(mark.cause)});
    }
    for (CollectiveCall& call : traced.collectives) {
        call.sent = renumber(call.sent);
        call.received = renumber(call.received);
    }
    return traced;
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
    return calls.size() > 1 && calls.front()->family == Family::Reduce && share > kNearlyAll;
}

/// The first fault that a rank sent to another. One that it made goes before one that it had received.
std::optional<CauseId> firstSentIn(const Trace& trace, std::span<const TracedPlace> ranks) {
    std::optional<CauseId> first;
    for (const TracedPlace& rank : ranks) {
        for (const CollectiveCall& call : rank.collectives) {
            if (call.family == Family::Send && call.sent &&
                (!first || trace[*first].originKind == OriginKind::Collective)) {
                first = call.sent;
            }
        }
    }
    return first;
}

/// The fault that any rank put into one collective.
std::optional<CauseId> sentInto(std::span<const CollectiveCall* const> calls) {
    for (const CollectiveCall* call : calls) {
        if (call->sent) {
            return call->sent;
        }
    }
    return std::nullopt;
}

/// The nth collective of a type on one rank is the nth on every other.
void pairCollectives(Trace& trace, std::span<const TracedPlace> ranks) {
    std::map<std::pair<StringId, std::size_t>, std::vector<const CollectiveCall*>> groups;
    const std::optional<CauseId> firstSent = firstSentIn(trace, ranks);
    for (const TracedPlace& rank : ranks) {
        std::map<StringId, std::size_t> counts;
        for (const CollectiveCall& call : rank.collectives) {
            groups[{call.type, counts[call.type]++}].push_back(&call);
        }
    }
    std::vector<CauseId> fromOutside;
    for (const auto& [key, calls] : groups) {
        std::optional<CauseId> source = calls.front()->family == Family::Receive ? firstSent : sentInto(calls);
        for (const CollectiveCall* call : calls) {
            if (call->received && source) {
                adopt(trace, *call->received, *source);
            } else if (call->received) {
                source = call->received;
                const bool canOverflow = sumCanOverflow(calls);
                trace.causes[source->index()].sumCanOverflow = canOverflow;
                if (!canOverflow) {
                    fromOutside.push_back(*source);
                }
            }
        }
    }
    // One fault on a rank that was not dumped comes in through every later collective.
    std::ranges::sort(fromOutside, {}, [&](CauseId id) { return trace[id].collectivesBefore; });
    for (const CauseId id : fromOutside) {
        adopt(trace, id, fromOutside.front());
    }
}

bool leavesBadValues(OriginKind kind) {
    return kind != OriginKind::Flagged && kind != OriginKind::IndexOutOfRange;
}

/// Whether the bad values may have been there before the step began.
bool mayPredateStep(const Cause& cause, const TensorView& tensor, bool isFirstFault) {
    if (cause.originKind == OriginKind::Arrived || tensor.callKind() == CallKind::Parameter) {
        return true;
    }
    const bool lacksInputs = tensor.siblings().front().io() != Direction::Input;
    return cause.originKind == OriginKind::Computed && isFirstFault && lacksInputs &&
           tensor.statistics().hasNan() == true;
}

/// Bad values that are there before anything made them were left by an earlier step, and a fault that comes again at
/// the same operator is the same fault.
void foldIntoEarlier(const Catalog& catalog, Trace& trace, std::span<const TracedPlace> run) {
    std::map<std::optional<std::int64_t>, CauseId> latestOfRank;
    std::map<std::tuple<StringId, OriginKind, Direction>, CauseId> firstAtOperator;
    for (const TracedPlace& traced : run) {
        const auto left = latestOfRank.find(traced.place->rank);
        std::optional<CauseId> lasting;
        for (const CauseId id : traced.faults) {
            const TensorView tensor = catalog[trace[id].tensor];
            const bool isFromOutside = mayPredateStep(trace[id], tensor, id == traced.faults.front());
            if (!trace[id].parent && isFromOutside && left != latestOfRank.end()) {
                adopt(trace, id, left->second);
            } else if (!trace[id].parent) {
                adopt(trace, id,
                      firstAtOperator.try_emplace({tensor.execution().name, trace[id].originKind, tensor.io()}, id)
                          .first->second);
            }
            if (!lasting && leavesBadValues(trace[id].originKind)) {
                lasting = id;
            }
        }
        if (lasting) {
            latestOfRank[traced.place->rank] = trace.rootOf(*lasting);
        } else {
            latestOfRank.erase(traced.place->rank);
        }
    }
}

/// Settles the roles, now that causes have their parents.
void settleRoles(const Catalog& catalog, Trace& trace) {
    for (Mark& mark : trace.marks) {
        const Cause& cause = trace[mark.cause];
        if (cause.benignReason != BenignReason::None) {
            mark.role = Role::Expected;
        } else if (cause.parent && mark.tensor == cause.tensor) {
            const bool comesAgain = catalog[trace[*cause.parent].tensor].op() == catalog[cause.tensor].op() &&
                                    cause.originKind != OriginKind::Arrived;
            if (cause.originKind == OriginKind::Collective) {
                mark.role = Role::Received;
            } else if (!comesAgain) {
                mark.role = Role::Inherited;
            }
        }
    }
}

template <class Key, class Visit>
void forEachGroup(std::span<const TracedPlace> places, Key key, Visit visit) {
    while (!places.empty()) {
        const auto end = std::ranges::find_if(
            places, [&](const TracedPlace& other) { return key(*other.place) != key(*places.front().place); });
        visit(std::span(places.begin(), end));
        places = {end, places.end()};
    }
}

} // namespace

std::string_view roleName(Role role) {
    switch (role) {
    case Role::Created:
    case Role::Arrived:
        return "origin";
    case Role::Received:
        return "received";
    case Role::Inherited:
        return "inherited";
    case Role::Expected:
        return "expected";
    }
    return {};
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

Result<std::shared_ptr<const Trace>> traceOf(const Catalog& catalog, std::shared_ptr<const Trace> known,
                                             const Job& job) {
    if (known && known->finalFor && known->finalFor->isSameAs(catalog)) {
        return known;
    }
    const std::vector<ChunkRange> places = placesOf(catalog);
    const Overflows overflows(catalog);
    std::vector<Result<PlaceTrace>> parts(places.size());
    parallelFor(places.size(), [&](std::size_t i) { parts[i] = walkPlace(catalog, places[i], overflows, job); });

    Trace trace{.finalFor = catalog};
    std::vector<TracedPlace> traced;
    for (std::size_t i = 0; i < places.size(); ++i) {
        ASSIGN_OR_RETURN(PlaceTrace part, std::move(parts[i]));
        if (part.awaitedScan) {
            trace.finalFor.reset();
        }
        traced.push_back(append(trace, std::move(part), catalog.chunks()[places[i].first]->place));
    }
    forEachGroup(
        traced, [](const Place& place) { return std::tie(place.run, place.step); },
        [&](std::span<const TracedPlace> ranks) { pairCollectives(trace, ranks); });
    forEachGroup(
        traced, [](const Place& place) { return std::tie(place.run); },
        [&](std::span<const TracedPlace> run) { foldIntoEarlier(catalog, trace, run); });
    settleRoles(catalog, trace);
    return std::make_shared<const Trace>(std::move(trace));
}

} // namespace dumpscope
