#pragma once

#include "core/formats/cann/core_error_bits.h"
#include "core/formats/cann/host_log.h"

#include <map>

namespace dumpscope::cann {

/// What one core said about a fault.
struct CoreReport {
    /// Matrix and vector cores may be numbered separately.
    bool isVectorCore = false;
    std::optional<std::uint32_t> core;
    std::optional<std::uint32_t> serialNumber;
    /// Missing if the line ends before it.
    std::optional<CoreErrorBits> bits;
    /// A code in decimal, which is not known to be a set of bits.
    std::uint64_t errorNumber = 0;
    /// The third word of the extended code, whose place among the bits is not known.
    std::uint64_t unplacedBits = 0;
    std::optional<std::uint64_t> kernelStart;
    std::optional<std::uint64_t> programCounter;
    std::string explanation;
};

CoreReport parseCoreReport(std::string_view line);

/// All that a log has said so far about one fault.
struct LoggedFault {
    using ArgumentWords = std::map<std::uint64_t, std::uint64_t>;

    /// Without its errors and observations, which `describe` derives.
    LoggedIncident incident;
    std::string process;
    /// The device as core reports spell it: "3", or "chipId:1, dieId:0".
    std::string place;
    /// Tells tasks apart after their 16-bit ids have wrapped around.
    std::optional<std::uint32_t> taskFlips;
    /// Lines without ids from this process belong to this fault.
    bool isSelected = false;
    /// The next extended code belongs to the last report.
    bool awaitsExtension = false;
    bool hasDhaStatus = false;
    bool dumpFailed = false;
    std::vector<CoreReport> reports;
    ArgumentWords wordsBefore;
    ArgumentWords wordsAfter;

    void addReport(CoreReport report);
    /// Takes a line that names neither a core nor a task.
    void addDetail(std::string_view line);
    LoggedIncident describe() const;
};

/// Printable, and of bounded length.
std::string keptLogText(std::string_view text);

} // namespace dumpscope::cann
