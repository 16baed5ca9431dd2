#pragma once

#include "core/base/error.h"

#include <string>
#include <unordered_map>

namespace dumpscope {

/// Reads mapping.csv, which gives the real name of each file whose name was too long and was replaced by digits.
/// A row can name a file that does not exist. A last row that is cut off before its real name is passed over.
Result<std::unordered_map<std::string, std::string>> readNameMapping(const std::string& path);

} // namespace dumpscope
