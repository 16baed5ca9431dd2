#pragma once

#include "core/formats/message/byte_stream.h"

#include <string>

namespace dumpscope {

/// Passes the quoted string that comes next, and appends at most about `limit` bytes of it to `text`. Takes the escapes
/// of both C and JSON.
void readQuoted(ByteStream& stream, std::string& text, std::size_t limit);

/// Takes both alphabets, and ends at the first byte that is in neither.
std::string decodeBase64(std::string_view text);

} // namespace dumpscope
