#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The vendor's numbers for element types and formats.
namespace dumpscope::cann {

/// Containers and graph descriptors use the first; nano headers and original operators use the second.
enum class Numbering : std::uint8_t { Dump, Ge };

/// In lower case, without the prefix: "float16". An unknown number gives "type 57".
std::string typeName(std::int64_t code, Numbering numbering);
std::optional<int> dumpTypeCode(std::string_view name);

/// Takes a full format value, with groups and block size in its upper bits.
std::string formatName(std::int64_t value);
std::uint32_t groupsOf(std::int64_t formatValue);
std::optional<int> formatCode(std::string_view name);

} // namespace dumpscope::cann
