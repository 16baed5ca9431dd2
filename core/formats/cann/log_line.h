#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The parts of one line of a CANN log. A part that is missing is empty.
namespace dumpscope::cann {

inline bool mentions(std::string_view line, std::string_view text) {
    return line.find(text) != std::string_view::npos;
}

/// What follows `key`, up to one of the characters in `ends`. "stream_id=" is not found in "report_stream_id=".
std::string_view logField(std::string_view line, std::string_view key, std::string_view ends = ",; [");

/// Hex after "0x", or else decimal. A full stop may follow.
std::optional<std::uint64_t> logNumber(std::string_view text);
std::optional<std::uint32_t> logId(std::string_view line, std::string_view key);

/// Both come from the head of a line: "[ERROR] RUNTIME(process,program):time ".
std::string_view logProcess(std::string_view line);
std::string_view logTime(std::string_view line);

} // namespace dumpscope::cann
