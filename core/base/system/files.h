#pragma once

#include "core/base/bytes.h"

#include <tl/expected.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace dumpscope {

/// Tells whether a file is still what it was.
struct FileStamp {
    std::uint64_t size = 0;
    std::int64_t modifiedNs = 0;
    /// From `revisionOf`. It tells apart files to which tar or cp have given one size and time.
    std::uint64_t revision = 0;

    std::uint64_t hash() const;
    bool hasSizeAndTimeOf(const FileStamp& other) const { return size == other.size && modifiedNs == other.modifiedNs; }
};

/// A hash of a file's number and the time of its last change of any kind. A file that changed within the present tick
/// of its clock can change again unnoticed, so it gets a revision that no later stamp has.
std::uint64_t revisionOf(std::uint64_t fileNumber, std::int64_t changedNs);

} // namespace dumpscope

// The calls on files that differ between operating systems. Paths that come from here have `/` between their parts.
namespace dumpscope::os {

template <class T = void>
using Outcome = tl::expected<T, std::error_code>;

/// Owns an open file: a descriptor, or on Windows a handle.
class Handle {
public:
    Handle() = default;
    explicit Handle(std::intptr_t number) : m_number(number) {}
    Handle(Handle&& other) noexcept : m_number(std::exchange(other.m_number, kNone)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Handle() { (void)close(); }

    bool isOpen() const { return m_number != kNone; }
    std::intptr_t number() const { return m_number; }
    /// Some file systems report a failed write only now.
    Outcome<> close();

private:
    static constexpr std::intptr_t kNone = -1;
    std::intptr_t m_number = kNone;
};

enum class FileType : std::uint8_t { Regular, Folder, Other };

struct FileStatus {
    FileStamp stamp;
    FileType type;
    /// The same for all paths that lead to one file.
    std::pair<std::uint64_t, std::uint64_t> identity;
};

/// A way to a file that may be quicker than its path: the open folder that holds it, and where in the path its name is.
struct Shortcut {
    const Handle* folder = nullptr;
    std::size_t nameAt = 0;
};

/// For a `Shortcut`. It may not be open.
Handle openFolder(const std::string& path);
/// Never waits, even for a FIFO.
Outcome<Handle> openToRead(const std::string& path, Shortcut shortcut = {});
Outcome<FileStatus> statusOf(const std::string& path, Shortcut shortcut = {});
Outcome<FileStatus> statusOf(const Handle& file);
/// Reads some bytes, and none only at the end. Any number of threads may call this at once.
Outcome<std::size_t> readAt(const Handle& file, std::uint64_t offset, std::span<std::byte> target);

Handle standardOutput();
/// For a device or a pipe.
Outcome<Handle> openToWrite(const std::string& path);
/// Fails if the file exists. If `model` does, the new file is no more open to others than that.
Outcome<Handle> createFile(const std::string& path, const std::string& model);
/// Writes some bytes: at an offset, which any number of threads may do at once, or else after the last ones. No write
/// without an offset may follow one with it.
Outcome<std::size_t> write(const Handle& file, Bytes bytes, std::optional<std::uint64_t> offset);
Outcome<> flushToDisk(const Handle& file);
/// In one step, also if `target` exists.
Outcome<> moveFile(const std::string& source, const std::string& target);
Outcome<> removeFile(const std::string& path);
Outcome<> checkWritable(const std::string& path);

struct FolderEntry {
    std::string_view name;
    /// Or a link to one.
    bool isFolder;
    bool isLink;
};

/// Calls `visit` for each entry until it gives false. "." and ".." may be among them.
Outcome<> listFolder(const std::string& path, const std::function<bool(const FolderEntry&)>& visit);
/// The absolute path, without links, of something that exists.
Outcome<std::string> realPath(const std::string& path);

} // namespace dumpscope::os
