#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/formats/dump_format.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Both decoders give only the units that flagged something, and leave it to the caller to name the file in an error.
namespace dumpscope::cann {

struct OverflowEvent {
    /// The part of the chip: "AI Core", "L2 Atomic Add".
    Message unit;
    /// In plain words, with numbers for what is not documented.
    Message cause;
    /// The ids of the operator at fault.
    std::uint64_t stream = 0;
    std::uint64_t task = 0;
    std::optional<std::uint64_t> context;
    std::optional<std::uint64_t> thread;

    bool operator==(const OverflowEvent&) const = default;
};

/// Takes the one output of an Opdebug container, in the fixed or the tagged form.
Result<std::vector<OverflowEvent>> decodeOverflowRecord(Bytes payload);

/// Takes a record that msaccucmp or MindSpore has decoded.
Result<std::vector<OverflowEvent>> decodeOverflowJson(std::string_view text);

/// Decodes the file of either form.
Result<std::vector<OverflowReport>> readOverflowFile(const File& file, FileEncoding encoding);

} // namespace dumpscope::cann
