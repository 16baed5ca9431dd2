#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// What a log does not say is left empty. All text is safe to print.
namespace dumpscope::cann {

/// The same code and program counter on several cores is one error.
struct LoggedError {
    /// As hex.
    std::string code;
    /// One for each set bit, in plain words with the vendor's name in brackets; then the log's own explanation.
    std::vector<std::string> causes;
    /// The offset from the start of the kernel, "+0x1c4", or else the address.
    std::string programCounter;
    std::vector<std::uint32_t> cores;
};

struct LoggedIncident {
    /// Of its first line, as the log spells it.
    std::string time;
    std::optional<std::uint32_t> device, stream, task;
    std::string kernel, op;
    /// The bare name of the exception dump that the log names.
    std::string dumpFile;
    std::vector<LoggedError> errors;
    /// One short line each: "input 0: float16 4×8 ND", "block dim: 8".
    std::vector<std::string> arguments;
    /// Plain sentences, only where the log proves them.
    std::vector<std::string> observations;
};

/// Judges by the bare name alone: plog*.log, host-*.log, device-*.log, and their rotated copies.
bool isHostLogName(std::string_view name);

/// One entry for each fault of an AI Core kernel, in order. A log of any size is read in bounded memory.
Result<std::vector<LoggedIncident>> readHostLog(const std::string& path, const std::stop_token& stop);

} // namespace dumpscope::cann
