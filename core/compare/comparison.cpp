#include "core/compare/comparison.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/compare/verdict.h"

#include <algorithm>

namespace dumpscope {
namespace {

bool endsUnmatched(const Catalog& catalog, std::span<const TensorId> unmatched, std::span<const TensorPair> pairs,
                   TensorId TensorPair::* side) {
    if (unmatched.empty()) {
        return false;
    }
    std::vector<TensorId> paired(pairs.size());
    std::ranges::transform(pairs, paired.begin(), side);
    std::ranges::sort(paired);
    return std::ranges::any_of(unmatched, [&](TensorId id) {
        const auto next = std::ranges::upper_bound(paired, id);
        return next == paired.end() || catalog[*next].place() != catalog[id].place();
    });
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
                      .onlyInSubject = std::move(pairing.onlyInSubject),
                      .onlyInReference = std::move(pairing.onlyInReference)};
    result.hasUnmatchedTail =
        endsUnmatched(result.subject, result.onlyInSubject, pairing.pairs, &TensorPair::subject) ||
        endsUnmatched(result.reference, result.onlyInReference, pairing.pairs, &TensorPair::reference);
    std::uint64_t elements = 0;
    result.pairs.reserve(pairing.pairs.size());
    for (const TensorPair& pair : pairing.pairs) {
        const TensorView tensor = result.subject[pair.subject];
        if (tensor.hasElements()) {
            elements += tensor.form().layout().count();
        }
        result.pairs.push_back({pair});
    }
    ProgressMeter meter(job, translated("Comparing values"), elements);
    parallelFor(result.pairs.size(), [&](std::size_t i) {
        if (ComparedPair& pair = result.pairs[i]; !job.stopped()) {
            pair.metrics = measure(result.subject[pair.subject].latest(), result.reference[pair.reference].latest(),
                                   request.options, false, job, &meter)
                               .value_or(Metrics());
        }
    });
    if (job.stopped()) {
        return cancelled();
    }
    result.subject = result.subject.latest();
    result.reference = result.reference.latest();
    ASSIGN_OR_RETURN(result.subjectTrace, traceOf(result.subject, request.subject.trace, job));
    ASSIGN_OR_RETURN(result.referenceTrace, traceOf(result.reference, request.reference.trace, job));
    RETURN_IF_ERROR(judge(result, request.options, job));

    result.problems = result.subject.problems();
    result.otherProblems = std::move(pairing.problems);
    std::ranges::set_difference(result.reference.problems(), result.problems, std::back_inserter(result.otherProblems));
    result.problems.insert(result.problems.end(), result.otherProblems.begin(), result.otherProblems.end());
    return result;
}

} // namespace dumpscope
