#include "core/diagnose/trace.h"

#include "core/base/pool.h"
#include "core/diagnose/across_ranks.h"
#include "core/diagnose/across_steps.h"
#include "core/diagnose/place_walk.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// Numbers the causes of a place as in the whole trace.
TracedPlace append(Trace& whole, const Trace& part, const Catalog& catalog, ChunkRange chunks) {
    TracedPlace traced{
        .place = &catalog.chunks()[chunks.first]->place, .chunks = chunks, .firstMark = whole.marks.size()};
    const std::size_t first = whole.causes.size();
    for (Cause cause : part.causes) {
        if (cause.parent) {
            cause.parent = CauseId(first + cause.parent->index());
        }
        traced.causes.emplace_back(whole.causes.size());
        whole.causes.push_back(cause);
    }
    for (const Mark& mark : part.marks) {
        whole.marks.push_back({mark.tensor, mark.role, CauseId(first + mark.cause.index())});
    }
    whole.indexFaults.insert(part.indexFaults.begin(), part.indexFaults.end());
    traced.markCount = part.marks.size();
    return traced;
}

Role roleOf(const Catalog& catalog, const Cause& cause, TensorId tensor) {
    if (!cause.isFault()) {
        return Role::Expected;
    }
    if (tensor != cause.tensor) {
        return Role::Inherited;
    }
    if (cause.parent && cause.originKind == OriginKind::Collective) {
        return Role::Received;
    }
    if (cause.parent && !cause.isRecurrence) {
        return Role::Inherited;
    }
    const bool isRecorded = catalog[tensor].io() != Direction::Input || cause.originKind == OriginKind::IndexOutOfRange;
    return isRecorded ? Role::Created : Role::Arrived;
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

bool Trace::adopt(CauseId child, CauseId parent) {
    const CauseId root = rootOf(parent);
    if (root == child) {
        return false;
    }
    (*this)[child].parent = parent;
    if ((*this)[child].isFault() || (*this)[root].isFault()) {
        for (const CauseId id : {child, parent, root}) {
            (*this)[id].benignReason = BenignReason::None;
        }
    }
    return true;
}

void Trace::repeat(CauseId child, CauseId parent) {
    (*this)[child].isRecurrence = adopt(child, parent);
}

Result<std::shared_ptr<const Trace>> traceOf(const Catalog& catalog, std::shared_ptr<const Trace> known,
                                             const Job& job) {
    if (known && known->finalFor && known->finalFor->isSameAs(catalog)) {
        return known;
    }
    const std::vector<ChunkRange> places = placesOf(catalog);
    const Overflows overflows(catalog);
    const GradientUses uses;
    std::vector<Result<PlaceTrace>> parts(places.size());
    parallelFor(places.size(), [&](std::size_t i) { parts[i] = walkPlace(catalog, places[i], overflows, uses, job); });

    Trace trace{.finalFor = catalog};
    std::size_t marks = 0;
    for (const Result<PlaceTrace>& part : parts) {
        marks += part ? part->trace.marks.size() : 0;
    }
    trace.marks.reserve(marks);
    std::vector<std::vector<TracedStep>> runs;
    const Place* before = nullptr;
    for (std::size_t i = 0; i < places.size(); ++i) {
        ASSIGN_OR_RETURN(const PlaceTrace part, std::move(parts[i]));
        if (part.awaitedScan) {
            trace.finalFor.reset();
        }
        TracedPlace traced = append(trace, part.trace, catalog, places[i]);
        if (before == nullptr || before->run != traced.place->run) {
            runs.emplace_back();
        }
        if (runs.back().empty() || before->step != traced.place->step) {
            runs.back().emplace_back();
        }
        before = traced.place;
        runs.back().back().push_back(std::move(traced));
    }
    for (const std::vector<TracedStep>& run : runs) {
        for (const TracedStep& step : run) {
            joinRanks(catalog, trace, step);
        }
        joinSteps(catalog, trace, run);
    }
    for (Mark& mark : trace.marks) {
        mark.role = roleOf(catalog, trace[mark.cause], mark.tensor);
    }
    return std::make_shared<const Trace>(std::move(trace));
}

} // namespace dumpscope
