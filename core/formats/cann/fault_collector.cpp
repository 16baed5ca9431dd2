#include "core/formats/cann/fault_collector.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/cann/log_line.h"
#include "core/formats/cann/logged_fault.h"

#include <algorithm>

namespace dumpscope::cann {
namespace {

bool isCoreReport(std::string_view line) {
    const std::string_view kind = logField(line, "there is an", ",");
    return mentions(kind, "error") && (mentions(kind, "aicore") || mentions(kind, "aivec"));
}

/// The failure of a whole model, or of an AI CPU task, is worded much the same.
bool isFailedTask(std::string_view line) {
    return (mentions(line, "kernel execute failed") || mentions(line, "kernel execution failed") ||
            mentions(line, "fftsplus task execute failed")) &&
           !mentions(lowerCase(line), "cpu kernel execut");
}

/// True unless both are known and differ.
bool agree(std::optional<std::uint32_t> a, std::optional<std::uint32_t> b) {
    return !a || !b || a == b;
}

const CoreReport* reportOfSameCore(const LoggedFault& fault, const CoreReport& report) {
    const auto found = std::ranges::find_if(fault.reports, [&](const CoreReport& other) {
        return other.core == report.core && other.isVectorCore == report.isVectorCore;
    });
    return found == fault.reports.end() ? nullptr : &*found;
}

/// Where the log names the function, what it calls the kernel is the operator.
void takeNames(LoggedIncident& incident, std::string_view line) {
    const std::string_view name = logField(line, "fault kernel_name=");
    const std::string_view function = logField(line, "func_name=");
    if (incident.kernel.empty()) {
        const std::string_view kernel = function.empty() ? name : function;
        incident.kernel = keptLogText(kernel.substr(0, kernel.rfind("__kernel")));
    }
    if (incident.op.empty() && !function.empty() && name != function) {
        incident.op = keptLogText(name);
    }
}

} // namespace

FaultCollector::FaultCollector() = default;
FaultCollector::~FaultCollector() = default;

template <class Predicate>
LoggedFault* FaultCollector::newest(std::string_view line, Predicate matches) {
    const std::string_view process = logProcess(line);
    const auto found = std::find_if(m_faults.rbegin(), m_faults.rend(), [&](const LoggedFault& fault) {
        return fault.process == process && matches(fault);
    });
    return found == m_faults.rend() ? nullptr : &*found;
}

LoggedFault* FaultCollector::select(LoggedFault* fault, std::string_view line) {
    if (LoggedFault* before = newest(line, [](const LoggedFault& other) { return other.isSelected; })) {
        before->isSelected = false;
    }
    if (fault == nullptr) {
        if (m_faults.size() == kMaxIncidents) {
            m_overflowed = true;
            return nullptr;
        }
        fault = &m_faults.emplace_back();
        fault->process = logProcess(line);
        fault->incident.time = keptLogText(logTime(line));
    }
    fault->isSelected = true;
    return fault;
}

void FaultCollector::add(std::string_view line) {
    if (m_overflowed) {
        return;
    }
    if (isCoreReport(line)) {
        addCoreReport(line);
    } else if (isFailedTask(line)) {
        addFailedTask(line);
    } else if (mentions(line, "[AIC_INFO] node_name:")) {
        addOperator(line);
    } else if (LoggedFault* fault = newest(line, [](const LoggedFault& other) { return other.isSelected; })) {
        fault->addDetail(line);
    }
}

void FaultCollector::addCoreReport(std::string_view line) {
    CoreReport report = parseCoreReport(line);
    const std::string place = keptLogText(logField(line, "device(", ")"));
    LoggedFault* quoted = newest(line, [&](const LoggedFault& fault) {
        const CoreReport* earlier = fault.place == place ? reportOfSameCore(fault, report) : nullptr;
        return earlier != nullptr && report.serialNumber && earlier->serialNumber == report.serialNumber;
    });
    if (quoted != nullptr) {
        select(quoted, line)->awaitsExtension = false;
        return;
    }
    LoggedFault* fault = newest(line, [&](const LoggedFault& other) { return other.place == place; });
    // A core faults once in a task, so its second report begins another fault.
    if (fault != nullptr && (fault->incident.task || reportOfSameCore(*fault, report) != nullptr)) {
        fault = nullptr;
    }
    fault = select(fault, line);
    if (fault != nullptr) {
        fault->place = place;
        // The number of a chip need not be that of the device, so that form waits for the line of the task.
        fault->incident.device = parseNumber<std::uint32_t>(place);
        fault->addReport(std::move(report));
    }
}

void FaultCollector::addFailedTask(std::string_view line) {
    const auto device = logId(line, "device_id=");
    const auto stream = logId(line, "stream_id=");
    const auto task = logId(line, "task_id=");
    const auto flips = logId(line, "flip_num=");
    if (!stream || !task) {
        return;
    }
    LoggedFault* known = newest(line, [&](const LoggedFault& fault) {
        return fault.incident.stream == stream && fault.incident.task == task && agree(fault.incident.device, device) &&
               agree(fault.taskFlips, flips);
    });
    LoggedFault* unnamed = newest(
        line, [&](const LoggedFault& fault) { return !fault.incident.task && agree(fault.incident.device, device); });
    // A model that runs again reuses its ids, so fresh core reports win, unless the line is only being quoted.
    const bool isKnown = known != nullptr && (unnamed == nullptr || unnamed < known || mentions(line, "GetError"));
    if (LoggedFault* fault = select(isKnown ? known : unnamed, line)) {
        if (device) {
            fault->incident.device = device;
        }
        fault->incident.stream = stream;
        fault->incident.task = task;
        fault->taskFlips = flips;
        takeNames(fault->incident, line);
    }
}

void FaultCollector::addOperator(std::string_view line) {
    const auto stream = logId(line, "stream_id:");
    const auto task = logId(line, "task_id:");
    LoggedFault* match = newest(line, [&](const LoggedFault& fault) {
        return agree(fault.incident.stream, stream) && agree(fault.incident.task, task);
    });
    if (LoggedFault* fault = select(match, line)) {
        if (stream) {
            fault->incident.stream = stream;
        }
        if (task) {
            fault->incident.task = task;
        }
        if (const std::string_view name = logField(line, "node_name:", ","); !name.empty()) {
            fault->incident.op = keptLogText(name);
        }
    }
}

std::vector<LoggedIncident> FaultCollector::incidents() const {
    std::vector<LoggedIncident> described;
    described.reserve(m_faults.size());
    for (const LoggedFault& fault : m_faults) {
        described.push_back(fault.describe());
    }
    if (m_overflowed) {
        described.back().observations.push_back(
            Message("More faults follow; only the first {} were read.", countText(kMaxIncidents)));
    }
    return described;
}

} // namespace dumpscope::cann
