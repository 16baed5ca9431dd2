#pragma once

#include "core/catalog/chunk.h"

namespace dumpscope {

/// What a chunk that is to leave this machine keeps.
struct Redaction {
    std::function<std::string(const std::string& folder)> folder;
    std::function<bool(const std::string& name, const std::string& value)> keeps;
    std::function<std::string(const std::string& argument)> argument;
};

/// A chunk as compressed bytes that need no pools to be understood. Problems are left out: a chunk with any is never
/// current, and is kept only for its summaries.
std::string encodeChunk(const Chunk& chunk, const Pools& pools, const Redaction* redaction = nullptr);

/// Nothing if the bytes are damaged. Meanings and roles are not stored, so that old records gain from newer tables.
std::shared_ptr<Chunk> decodeChunk(std::string_view bytes, const Place& place, Pools& pools);

} // namespace dumpscope
