#include "core/compare/comparison.h"

#include "core/base/language.h"
#include "core/base/parallel_algorithms.h"
#include "core/base/system/heap.h"
#include "core/compare/divergence.h"
#include "core/compare/estimate.h"
#include "core/compare/propagation.h"
#include "core/compare/verdict.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// Statistics take less time to compare than a task takes to start.
constexpr std::size_t kPairsPerTask = 1024;

/// Those that come after the last pair of their step and rank, so that no pair vouches for them.
std::uint64_t countUnmatchedTail(const Catalog& catalog, std::span<const TensorId> unmatched,
                                 std::span<const ComparedPair> pairs, TensorId TensorPair::* side) {
    if (unmatched.empty()) {
        return 0;
    }
    std::vector<TensorId> paired(pairs.size());
    std::ranges::transform(pairs, paired.begin(), side);
    std::ranges::sort(paired);
    return static_cast<std::uint64_t>(std::ranges::count_if(unmatched, [&](TensorId id) {
        const auto next = std::ranges::upper_bound(paired, id);
        return next == paired.end() || catalog[*next].place() != catalog[id].place();
    }));
}

/// Whoever saves a few arrays as a reference means only those to be compared.
bool isChoiceOfArrays(const Catalog& catalog) {
    return std::ranges::all_of(catalog.chunks(), [](const std::shared_ptr<const Chunk>& chunk) {
        return std::ranges::all_of(chunk->executions, [](const Execution& op) { return op.kind == CallKind::Saved; });
    });
}

/// Saved arrays have no steps or ranks, and stand for the chosen ones.
TensorFilter askedOf(const Side& side) {
    const auto isNumbered = [&](std::optional<std::int64_t> Place::* number) {
        return side.catalog.size() > 0 && (side.catalog.chunks().back()->place.*number).has_value();
    };
    return {.steps = isNumbered(&Place::step) ? side.steps : NumberSet(),
            .ranks = isNumbered(&Place::rank) ? side.ranks : NumberSet()};
}

Result<> addGaps(Comparison& result, const CompareRequest& request, const Pairing& pairing, const Job& job) {
    TensorFilter asked = askedOf(request.subject);
    asked.nodes = request.nodes;
    Completeness& all = result.completeness;
    ASSIGN_OR_RETURN(all, completenessOf(result.subject, {.asked = asked, .needsFigures = false}, job));
    all.add(pairing.problems);

    const std::vector<Error> ours = result.subject.problems();
    std::vector<Error> theirs;
    std::ranges::set_difference(result.reference.problems(), ours, std::back_inserter(theirs));
    const CompletenessScope scope{.asked = askedOf(request.reference), .needsFigures = false, .problems = &theirs};
    const bool isSameChoice = scope.asked.steps == asked.steps && scope.asked.ranks == asked.ranks;
    if (!isSameChoice || !isSameDump(result.subject, result.reference)) {
        ASSIGN_OR_RETURN(Completeness reference, completenessOf(result.reference, scope, job));
        for (Gap& gap : reference.gaps) {
            gap.isInReference = true;
            all.gaps.push_back(std::move(gap));
        }
    }

    all.add(GapKind::UncheckedPairs, result.count(Agreement::Unchecked));
    std::uint64_t unmatched =
        countUnmatchedTail(result.reference, result.onlyInReference, result.pairs, &TensorPair::reference);
    if (!isChoiceOfArrays(result.reference) || isChoiceOfArrays(result.subject)) {
        unmatched += countUnmatchedTail(result.subject, result.onlyInSubject, result.pairs, &TensorPair::subject);
    }
    all.add(GapKind::UnmatchedTensors, unmatched);
    if (!pairing.unresolved.empty()) {
        const TensorView first = result.subject[pairing.unresolved.front()];
        all.gaps.push_back({.kind = GapKind::UnresolvedSplit,
                            .count = pairing.unresolved.size(),
                            .name = first.op(),
                            .place = first.place()});
    }

    result.otherProblems = pairing.problems;
    result.otherProblems.insert(result.otherProblems.end(), theirs.begin(), theirs.end());
    result.problems = ours;
    result.problems.insert(result.problems.end(), result.otherProblems.begin(), result.otherProblems.end());
    return {};
}

