#pragma once

#include "core/base/error.h"

#include <stdexcept>
#include <string>
#include <string_view>

namespace dumpscope::test {

/// A new folder that is removed with all its content at the end of a test.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::string& path() const { return m_path; }
    std::string operator/(std::string_view relative) const { return m_path + "/" + std::string(relative); }

    /// Writes a file and the folders above it, and gives its full path.
    std::string write(std::string_view relative, std::string_view content) const;
    std::string read(std::string_view relative) const;

private:
    std::string m_path;
};

/// The value of a result; an error fails the test with its text.
template <class T>
T must(Result<T> result) {
    if (!result) {
        throw std::runtime_error(result.error().text());
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// The text of the error that a result should hold.
template <class T>
std::string errorOf(const Result<T>& result) {
    return result ? "(no error)" : result.error().text();
}

} // namespace dumpscope::test
