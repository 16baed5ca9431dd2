#pragma once

#include "core/dump/chunk.h"

namespace dumpscope {

/// A chunk as compressed bytes that need no pools to be understood. Problems are left out: a chunk with any is never
/// current, and is kept only for its summaries.
std::string encodeChunk(const Chunk& chunk, const Pools& pools);

/// Nothing if the bytes are damaged.
std::shared_ptr<Chunk> decodeChunk(std::string_view bytes, const Place& place, Pools& pools);

} // namespace dumpscope
