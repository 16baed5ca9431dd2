#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/system/files.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace dumpscope {

Result<FileStamp> stampOf(const std::string& path);

bool isFolder(const std::string& path);
bool areSameFile(const std::string& one, const std::string& other);

std::string joinPath(std::string_view folder, std::string_view name);

/// The absolute path without links, as far as it exists. It has `/` between its parts, and none at its end but the
/// root's.
std::string resolvedPath(const std::string& path);

/// `failure` is a `translatable` sentence such as "cannot be opened". The system's cause follows it.
[[gnu::cold]] tl::unexpected<Error> systemError(std::string file, std::string_view failure, std::error_code cause);

/// Turns the system's error into one that names `file`.
template <class T>
Result<T> blaming(os::Outcome<T> outcome, const std::string& file, std::string_view failure) {
    return std::move(outcome).map_error(
        [&](std::error_code cause) { return systemError(file, failure, cause).value(); });
}

class File;

/// A folder whose files are reached without walking its path again for each.
class OpenFolder {
public:
    /// If it cannot be opened, its files are tried by their full paths.
    explicit OpenFolder(std::string path);

    const std::string& path() const { return m_path; }
    Result<FileStamp> stampOf(std::string_view name) const;
    Result<File> open(std::string_view name) const;

private:
    std::string m_path;
    os::Handle m_handle;
};

/// A regular file, open for reading from any number of threads. It is not mapped, as a mapped file that shrinks kills
/// the process. Every error names the file.
class File {
public:
    using Reader = std::function<Result<>(std::uint64_t offset, std::span<std::byte> target)>;

    static Result<File> open(std::string path);
    /// Bytes that lie packed inside the file at `path`. `reader` is asked only for ranges below `size`.
    static File unpacking(std::string path, std::uint64_t size, Reader reader);

    const std::string& path() const { return m_path; }
    std::uint64_t size() const { return m_stamp.size; }
    FileStamp stamp() const { return m_stamp; }

    /// Keeps the first `size` bytes in memory, so that a header and a small payload cost one system call together.
    Result<> keepHead(std::uint64_t size);

    bool isInMemory() const { return m_head.size() == size(); }
    /// It lies inside another file, so its stamp does not tell it from its neighbours there.
    bool isPacked() const { return static_cast<bool>(m_reader); }

    /// Fills `target`, or fails if the file ends first.
    Result<> read(std::uint64_t offset, std::span<std::byte> target) const;

    /// The bytes of a range, from the kept head or else read into `scratch`. A range past the end of the file fails
    /// before anything is allocated.
    Result<Bytes> view(std::uint64_t offset, std::uint64_t size, Buffer& scratch) const;

    tl::unexpected<Error> fail(Message message) const { return dumpscope::fail(m_path, std::move(message)); }

private:
    friend class OpenFolder;
    File(std::string path, os::Handle handle, FileStamp stamp);
    static Result<File> open(std::string path, os::Shortcut shortcut);

    std::string m_path;
    os::Handle m_handle;
    FileStamp m_stamp;
    Reader m_reader;
    Buffer m_headMemory;
    Bytes m_head;
};

Result<> refuseLargerThan(const File& file, std::uint64_t limit);

/// The whole content of a file of at most `limit` bytes.
Result<std::string> readFile(const File& file, std::uint64_t limit);
Result<std::string> readFile(const std::string& path, std::uint64_t limit);

} // namespace dumpscope
