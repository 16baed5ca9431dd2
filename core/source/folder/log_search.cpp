#include "core/source/folder/log_search.h"

#include "core/base/file.h"
#include "core/base/pool.h"
#include "core/formats/dump_format.h"
#include "core/formats/log_file.h"
#include "core/source/folder/side_files.h"

#include <algorithm>
#include <set>

namespace dumpscope {
namespace {

/// How many files of any name are searched in folders that have no dump.
constexpr std::size_t kMaxUnnamedLogs = 10'000;

using Incidents = std::vector<LoggedIncident>;

HostLog logAt(const std::string& path) {
    return {.path = path,
            .size = stampOf(path).value_or(FileStamp()).size,
            .read = [path](const std::stop_token& stop) { return readLog(path, stop); }};
}

/// Nobody asked for these files, so one that cannot be read is passed over.
std::vector<Incidents> searchUnasked(const std::vector<std::string>& paths, const Job& job) {
    std::vector<Incidents> found(paths.size());
    parallelFor(paths.size(), [&](std::size_t i) {
        if (!job.stopped() && mayBeLog(paths[i])) {
            found[i] = readLog(paths[i], job.stop).value_or(Incidents());
        }
    });
    return found;
}

/// Where there is no dump, any text that tells of a failure is a log.
std::set<std::string> findUnnamedLogs(const std::vector<Folder>& folders, const Job& job) {
    std::vector<std::string> paths;
    for (const Folder& folder : folders) {
        for (const std::string_view name : folder.names) {
            if (const DumpFile named = recogniseFile(name); named.kind != FileKind::Other && !named.isTentative()) {
                return {};
            }
            if (!isLogName(name) && paths.size() < kMaxUnnamedLogs) {
                paths.push_back(folder.pathOf(name));
            }
        }
    }
    const std::vector<Incidents> found = searchUnasked(paths, job);
    std::set<std::string> logs;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (!found[i].empty()) {
            logs.insert(paths[i]);
        }
    }
    return logs;
}

/// A folder of logs can go back months. This keeps the faults of the dumps, and what came just before or soon after.
void keepRelated(std::vector<Incidents>& logs, const std::vector<ExceptionDumpName>& dumps) {
    constexpr std::chrono::minutes kSameMoment{1};
    const auto hasDump = [&dumps](const LoggedIncident& incident) {
        return std::ranges::any_of(dumps, [&](const ExceptionDumpName& dump) { return isDumpOf(incident, dump); });
    };
    int year = 0;
    std::set<LogTime> times;
    for (const Incidents& incidents : logs) {
        for (const LoggedIncident& incident : incidents) {
            const std::optional<int> ownYear = yearOfLogTime(incident.time);
            if (const auto time = parseLogTime(incident.time, 0); time && ownYear && hasDump(incident)) {
                year = *ownYear;
                times.insert(*time);
            }
        }
    }
    const auto isRelated = [&](const LoggedIncident& incident) {
        const std::optional<LogTime> time = parseLogTime(incident.time, year);
        if (!time) {
            return false;
        }
        const auto fault = times.lower_bound(*time - (incident.isTimeout ? reachOf(incident) : kSameMoment));
        return fault != times.end() && *fault <= *time + kSameMoment;
    };
    for (Incidents& incidents : logs) {
        std::erase_if(incidents,
                      [&](const LoggedIncident& incident) { return !hasDump(incident) && !isRelated(incident); });
    }
}

std::vector<HostLog> findLogsBesideDumps(const std::vector<Folder>& folders, const std::set<std::string>& known,
                                         const Job& job) {
    std::vector<ExceptionDumpName> dumps;
    std::set<std::string> beside;
    for (const Folder& folder : folders) {
        const std::size_t before = dumps.size();
        for (const std::string_view name : folder.names) {
            if (const std::optional<ExceptionDumpName> dump = exceptionDumpNameOf(folder.path, name)) {
                dumps.push_back(*dump);
            }
        }
        if (dumps.size() > before) {
            std::ranges::move(logsBeside(folder.path), std::inserter(beside, beside.end()));
        }
    }
    std::vector<std::string> paths;
    std::ranges::set_difference(beside, known, std::back_inserter(paths));
    std::vector<Incidents> found = searchUnasked(paths, job);
    keepRelated(found, dumps);
    std::vector<HostLog> logs;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (!found[i].empty()) {
            logs.push_back(logAt(paths[i]));
            logs.back().read = [incidents = std::move(found[i])](const std::stop_token& /*stop*/) { return incidents; };
        }
    }
    return logs;
}

} // namespace

std::vector<HostLog> takeLogsFrom(std::vector<Folder>& folders, const Job& job) {
    const auto isChosenLog = [](const std::string& path) { return isLogName(afterLast(path, '/')) || mayBeLog(path); };
    std::set<std::string> paths;
    for (Folder& folder : folders) {
        if (folder.filesWereChosen) {
            std::ranges::move(takeChosen(folder, isChosenLog), std::inserter(paths, paths.end()));
        }
        for (const std::string_view name : folder.names) {
            // Programs and their results are named "a.out" too.
            if (isLogName(name) && (name.find(".log") != std::string_view::npos || mayBeLog(folder.pathOf(name)))) {
                paths.insert(folder.pathOf(name));
            }
        }
    }
    if (const std::set<std::string> unnamed = findUnnamedLogs(folders, job); !unnamed.empty()) {
        paths.insert(unnamed.begin(), unnamed.end());
        for (Folder& folder : folders) {
            takeChosen(folder, [&](const std::string& path) { return unnamed.contains(path); });
        }
    }
    std::vector<HostLog> logs = findLogsBesideDumps(folders, paths, job);
    std::ranges::transform(paths, std::back_inserter(logs), logAt);
    std::ranges::sort(logs, naturallyBefore, &HostLog::path);
    return logs;
}

} // namespace dumpscope
