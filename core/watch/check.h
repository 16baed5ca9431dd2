#pragma once

#include "core/catalog/query.h"
#include "core/source/scan.h"
#include "core/watch/check_result.h"

namespace dumpscope {

struct CheckOptions {
    /// Limits where hits are reported, not where previous values are looked up.
    TensorFilter filter;
    /// Without this, only what is known already is judged, and the rest is unchecked.
    bool readsValues = true;
    /// Given the hits so far, without roles, a few times a second, while values are being read.
    std::function<void(CheckResult)> onPartial;
    /// Hits on masks, fresh buffers and the like stay hits.
    bool countsExpected = false;
    /// One that was made earlier, as for `traceOf`.
    std::shared_ptr<const Trace> trace;
};

/// Checks the enabled watchpoints, which must be free of mistakes. Keep the evaluator for the next check of the same
/// catalog: nothing is then read twice.
Result<CheckResult> check(const std::shared_ptr<const Evaluator>& evaluator, const WatchSet& set,
                          const CheckOptions& options, const Job& job);

/// For `ReadOptions::whileOpen`: fills `values` with what these watchpoints will need. Empty if they need nothing.
OpenTensorHandler valueCollector(const WatchSet& set, std::shared_ptr<ValueCache> values);

/// Watchpoints for the usual faults. Those that select nothing in this catalog are left out.
std::vector<Watchpoint> recommendedWatchpoints(const Catalog& catalog);
/// The same for one check of this dump: those that look back leave out the first step, which has nothing before it.
std::vector<Watchpoint> recommendedForOneCheck(const Catalog& catalog);

} // namespace dumpscope
