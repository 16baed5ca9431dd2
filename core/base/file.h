#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace dumpscope {

/// Tells whether a file is still what it was.
struct FileStamp {
    std::uint64_t size = 0;
    std::int64_t modifiedNs = 0;

    bool operator==(const FileStamp&) const = default;
};

Result<FileStamp> stampOf(const std::string& path);

std::string joinPath(std::string_view folder, std::string_view name);

/// The error that the last system call left in `errno`, after the words `action`.
tl::unexpected<Error> systemError(std::string file, std::string_view action);

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    int number() const { return m_number; }
    int release() { return std::exchange(m_number, -1); }

private:
    int m_number;
};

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
    const char* reach(const std::string& fullPath) const;

    std::string m_path;
    Descriptor m_descriptor;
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

    /// Fills `target`, or fails if the file ends first.
    Result<> read(std::uint64_t offset, std::span<std::byte> target) const;

    /// The bytes of a range, from the kept head or else read into `scratch`. A range past the end of the file fails
    /// before anything is allocated.
    Result<Bytes> view(std::uint64_t offset, std::uint64_t size, Buffer& scratch) const;

    tl::unexpected<Error> fail(std::string message) const { return dumpscope::fail(m_path, std::move(message)); }

private:
    friend class OpenFolder;
    File(std::string path, Descriptor descriptor, FileStamp stamp);
    static Result<File> adopt(std::string path, Descriptor descriptor);

    std::string m_path;
    Descriptor m_descriptor;
    FileStamp m_stamp;
    Reader m_reader;
    Buffer m_headMemory;
    Bytes m_head;
};

/// The whole content of a file of at most `limit` bytes.
Result<std::string> readFile(const std::string& path, std::uint64_t limit);

} // namespace dumpscope
