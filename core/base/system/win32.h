#pragma once

#include "core/base/system/files.h"

#include <windows.h>

#include <bit>

// What the files for Windows share.
namespace dumpscope::os {

inline tl::unexpected<std::error_code> lastError() {
    return tl::make_unexpected(std::error_code(static_cast<int>(::GetLastError()), std::system_category()));
}

inline Outcome<Handle> opened(HANDLE handle) {
    return handle != INVALID_HANDLE_VALUE ? Outcome<Handle>(reinterpret_cast<std::intptr_t>(handle)) : lastError();
}

inline HANDLE nativeOf(const Handle& handle) {
    return std::bit_cast<HANDLE>(handle.number());
}

inline std::wstring widened(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    wide.resize(static_cast<std::size_t>(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

inline std::string narrowed(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(
        static_cast<std::size_t>(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                                       text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
    return text;
}

/// For the calls that fill a buffer, and give the size that they need if it is too small. Empty after a failure.
template <class Fill>
std::wstring textFrom(Fill fill) {
    std::wstring text(fill(nullptr, 0), L'\0');
    const DWORD size = fill(text.data(), static_cast<DWORD>(text.size()));
    text.resize(size < text.size() ? size : 0);
    return text;
}

inline std::wstring environmentVariable(const wchar_t* name) {
    return textFrom([&](wchar_t* text, DWORD size) { return ::GetEnvironmentVariableW(name, text, size); });
}

/// A second handle to one of our standard streams. Not open if there is no such stream.
inline Handle copyOfStream(DWORD stream, bool isInherited) {
    HANDLE copy = nullptr;
    const BOOL copied = ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(stream), ::GetCurrentProcess(), &copy,
                                          0, isInherited ? TRUE : FALSE, DUPLICATE_SAME_ACCESS);
    return copied != FALSE ? *opened(copy) : Handle();
}

} // namespace dumpscope::os
