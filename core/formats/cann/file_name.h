#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dumpscope::cann {

/// The name of a container. MindSpore's and converted files begin with one too.
struct FileName {
    std::string_view type;
    /// As the file spells it.
    std::string_view name;
    std::optional<std::uint32_t> task;
    std::optional<std::uint32_t> stream;
    /// Of an FFTS+ slice.
    std::optional<std::uint32_t> context;
    std::optional<std::uint32_t> thread;
    /// Only for ordering: microseconds, or the digits of a local time. 0 if absent.
    std::uint64_t time = 0;
    /// The time has the digits that a device writes. Without them, this may be any file with numbers in its name.
    bool hasDeviceTime = false;
    /// The name shows that it was written after a kernel fault.
    bool isException = false;

    bool isOverflowRecord() const;
};

/// Takes every generation of names, with nothing after them.
std::optional<FileName> parseFileName(std::string_view text);

/// An operator's name as a file name spells it. This cannot be reversed.
std::string fileSpelling(std::string_view name);

} // namespace dumpscope::cann
