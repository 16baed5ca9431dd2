#include "core/base/output.h"

#include "core/base/language.h"
#include "core/base/system/host.h"
#include "core/base/system/path.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <utility>

namespace dumpscope {
namespace {

constexpr std::string_view kCannotWrite = translatable("cannot be written");

std::string temporaryBeside(const std::string& path) {
    static std::atomic<std::int64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
    return joinPath(os::folderOf(path), fmt::format(".dumpscope-{}-{:x}.part", os::processId(), ++serial));
}

} // namespace

Output::Output(std::string path, std::string temporary, os::Handle handle)
    : m_path(std::move(path)), m_temporary(std::move(temporary)), m_handle(std::move(handle)) {}

Output::Output(Output&& other) noexcept
    : m_path(std::move(other.m_path)), m_temporary(std::exchange(other.m_temporary, {})),
      m_handle(std::move(other.m_handle)), m_outcome(std::move(other.m_outcome)) {}

Output::~Output() {
    if (!m_temporary.empty()) {
        (void)m_handle.close();
        (void)os::removeFile(m_temporary);
    }
}

Output Output::standardOutput() {
    return {translated("standard output"), {}, os::standardOutput()};
}

Result<Output> Output::create(const std::string& path) {
    const os::Outcome<os::FileStatus> status = os::statusOf(path);
    const bool direct = status && status->type != os::FileType::Regular;
    std::string temporary = direct ? std::string() : temporaryBeside(path);
    // A report that its owner has made private stays so when it is written again.
    ASSIGN_OR_RETURN(os::Handle handle,
                     blaming(direct ? os::openToWrite(path) : os::createFile(temporary, path), path, kCannotWrite));
    return Output(path, std::move(temporary), std::move(handle));
}

Result<> Output::writeAll(Bytes bytes, std::optional<std::uint64_t> offset) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const std::optional<std::uint64_t> at = offset ? std::optional(*offset + done) : std::nullopt;
        ASSIGN_OR_RETURN(const std::size_t more,
                         blaming(os::write(m_handle, bytes.subspan(done), at), m_path, kCannotWrite));
        done += more;
    }
    return {};
}

void Output::write(std::string_view text) {
    if (m_outcome) {
        m_outcome = writeAll(std::as_bytes(std::span(text)), std::nullopt);
    }
}

Result<> Output::writeAt(std::uint64_t offset, Bytes bytes) const {
    return writeAll(bytes, offset);
}

void Output::flushToDisk() {
    if (m_outcome && !m_temporary.empty()) {
        m_outcome = blaming(os::flushToDisk(m_handle), m_path, kCannotWrite);
    }
}

Result<> Output::commit() {
    RETURN_IF_ERROR(m_outcome);
    RETURN_IF_ERROR(blaming(m_handle.close(), m_path, kCannotWrite));
    if (!m_temporary.empty()) {
        RETURN_IF_ERROR(blaming(os::moveFile(m_temporary, m_path), m_path, kCannotWrite));
    }
    m_temporary.clear();
    return {};
}

Result<> checkWritable(const std::string& path) {
    if (os::checkWritable(path)) {
        return {};
    }
    return blaming(os::checkWritable(os::folderOf(path)), path, kCannotWrite);
}

Result<> writeFile(const std::string& path, std::string_view content) {
    ASSIGN_OR_RETURN(Output output, Output::create(path));
    output.write(content);
    return output.commit();
}

Result<> createFolders(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(os::pathOf(path), error);
    if (error) {
        return systemError(path, translatable("the folder cannot be made"), error);
    }
    return {};
}

} // namespace dumpscope
