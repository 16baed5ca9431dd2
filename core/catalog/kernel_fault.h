#pragma once

#include "core/base/message.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What a log says about a kernel that faulted. What it does not say is left empty. All text is safe to print.
namespace dumpscope {

/// The same code and program counter on several cores is one error.
struct LoggedError {
    /// As hex.
    std::string code;
    /// One for each set bit, in plain words with the vendor's name in brackets; then the log's own explanation.
    std::vector<Message> causes;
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
    std::vector<Message> arguments;
    /// Only what the log proves.
    std::vector<Message> observations;
};

} // namespace dumpscope
