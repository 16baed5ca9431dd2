#pragma once

#include "core/base/hash.h"
#include "core/base/job.h"
#include "core/source/folder/plan.h"

// Hashes of the sizes and times of files, which tell whether a unit must be read again.
namespace dumpscope {

/// `folder` is a hash of the folder's path, or empty if `name` is a whole path.
std::uint64_t stampHash(Hash folder, std::string_view name, const Result<FileStamp>& found);

/// The files that are read whole as text, and the others.
enum class FileGroup : std::uint8_t { Tables, Tensors };

/// With a plan whose files have been read, those count as they were when they were opened.
std::uint64_t stampsOf(const Unit& unit, FileGroup group, const Job& job, const Plan* plan = nullptr);

} // namespace dumpscope
