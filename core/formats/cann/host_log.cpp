#include "core/formats/cann/host_log.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/cann/fault_collector.h"

#include <algorithm>
#include <cstring>

namespace dumpscope::cann {
namespace {

constexpr std::uint64_t kBlockSize = 256 * kKiB;
constexpr std::size_t kMaxLineLength = 16 * kKiB;
constexpr auto kNowhere = std::string_view::npos;

/// The last word of a line that was cut may be half a number, which would read as another value.
std::string_view withoutLastWord(std::string_view line) {
    return line.substr(0, line.find_last_of(" ,") + 1);
}

std::size_t findInLongText(std::string_view text, std::string_view word, std::size_t from) {
#ifdef __GLIBC__
    // `find` stops at each occurrence of the first letter.
    const void* found =
        from < text.size() ? memmem(&text[from], text.size() - from, word.data(), word.size()) : nullptr;
    return found == nullptr ? kNowhere : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
#else
    return text.find(word, from);
#endif
}

/// Searches a whole block for each marker, so that the lines without one are never visited.
std::vector<std::size_t> markedLineStarts(std::string_view lines) {
    std::vector<std::size_t> starts;
    for (const std::string_view marker : FaultCollector::kMarkers) {
        for (std::size_t at = findInLongText(lines, marker, 0); at != kNowhere;
             at = findInLongText(lines, marker, lines.find('\n', at))) {
            starts.push_back(lines.rfind('\n', at) + 1);
        }
    }
    std::ranges::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    return starts;
}

void collect(std::string_view lines, FaultCollector& collector) {
    for (const std::size_t start : markedLineStarts(lines)) {
        const std::string_view line = lines.substr(start, kMaxLineLength);
        const std::size_t end = line.find('\n');
        collector.add(trimmed(end == kNowhere ? withoutLastWord(line) : line.substr(0, end)));
    }
}

} // namespace

bool isHostLogName(std::string_view name) {
    if (isDigits(afterLast(name, '.'))) {
        name = name.substr(0, name.rfind('.'));
    }
    return name.ends_with(".log") &&
           (name.starts_with("plog") || name.starts_with("host-") || name.starts_with("device-"));
}

Result<std::vector<LoggedIncident>> readHostLog(const std::string& path, const std::stop_token& stop) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    FaultCollector collector;
    Buffer scratch;
    bool insideLongLine = false;
    for (std::uint64_t offset = 0; offset < file.size() && !collector.overflowed();) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        ASSIGN_OR_RETURN(const Bytes bytes, file.view(offset, std::min(kBlockSize, file.size() - offset), scratch));
        std::string_view block = asText(bytes);
        // A line that crosses the end of a block is read again, at the start of the next.
        const std::size_t lastLineEnd = block.rfind('\n');
        if (lastLineEnd != kNowhere) {
            block = block.substr(0, lastLineEnd + 1);
        }
        offset += block.size();
        if (insideLongLine) {
            block.remove_prefix(std::min(block.find('\n'), block.size()));
        }
        insideLongLine = lastLineEnd == kNowhere;
        collect(block, collector);
    }
    return collector.incidents();
}

} // namespace dumpscope::cann