/// Gives a comparison its pairs with their metrics, and its catalogs all that was scanned on the way.
Result<> measurePairs(Comparison& result, std::span<const TensorPair> pairs, const CompareOptions& options,
                      const Job& job) {
    returnFreeMemory();
    resizeAtOnce(result.pairs, pairs.size());
    // The ranks of a sum share their stand-ins, which are read only for the first.
    std::unordered_map<const StandIns*, std::size_t> firstWith;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].standIns != nullptr) {
            firstWith.try_emplace(pairs[i].standIns, i);
        }
    }
    const auto measuredFor = [&](std::size_t i) {
        return pairs[i].standIns != nullptr ? firstWith.at(pairs[i].standIns) : i;
    };
    std::atomic<std::uint64_t> elements = 0;
    parallelForRanges(pairs.size(), kPairsPerTask, [&](std::size_t begin, std::size_t end) {
        std::uint64_t part = 0;
        for (std::size_t i = begin; i < end; ++i) {
            result.pairs[i] = {pairs[i]};
            if (const TensorView tensor = comparedSubject(result.subject, pairs[i]);
                tensor.hasElements() && measuredFor(i) == i) {
                part += tensor.form().layout().count();
            }
        }
        elements += part;
    });
    ProgressMeter meter(job, translated("Comparing values"), elements);
    const auto measureOne = [&](std::size_t i) {
        if (ComparedPair& pair = result.pairs[i]; !job.stopped() && measuredFor(i) == i) {
            pair.metrics = measure(comparedSubject(result.subject, pair).latest(),
                                   comparedReference(result.reference, pair).latest(), options, false, job, &meter)
                               .value_or(Metrics());
            pair.hasOtherType = result.subject[pair.subject].form().originalType() !=
                                result.reference[pair.reference].form().originalType();
            // The tensors themselves are asked, as joined shards have no sketch.
            pair.metrics.lacksSketch = pair.metrics.basis == Metrics::Basis::Statistics &&
                                       pair.metrics.checksums == Metrics::Checksums::Unknown &&
                                       needsSketches(result.subject[pair.subject], result.reference[pair.reference]);
        }
    };
    const std::size_t pairsPerTask = elements == 0 ? kPairsPerTask : 1;
    parallelForRanges(result.pairs.size(), pairsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            measureOne(i);
        }
    });
    if (job.stopped()) {
        return cancelled();
    }
    for (std::size_t i = 0; !firstWith.empty() && i < pairs.size(); ++i) {
        result.pairs[i].metrics = result.pairs[measuredFor(i)].metrics;
        result.pairs[i].hasOtherType = result.pairs[measuredFor(i)].hasOtherType;
    }
    result.subject = result.subject.latest();
    result.reference = result.reference.latest();
    return {};
}

Result<Baseline> measureBaseline(const CompareRequest& request, const Job& job) {
    Baseline baseline;
    if (!request.baseline) {
        return baseline;
    }
    ASSIGN_OR_RETURN(const Pairing pairing, pairTensors(*request.baseline, request.reference, {}, {}, job));
    Comparison repeat{.subject = request.baseline->catalog, .reference = request.reference.catalog};
    RETURN_IF_ERROR(measurePairs(repeat, pairing.pairs, {}, job));
    for (const ComparedPair& pair : repeat.pairs) {
        if (pair.metrics.basis != Metrics::Basis::Nothing) {
            const TensorError error(pair.metrics, comparedSubject(repeat.subject, pair),
                                    comparedReference(repeat.reference, pair));
            baseline[pair.reference] = {error.relative, error.peak,
                                        pair.metrics.checksums == Metrics::Checksums::Differ};
        }
    }
    if (baseline.empty()) {
        return fail(Message("the baseline has no tensor that can be compared with the reference"));
    }
    return baseline;
}

bool isWithItself(const Comparison& result) {
    const auto isSameFile = [&](const TensorView& a, const TensorView& b) {
        const auto partsOf = [](const TensorView& tensor) {
            const StringPool& strings = tensor.pools().strings;
            const FileRecord& file = tensor.file();
            return std::tie(strings[file.folder], strings[file.head], file.number, strings[file.tail]);
        };
        return partsOf(a) == partsOf(b);
    };
    const auto isOfTwoTensors = [&](const ComparedPair& pair) {
        const TensorView a = result.subject[pair.subject];
        const TensorView b = result.reference[pair.reference];
        return a.place() != b.place() || a.op() != b.op() || !isSameFile(a, b);
    };
    return !result.pairs.empty() && isSameDump(result.subject, result.reference) &&
           parallelFindIf(std::span(result.pairs), isOfTwoTensors) == result.pairs.size();
}

} // namespace

std::string_view agreementName(Agreement agreement) {
    switch (agreement) {
    case Agreement::Unchecked:
        return "unchecked";
    case Agreement::SetAside:
        return "set_aside";
    case Agreement::Equal:
        return "equal";
    case Agreement::Close:
        return "close";
    case Agreement::Differs:
        return "differs";
    }
    return {};
}

std::optional<PairId> Comparison::pairOf(TensorId subjectTensor) const {
    const auto found = std::ranges::lower_bound(pairs, subjectTensor, {}, &ComparedPair::subject);
    return found != pairs.end() && found->subject == subjectTensor ? std::optional(PairId(found - pairs.begin()))
                                                                   : std::nullopt;
}

Result<Comparison> compareRuns(const CompareRequest& request, const Job& job) {
    ASSIGN_OR_RETURN(Pairing pairing,
                     pairTensors(request.subject, request.reference, request.mapping, request.nodes, job));
    Comparison result{.subject = request.subject.catalog,
                      .reference = request.reference.catalog,
                      .standIns = std::move(pairing.standIns),
                      .onlyInSubject = std::move(pairing.onlyInSubject),
                      .onlyInReference = std::move(pairing.onlyInReference)};

    result.isSplitDifferently = pairing.isSplitDifferently;
    RETURN_IF_ERROR(measurePairs(result, pairing.pairs, request.options, job));
    pairing.pairs = std::vector<TensorPair>();
    ASSIGN_OR_RETURN(const Baseline baseline, measureBaseline(request, job));
    ASSIGN_OR_RETURN(result.subjectTrace, traceOf(result.subject, request.subject.trace, job));
    ASSIGN_OR_RETURN(result.referenceTrace, traceOf(result.reference, request.reference.trace, job));
    RETURN_IF_ERROR(judge(result, request.options, baseline, job));
    summarize(result, job);
    if (job.stopped()) {
        return cancelled();
    }

    RETURN_IF_ERROR(addGaps(result, request, pairing, job));
    result.isWithItself = isWithItself(result);
    return result;
}

} // namespace dumpscope
