#include "core/base/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::string_view kCannotWrite = "cannot be written";

std::string temporaryBeside(const std::filesystem::path& path) {
    static std::atomic<std::int64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
    return path.parent_path() / fmt::format(".dumpscope-{}-{:x}.part", ::getpid(), ++serial);
}

} // namespace

Output::Output(std::string path, std::string temporary, Descriptor descriptor)
    : m_path(std::move(path)), m_temporary(std::move(temporary)), m_descriptor(std::move(descriptor)) {}

Output::Output(Output&& other) noexcept
    : m_path(std::move(other.m_path)), m_temporary(std::exchange(other.m_temporary, {})),
      m_descriptor(std::move(other.m_descriptor)), m_outcome(std::move(other.m_outcome)) {}

Output::~Output() {
    if (!m_temporary.empty()) {
        ::unlink(m_temporary.c_str());
    }
}

Output Output::standardOutput() {
    return {"standard output", {}, Descriptor(::dup(STDOUT_FILENO))};
}

Result<Output> Output::create(const std::string& path) {
    struct stat status{};
    const bool exists = ::stat(path.c_str(), &status) == 0;
    const bool direct = exists && !S_ISREG(status.st_mode);
    std::string temporary = direct ? std::string() : temporaryBeside(path);
    // A report that its owner has made private stays so when it is written again.
    const mode_t mode = exists ? status.st_mode & 0666 : 0666;
    Descriptor descriptor(direct ? ::open(path.c_str(), O_WRONLY | O_CLOEXEC)
                                 : ::open(temporary.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode));
    if (descriptor.number() < 0) {
        return systemError(path, kCannotWrite);
    }
    return Output(path, std::move(temporary), std::move(descriptor));
}

void Output::write(std::string_view text) {
    while (m_outcome && !text.empty()) {
        if (const ssize_t done = ::write(m_descriptor.number(), text.data(), text.size()); done >= 0) {
            text.remove_prefix(static_cast<std::size_t>(done));
        } else if (errno != EINTR) {
            m_outcome = systemError(m_path, kCannotWrite);
        }
    }
}

Result<> Output::writeAt(std::uint64_t offset, Bytes bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t more = ::pwrite(m_descriptor.number(), bytes.data() + done, bytes.size() - done,
                                      static_cast<off_t>(offset + done));
        if (more < 0 && errno != EINTR) {
            return systemError(m_path, kCannotWrite);
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(more, 0));
    }
    return {};
}

void Output::flushToDisk() {
    if (m_outcome && !m_temporary.empty() && ::fsync(m_descriptor.number()) != 0) {
        m_outcome = systemError(m_path, kCannotWrite);
    }
}

Result<> Output::commit() {
    if (failed()) {
        return m_outcome;
    }
    if (::close(m_descriptor.release()) != 0 ||
        (!m_temporary.empty() && std::rename(m_temporary.c_str(), m_path.c_str()) != 0)) {
        return systemError(m_path, kCannotWrite);
    }
    m_temporary.clear();
    return {};
}

Result<> writeFile(const std::string& path, std::string_view content) {
    ASSIGN_OR_RETURN(Output output, Output::create(path));
    output.write(content);
    return output.commit();
}

Result<> createFolders(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) {
        return fail(path, "the folder cannot be made: " + error.message());
    }
    return {};
}

} // namespace dumpscope
