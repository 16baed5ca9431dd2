#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <string>

namespace dumpscope {

/// Packed bytes never hold more than this many times their size, so a small file cannot fill the memory.
constexpr std::uint64_t kMaxExpansion = 256;

/// One zstd frame, followed by as many zeros as that limit asks for.
std::string compress(std::string_view plain, int level = 1);

/// Nothing if the bytes are damaged, or hold more than `limit`.
std::optional<std::string> decompress(std::string_view packed, std::uint64_t limit);

} // namespace dumpscope
