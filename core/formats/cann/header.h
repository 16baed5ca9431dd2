#pragma once

#include "core/base/file.h"
#include "core/formats/cann/codes.h"
#include "proto/cann_dump.pb.h"

#include <vector>

// Private to the container reader: each variant of the header becomes the one message of version 2.0.
namespace dumpscope::cann {

struct Header {
    proto::cann::DumpData message;
    Numbering numbering = Numbering::Dump;
    /// Where the payloads begin: inputs, outputs, buffers, then workspaces.
    std::uint64_t payloadStart = 0;
    /// Version 1 only, where each lies inside the message: their offsets, in that same order.
    std::vector<std::uint64_t> embeddedOffsets;
};

/// Reuses the memory of `header`, as there can be a million files.
Result<> readHeader(const File& file, Header& header);

Result<> parseNanoHeader(Bytes bytes, proto::cann::DumpData& message);
Result<> parseJsonHeader(std::string_view text, std::uint64_t payloadSize, proto::cann::DumpData& message);

} // namespace dumpscope::cann
