#pragma once

#include "core/formats/dump_format.h"

namespace dumpscope {

/// Arrays that were saved by hand, under any name.
const DumpFormat& arrayFormat();

/// By the extension of a .npy or .pt file.
std::optional<FileEncoding> arrayEncodingOf(std::string_view fileName);

} // namespace dumpscope
