#pragma once

#include "core/diagnose/trace.h"

namespace dumpscope {

struct CollectiveCall {
    Family family;
    StringId type;
    /// What share of the type's range this rank's inputs take; 1 if that is unknown.
    double shareOfRange;
    /// The fault that this rank put in.
    std::optional<CauseId> sent;
    /// The bad output that this rank's input does not explain.
    std::optional<CauseId> received;
};

/// What one step of one rank shows by itself.
struct PlaceTrace {
    Trace trace;
    std::vector<CollectiveCall> collectives;
    bool awaitedScan = false;
};

Result<PlaceTrace> walkPlace(const Catalog& catalog, ChunkRange chunks, const Overflows& overflows, const Job& job);

} // namespace dumpscope
