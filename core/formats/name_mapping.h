#pragma once

#include "core/base/error.h"

#include <string>
#include <unordered_map>

namespace dumpscope {

constexpr std::string_view kMappingFile = "mapping.csv";

using NameMapping = std::unordered_map<std::string, std::string>;

/// Reads mapping.csv, which gives the real name of each file whose name was too long and was replaced by digits.
/// A row can name a file that does not exist. A last row that is cut off before its real name is passed over.
Result<NameMapping> readNameMapping(const std::string& path);

} // namespace dumpscope
