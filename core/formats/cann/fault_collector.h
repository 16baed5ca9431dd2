#pragma once

#include "core/formats/cann/host_log.h"

#include <array>

namespace dumpscope::cann {

struct LoggedFault;

/// Joins the lines of a log into incidents. The runtime first reports each core, without naming a task; then it names
/// the task; then come details without any id; and later it quotes some of these lines again.
class FaultCollector {
public:
    /// A line without any of these says nothing about a fault.
    static constexpr auto kMarkers = std::to_array<std::string_view>(
        {"there is an ", "The extend info", "[AIC_INFO]", "execute failed", "execution failed",
         "tilingKey = ", "dha status 1", "exception to file", "exception info failed"});
    static constexpr std::size_t kMaxIncidents = 1000;

    FaultCollector();
    ~FaultCollector();

    void add(std::string_view line);
    /// The log has more than kMaxIncidents faults, and further lines are ignored.
    bool overflowed() const { return m_overflowed; }
    std::vector<LoggedIncident> incidents() const;

private:
    void addCoreReport(std::string_view line);
    void addFailedTask(std::string_view line);
    void addOperator(std::string_view line);

    /// The newest fault in the process that wrote `line` for which `matches` holds.
    template <class Predicate>
    LoggedFault* newest(std::string_view line, Predicate matches);
    /// Makes `fault`, or a new one if it is null, the one that the following details belong to. Null past the limit.
    LoggedFault* select(LoggedFault* fault, std::string_view line);

    std::vector<LoggedFault> m_faults;
    bool m_overflowed = false;
};

} // namespace dumpscope::cann
