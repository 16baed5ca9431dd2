#include "core/diagnose/incidents.h"

#include "core/base/text.h"
#include "core/diagnose/explain.h"

#include <algorithm>
#include <numeric>

namespace dumpscope {
namespace {

bool isDumpOf(const LoggedIncident& logged, const TensorView& tensor) {
    const Execution& execution = tensor.execution();
    const auto agree = [](const auto& a, const auto& b) { return !a || !b || *a == *b; };
    if (!logged.dumpFile.empty()) {
        return afterLast(tensor.path(), '/') == logged.dumpFile;
    }
    // An old exception dump is named like an ordinary one, and then the operator must be named too.
    return logged.task && logged.task == execution.task && agree(logged.stream, execution.stream) &&
           agree(logged.device, tensor.place().rank) && (execution.isException || logged.op == tensor.op());
}

void addFromDump(const Catalog& catalog, const TensorView& first, Incident& incident, const Job& job) {
    LoggedIncident& logged = incident.logged;
    incident.tensor = first.id();
    incident.sourceLine = sourceLineOf(catalog, first, job);
    if (logged.op.empty()) {
        logged.op = first.op();
    }
    if (!logged.stream) {
        logged.stream = first.execution().stream;
    }
    if (!logged.task) {
        logged.task = first.execution().task;
    }
    if (!logged.device && first.place().rank) {
        logged.device = static_cast<std::uint32_t>(*first.place().rank);
    }
    if (incident.ports.empty()) {
        for (const TensorView& tensor : first.siblings()) {
            incident.ports.push_back({tensor.io(), tensor.slot(), tensor.form().spec()});
        }
    }
}

Incident incidentOf(LoggedIncident logged, const std::string& log, const GraphSet& graphs, const Job& job) {
    std::vector<std::size_t> everyEntry(graphs.entries().size());
    std::iota(everyEntry.begin(), everyEntry.end(), 0);
    // Old kernels are named "0_1_GatherV2": the session, the graph, and then the operator.
    std::string_view name = logged.op.empty() ? logged.kernel : logged.op;
    std::optional<NodeRef> ref = graphs.find(everyEntry, {}, name, job);
    while (!ref && name.find('_') != std::string_view::npos && isDigits(name.substr(0, name.find('_')))) {
        name.remove_prefix(name.find('_') + 1);
        ref = graphs.find(everyEntry, {}, name, job);
    }
    if (!ref) {
        return {std::move(logged), log};
    }
    const GraphNode& node = ref->node();
    logged.op = node.name;
    Incident incident{.logged = std::move(logged), .logFile = log, .sourceLine = usersLineOf(node.sourceLines)};
    for (const auto& [io, ports] :
         {std::pair(Direction::Input, &node.inputPorts), {Direction::Output, &node.outputPorts}}) {
        for (std::uint32_t slot = 0; slot < ports->size(); ++slot) {
            incident.ports.push_back({io, slot, ref->graph->specs[(*ports)[slot].spec]});
        }
    }
    return incident;
}

} // namespace

std::vector<Incident> incidentsOf(const Catalog& catalog, std::vector<Error>& problems, const Job& job) {
    std::vector<Incident> incidents;
    for (const HostLog& file : catalog.notes().logs) {
        const Result<std::vector<LoggedIncident>> log = file.read(job.stop);
        if (!log) {
            problems.push_back(log.error());
            continue;
        }
        for (const LoggedIncident& logged : *log) {
            incidents.push_back(incidentOf(logged, file.path, catalog.graphs(), job));
        }
    }
    const auto logged = std::ssize(incidents);
    for (std::size_t chunk = 0; chunk < catalog.chunks().size(); ++chunk) {
        for (const Execution& execution : catalog.chunks()[chunk]->executions) {
            const TensorView first = catalog.tensorIn(chunk, execution.firstTensor);
            const auto end = incidents.begin() + logged;
            if (const auto found =
                    std::find_if(incidents.begin(), end, [&](const Incident& i) { return isDumpOf(i.logged, first); });
                found != end) {
                addFromDump(catalog, first, *found, job);
            } else if (execution.isException) {
                addFromDump(catalog, first, incidents.emplace_back(), job);
            }
        }
    }
    return incidents;
}

} // namespace dumpscope
