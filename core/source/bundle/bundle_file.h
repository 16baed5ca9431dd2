#pragma once

#include "core/formats/dump_file.h"

namespace dumpscope {

constexpr std::string_view kBundleExtension = ".dscope";
constexpr std::string_view kBundleMagic = "DSCOPE\r\n";

inline bool isBundleName(std::string_view name) {
    return !stemOf(name, kBundleExtension).value_or("").empty();
}

} // namespace dumpscope
