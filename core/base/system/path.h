#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Our paths are UTF-8, which std::filesystem does not assume of a string on every system.
namespace dumpscope::os {

inline std::filesystem::path pathOf(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

/// With `/` between the parts.
inline std::string textOf(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// "." for a bare name.
inline std::string folderOf(std::string_view file) {
    const std::filesystem::path path = pathOf(file);
    return path.has_parent_path() ? textOf(path.parent_path()) : ".";
}

} // namespace dumpscope::os
