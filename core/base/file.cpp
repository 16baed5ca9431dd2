#include "core/base/file.h"

#include "core/base/language.h"
#include "core/base/mounts.h"
#include "core/base/system/heap.h"
#include "core/base/system/path.h"
#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {
namespace {

Result<FileStamp> stampAt(const std::string& path, os::Shortcut shortcut) {
    const os::Outcome<os::FileStatus> status = os::statusOf(path, shortcut);
    if (status) {
        return status->stamp;
    }
    if (const std::optional<MountedFile> mounted = findMountedFile(path)) {
        return mounted->stamp;
    }
    return systemError(path, translatable("cannot be examined"), status.error());
}

Message cutOffAt(std::uint64_t end, std::uint64_t offset, std::uint64_t size) {
    return Message("the file is cut off: it ends at byte {}, but {} bytes are needed from byte {}", end, size, offset);
}

} // namespace

tl::unexpected<Error> systemError(std::string file, std::string_view failure, std::error_code cause) {
    return fail(std::move(file), Message("{}: {}", Message::fromKey(failure), trimmed(cause.message())));
}

Result<FileStamp> stampOf(const std::string& path) {
    return stampAt(path, {});
}

bool isFolder(const std::string& path) {
    const os::Outcome<os::FileStatus> status = os::statusOf(path);
    return status ? status->type == os::FileType::Folder : !findMountedFile(path) && isMountedFolder(path);
}

bool areSameFile(const std::string& one, const std::string& other) {
    const os::Outcome<os::FileStatus> first = os::statusOf(one);
    const os::Outcome<os::FileStatus> second = os::statusOf(other);
    return first && second && first->type == os::FileType::Regular && first->identity == second->identity;
}

std::string joinPath(std::string_view folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append("/").append(name);
    return path;
}

std::string resolvedPath(const std::string& path) {
    if (os::Outcome<std::string> real = os::realPath(path)) {
        return std::move(*real);
    }
    std::error_code ignored;
    const std::filesystem::path whole = std::filesystem::absolute(os::pathOf(path), ignored);
    if (!whole.has_relative_path()) {
        return os::textOf(whole);
    }
    const std::filesystem::path rest =
        (os::pathOf(resolvedPath(os::textOf(whole.parent_path()))) / whole.filename()).lexically_normal();
    // A ".." may have led back to where something exists.
    return os::realPath(os::textOf(rest)).value_or(os::textOf(rest.has_filename() ? rest : rest.parent_path()));
}

OpenFolder::OpenFolder(std::string path) : m_path(std::move(path)), m_handle(os::openFolder(m_path)) {}

Result<FileStamp> OpenFolder::stampOf(std::string_view name) const {
    return stampAt(joinPath(m_path, name), {&m_handle, m_path.size() + 1});
}

Result<File> OpenFolder::open(std::string_view name) const {
    return File::open(joinPath(m_path, name), {&m_handle, m_path.size() + 1});
}

File::File(std::string path, os::Handle handle, FileStamp stamp)
    : m_path(std::move(path)), m_handle(std::move(handle)), m_stamp(stamp) {}

Result<File> File::open(std::string path) {
    return open(std::move(path), {});
}

Result<File> File::open(std::string path, os::Shortcut shortcut) {
    os::Outcome<os::Handle> opened = os::openToRead(path, shortcut);
    if (const std::optional<MountedFile> mounted = opened ? std::nullopt : findMountedFile(path)) {
        File file(std::move(path), {}, mounted->stamp);
        ASSIGN_OR_RETURN(file.m_reader, mounted->open());
        return file;
    }
    ASSIGN_OR_RETURN(os::Handle handle, blaming(std::move(opened), path, translatable("cannot be opened")));
    ASSIGN_OR_RETURN(const os::FileStatus status,
                     blaming(os::statusOf(handle), path, translatable("cannot be opened")));
    if (status.type != os::FileType::Regular) {
        return dumpscope::fail(std::move(path), Message("not a regular file"));
    }
    return File(std::move(path), std::move(handle), status.stamp);
}

File File::unpacking(std::string path, std::uint64_t size, Reader reader) {
    File file(std::move(path), {}, {size});
    file.m_reader = std::move(reader);
    return file;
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
        if (offset > size() || target.size() > size() - offset) {
            return fail(cutOffAt(size(), offset, target.size()));
        }
        return m_reader(offset, target);
    }
    for (std::size_t done = 0; done < target.size();) {
        ASSIGN_OR_RETURN(const std::size_t got, blaming(os::readAt(m_handle, offset + done, target.subspan(done)),
                                                        m_path, translatable("cannot be read")));
        if (got == 0) {
            return fail(cutOffAt(offset + done, offset, target.size()));
        }
        done += got;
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

Result<> refuseLargerThan(const File& file, std::uint64_t limit) {
    if (file.size() > limit) {
        return file.fail(Message("the file has {}; the limit is {}", sizeText(file.size()), sizeText(limit)));
    }
    return {};
}

Result<std::string> readFile(const std::string& path, std::uint64_t limit) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    return readFile(file, limit);
}

Result<std::string> readFile(const File& file, std::uint64_t limit) {
    RETURN_IF_ERROR(refuseLargerThan(file, limit));
    std::string content;
    reserveAtOnce(content, file.size());
    content.resize(file.size());
    RETURN_IF_ERROR(file.read(0, std::as_writable_bytes(std::span(content))));
    return content;
}

} // namespace dumpscope
