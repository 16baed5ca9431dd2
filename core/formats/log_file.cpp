#include "core/formats/log_file.h"

#include "core/base/file.h"
#include "core/formats/cann/host_log.h"
#include "core/formats/dump_format.h"
#include "core/formats/graph_choice.h"
#include "core/formats/graph_file.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace dumpscope {
namespace {

constexpr std::string_view kUtf16Mark = "\xFF\xFE";
constexpr std::uint64_t kMaxPastedSize = 256 * kKiB;
constexpr std::string_view kDumpFolder = "data-dump";

std::string_view parentOf(std::string_view path) {
    return path.substr(0, path.rfind('/'));
}

/// Empty if it cannot be read.
std::string headOf(const File& file) {
    Buffer scratch;
    return std::string(asText(file.view(0, std::min(file.size(), 4 * kKiB), scratch).value_or(Bytes())));
}

/// All that is searched for is ASCII, so other characters need not survive.
File narrowed(const File& wide) {
    const auto read = [&wide](std::uint64_t offset, std::span<std::byte> target) -> Result<> {
        Buffer scratch;
        ASSIGN_OR_RETURN(const Bytes pairs, wide.view(kUtf16Mark.size() + 2 * offset, 2 * target.size(), scratch));
        for (std::size_t i = 0; i < target.size(); ++i) {
            const bool isAscii = pairs[2 * i + 1] == std::byte{0} && pairs[2 * i] < std::byte{0x80};
            target[i] = isAscii ? pairs[2 * i] : std::byte{'?'};
        }
        return {};
    };
    return File::unpacking(wide.path(), (wide.size() - kUtf16Mark.size()) / 2, read);
}

/// Text that was copied from a web page or a document has no-break spaces. It is never long.
Result<std::vector<LoggedIncident>> readPastedLog(const File& file, const std::stop_token& stop) {
    static const RE2 kNoBreakSpace(R"(\xc2\xa0)", RE2::Latin1);
    std::string text(file.size(), '\0');
    RETURN_IF_ERROR(file.read(0, std::as_writable_bytes(std::span(text))));
    RE2::GlobalReplace(&text, kNoBreakSpace, " ");
    const auto read = [&text](std::uint64_t offset, std::span<std::byte> target) {
        std::ranges::copy(asBytes(text).subspan(offset, target.size()), target.begin());
        return Result<>();
    };
    return cann::readHostLog(File::unpacking(file.path(), text.size(), read), stop);
}

bool isText(std::string_view head) {
    constexpr std::string_view kUsualControls = "\t\n\r\b\a\f\x1b";
    constexpr std::size_t kBytesForEachOddOne = 200;
    const auto odd = std::ranges::count_if(head, [&](char character) {
        return static_cast<unsigned char>(character) < ' ' && kUsualControls.find(character) == std::string_view::npos;
    });
    return !head.empty() && static_cast<std::size_t>(odd) * kBytesForEachOddOne < head.size();
}

bool startsWithText(const File& file) {
    const std::string head = headOf(file);
    return head.starts_with(kUtf16Mark) ? isText(headOf(narrowed(file))) : isText(head);
}

bool isLogFolderName(std::string_view name) {
    constexpr auto kNames =
        std::to_array<std::string_view>({"ascend", "cann", "debug", "host", "log", "logs", "run", "slog"});
    return std::ranges::count(kNames, name) > 0 || name.starts_with("plog") || name.starts_with("host-");
}

void addLogsBelow(const std::string& folder, int levels, std::vector<std::string>& logs) {
    for (const std::string& name : entriesOf(folder)) {
        const std::string path = joinPath(folder, name);
        if (isLogName(name) && !isFolder(path)) {
            logs.push_back(path);
        } else if (levels > 0 && isLogFolderName(name)) {
            addLogsBelow(path, levels - 1, logs);
        }
    }
}

} // namespace

bool isLogName(std::string_view name) {
    // msprobe's notes on its own errors are part of its dump.
    if (name == "dump_error_info.log") {
        return false;
    }
    std::string_view last = afterLast(name, '.');
    if (isDigits(last) && last.size() < name.size()) {
        name.remove_suffix(last.size() + 1);
        last = afterLast(name, '.');
    }
    const bool hasExtension = last.size() < name.size();
    const auto is = [last](std::string_view word) { return equalsIgnoringCase(last, word); };
    return is("stdout") || is("stderr") || (hasExtension && (is("log") || is("out") || is("err")));
}

bool mayBeLog(const std::string& path) {
    const std::string_view name = afterLast(path, '/');
    const DumpFile named = recogniseFile(name);
    if ((named.kind != FileKind::Other && !named.isTentative()) || isGraphFileName(name)) {
        return false;
    }
    const Result<File> file = File::open(path);
    if (!file || !startsWithText(*file) || recogniseChosenFile(path, name).kind != FileKind::Container) {
        return false;
    }
    return stemOf(name, ".txt") ? !holdsGraph(*file) : !isChosenGraph(path);
}

std::optional<std::uint32_t> processOfLog(std::string_view name) {
    if (!name.starts_with("plog-") && !name.starts_with("device-")) {
        return std::nullopt;
    }
    return parseNumber<std::uint32_t>(afterLast(name.substr(0, name.find('_')), '-'));
}

Result<std::vector<LoggedIncident>> readLog(const std::string& path, const std::stop_token& stop) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    if (headOf(file).starts_with(kUtf16Mark)) {
        return cann::readHostLog(narrowed(file), stop);
    }
    return file.size() <= kMaxPastedSize ? readPastedLog(file, stop) : cann::readHostLog(file, stop);
}

std::optional<ExceptionDumpName> exceptionDumpNameOf(std::string_view folder, std::string_view name) {
    const bool isInDumpFolder = afterLast(parentOf(folder), '/') == kDumpFolder;
    if (!isInDumpFolder && !name.starts_with("exception_info")) {
        return std::nullopt;
    }
    const DumpFile named = recogniseFile(name);
    if (named.kind != FileKind::Container) {
        return std::nullopt;
    }
    return ExceptionDumpName{.file = name,
                             .device =
                                 isInDumpFolder ? parseNumber<std::uint32_t>(afterLast(folder, '/')) : std::nullopt,
                             .stream = named.parts.op.stream,
                             .task = named.parts.op.task};
}

std::vector<std::string> logsBeside(const std::string& dumpFolder) {
    // As deep as "log/host/cann/debug/plog".
    constexpr int kMaxLevels = 5;
    std::vector<std::string> logs;
    addLogsBelow(dumpFolder, kMaxLevels, logs);
    // "<root>/extra-info/data-dump/<device>". The root may be a folder of dumps inside the folder of the job.
    std::string_view root = parentOf(dumpFolder);
    for (const std::string_view name : {kDumpFolder, std::string_view("extra-info")}) {
        if (afterLast(root, '/') == name) {
            root = parentOf(root);
        }
    }
    addLogsBelow(std::string(root), kMaxLevels, logs);
    if (root != parentOf(dumpFolder)) {
        addLogsBelow(std::string(parentOf(root)), kMaxLevels, logs);
    }
    return logs;
}

} // namespace dumpscope
