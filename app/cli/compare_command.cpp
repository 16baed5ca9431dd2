#include "app/cli/commands.h"
#include "core/report/compare_report.h"

namespace dumpscope::cli {

Result<ExitCode> runCompare(const Arguments& arguments, const Job& job) {
    const CompareArguments& given = arguments.compare;
    CompareRequest request{{{}, arguments.filter.steps, arguments.filter.ranks},
                           {{},
                            given.steps.empty() ? arguments.filter.steps : given.steps,
                            given.ranks.empty() ? arguments.filter.ranks : given.ranks},
                           {},
                           arguments.filter.nodes,
                           given.options};
    if (!given.mapping.empty()) {
        ASSIGN_OR_RETURN(request.mapping, readMapping(given.mapping));
    }
    OpenDump subject(arguments, {arguments.paths.front()});
    ASSIGN_OR_RETURN(request.subject.catalog, subject.read(job));

    // Types and graphs that were given describe the run.
    Arguments other{.output = arguments.output,
                    .filter = {request.reference.steps, request.reference.ranks},
                    .useCache = arguments.useCache,
                    .keepsUnnumbered = true};
    OpenDump reference(other, {arguments.paths.back()});
    ASSIGN_OR_RETURN(request.reference.catalog, reference.read(job));

    ASSIGN_OR_RETURN(const Comparison comparison, compareRuns(request, job));
    RETURN_IF_ERROR(deliver(compareReport(comparison, arguments.format, job), arguments, arguments.output, job));
    return exitCodeFor(comparison.firstDivergence.has_value(),
                       comparison.comparedAnything() && !comparison.isComplete(), comparison.comparedAnything());
}

} // namespace dumpscope::cli
