#include "core/base/file.h"

#include "core/base/heap.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace dumpscope {
namespace {

/// Without O_NONBLOCK, opening a FIFO would wait for a writer.
constexpr int kReadFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;

FileStamp toStamp(const struct stat& status) {
    return {static_cast<std::uint64_t>(status.st_size), status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Result<FileStamp> stampAt(int folder, const char* name, const std::string& path) {
    struct stat status{};
    if (::fstatat(folder, name, &status, 0) != 0) {
        return systemError(path, "cannot be examined");
    }
    return toStamp(status);
}

std::string cutOffAt(std::uint64_t end, std::uint64_t offset, std::uint64_t size) {
    return fmt::format("the file is cut off: it ends at byte {}, but {} bytes are needed from byte {}", end, size,
                       offset);
}

} // namespace

tl::unexpected<Error> systemError(std::string file, std::string_view action) {
    return fail(std::move(file), fmt::format("{}: {}", action, std::generic_category().message(errno)));
}

Result<FileStamp> stampOf(const std::string& path) {
    return stampAt(AT_FDCWD, path.c_str(), path);
}

OpenFolder::OpenFolder(std::string path)
    : m_path(std::move(path)), m_descriptor(::open(m_path.c_str(), kReadFlags | O_DIRECTORY)) {}

const char* OpenFolder::reach(const std::string& fullPath) const {
    return fullPath.c_str() + (m_descriptor.number() < 0 ? 0 : m_path.size() + 1);
}

Result<FileStamp> OpenFolder::stampOf(std::string_view name) const {
    const std::string path = joinPath(m_path, name);
    return stampAt(m_descriptor.number(), reach(path), path);
}

Result<File> OpenFolder::open(std::string_view name) const {
    std::string path = joinPath(m_path, name);
    Descriptor descriptor(::openat(m_descriptor.number(), reach(path), kReadFlags));
    return File::adopt(std::move(path), std::move(descriptor));
}

std::string joinPath(std::string_view folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append("/").append(name);
    return path;
}

Descriptor::~Descriptor() {
    if (m_number >= 0) {
        ::close(m_number);
    }
}

File::File(std::string path, Descriptor descriptor, FileStamp stamp)
    : m_path(std::move(path)), m_descriptor(std::move(descriptor)), m_stamp(stamp) {}

Result<File> File::open(std::string path) {
    Descriptor descriptor(::open(path.c_str(), kReadFlags));
    return adopt(std::move(path), std::move(descriptor));
}

File File::unpacking(std::string path, std::uint64_t size, Reader reader) {
    File file(std::move(path), Descriptor(-1), {size});
    file.m_reader = std::move(reader);
    return file;
}

Result<File> File::adopt(std::string path, Descriptor descriptor) {
    struct stat status{};
    if (descriptor.number() < 0 || ::fstat(descriptor.number(), &status) != 0) {
        return systemError(std::move(path), "cannot be opened");
    }
    if (!S_ISREG(status.st_mode)) {
        return dumpscope::fail(std::move(path), "not a regular file");
    }
    return File(std::move(path), std::move(descriptor), toStamp(status));
}

Result<> File::keepHead(std::uint64_t size) {
    m_head = {};
    const std::span<std::byte> head = m_headMemory.take(std::min(size, m_stamp.size));
    RETURN_IF_ERROR(read(0, head));
    m_head = head;
    return {};
}

Result<> File::read(std::uint64_t offset, std::span<std::byte> target) const {
    if (m_reader) {
        return offset > size() || target.size() > size() - offset ? fail(cutOffAt(size(), offset, target.size()))
                                                                  : m_reader(offset, target);
    }
    for (std::size_t done = 0; done < target.size();) {
        const ssize_t got = ::pread(m_descriptor.number(), target.data() + done, target.size() - done,
                                    static_cast<off_t>(offset + done));
        if (got > 0) {
            done += static_cast<std::size_t>(got);
        } else if (got == 0) {
            return fail(cutOffAt(offset + done, offset, target.size()));
        } else if (errno != EINTR) {
            return systemError(m_path, "cannot be read");
        }
    }
    return {};
}

Result<Bytes> File::view(std::uint64_t offset, std::uint64_t size, Buffer& scratch) const {
    if (offset > m_stamp.size || size > m_stamp.size - offset) {
        return fail(cutOffAt(m_stamp.size, offset, size));
    }
    if (offset + size <= m_head.size()) {
        return m_head.subspan(offset, size);
    }
    const std::span<std::byte> target = scratch.take(size);
    RETURN_IF_ERROR(read(offset, target));
    return target;
}

Result<std::string> readFile(const std::string& path, std::uint64_t limit) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    if (file.size() > limit) {
        return file.fail(fmt::format("the file has {}; the limit is {}", sizeText(file.size()), sizeText(limit)));
    }
    std::string content;
    reserveAtOnce(content, file.size());
    content.resize(file.size());
    RETURN_IF_ERROR(file.read(0, std::as_writable_bytes(std::span(content))));
    return content;
}

} // namespace dumpscope
