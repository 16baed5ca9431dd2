#include "core/diagnose/incidents.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/diagnose/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace dumpscope {
namespace {

bool isDumpOf(const cann::LoggedIncident& logged, const TensorView& tensor) {
    const Execution& execution = tensor.execution();
    const auto agree = [](const auto& a, const auto& b) { return !a || !b || *a == *b; };
    if (!logged.dumpFile.empty()) {
        return afterLast(tensor.path(), '/') == logged.dumpFile;
    }
    // An old exception dump is named like an ordinary one, and then the operator must be named too.
    return logged.task && logged.task == execution.task && agree(logged.stream, execution.stream) &&
           agree(logged.device, tensor.place().rank) && (execution.isException || logged.op == tensor.op());
}

std::string argumentText(const std::string& port, const TensorForm& form) {
    return fmt::format("{}: {}{}{}", port, form.typeName(),
                       form.spec().typeSource == TypeSource::Guess ? translated(" (guessed)") : "",
                       form.shape() ? " " + shapeText(*form.shape()) : "");
}

void addFromDump(const Catalog& catalog, const TensorView& first, Incident& incident) {
    cann::LoggedIncident& logged = incident.logged;
    incident.tensor = first.id();
    incident.sourceLine = sourceLineOf(catalog, first);
    logged.op = logged.op.empty() ? first.op() : logged.op;
    logged.stream = logged.stream ? logged.stream : first.execution().stream;
    logged.task = logged.task ? logged.task : first.execution().task;
    if (!logged.device && first.place().rank) {
        logged.device = static_cast<std::uint32_t>(*first.place().rank);
    }
    for (const TensorView& tensor : logged.arguments.empty() ? first.siblings() : std::vector<TensorView>()) {
        logged.arguments.push_back(argumentText(portText(tensor), tensor.form()));
    }
}

Incident incidentOf(cann::LoggedIncident logged, const std::string& log, const GraphSet& graphs, const Job& job) {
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
    const bool lacksArguments = logged.arguments.empty();
    for (const auto& [io, ports] : {std::pair("input", &node.inputPorts), {"output", &node.outputPorts}}) {
        for (std::size_t i = 0; lacksArguments && i < ports->size(); ++i) {
            logged.arguments.push_back(
                argumentText(fmt::format("{} {}", io, i), TensorForm(ref->graph->specs[(*ports)[i].spec])));
        }
    }
    return {std::move(logged), log, {}, usersLineOf(node.sourceLines)};
}

} // namespace

std::string Incident::title() const {
    std::vector<std::string> ids;
    for (const auto& [name, id] :
         {std::pair("device", logged.device), {"stream", logged.stream}, {"task", logged.task}}) {
        ids.insert(ids.end(), id ? 1 : 0, fmt::format("{} {}", name, id.value_or(0)));
    }
    const std::string_view name = logged.op.empty() ? logged.kernel : afterLast(logged.op, '/');
    return translated("Kernel fault{}{}{}", name.empty() ? "" : translated(" in "), name,
                      ids.empty() ? "" : fmt::format(" ({})", fmt::join(ids, ", ")));
}

std::vector<std::string> Incident::lines() const {
    std::vector<std::string> lines;
    lines.reserve(logged.errors.size());
    for (const cann::LoggedError& error : logged.errors) {
        lines.push_back(translated("Error {}{}{}: {}", error.code,
                                   error.programCounter.empty() ? "" : translated(" at ") + error.programCounter,
                                   error.cores.empty() ? ""
                                                       : translated(" on core{} {}", error.cores.size() > 1 ? "s" : "",
                                                                    fmt::join(error.cores, ", ")),
                                   fmt::join(error.causes, "; ")));
    }
    lines.insert(lines.end(), logged.observations.begin(), logged.observations.end());
    for (const auto& [label, text] : {std::pair(translated("Operator"), logged.op),
                                      {translated("Kernel"), logged.kernel},
                                      {translated("Source"), sourceLine},
                                      {translated("Arguments"), fmt::to_string(fmt::join(logged.arguments, "; "))},
                                      {translated("Time"), logged.time},
                                      {translated("Log"), logFile}}) {
        lines.insert(lines.end(), text.empty() ? 0 : 1, fmt::format("{}: {}", label, text));
    }
    if (logFile.empty()) {
        lines.emplace_back(translated("Next: open the host log (plog) together with the dump, for the error itself."));
    } else if (!tensor) {
        lines.push_back(
            logged.dumpFile.empty()
                ? translated("Next: switch on the exception dump and run again, to get the kernel's inputs.")
                : translated("Next: open the exception dump {} together with the log.", logged.dumpFile));
    }
    return lines;
}

std::vector<Incident> incidentsOf(const Catalog& catalog, std::vector<Error>& problems, const Job& job) {
    std::vector<Incident> incidents;
    for (const HostLog& file : catalog.notes().logs) {
        const Result<std::vector<cann::LoggedIncident>> log = file.read(job.stop);
        if (!log) {
            problems.push_back(log.error());
            continue;
        }
        for (const cann::LoggedIncident& logged : *log) {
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
                addFromDump(catalog, first, *found);
            } else if (execution.isException) {
                addFromDump(catalog, first, incidents.emplace_back());
            }
        }
    }
    return incidents;
}

} // namespace dumpscope
