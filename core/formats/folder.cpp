#include "core/formats/folder.h"

#include "core/base/mounts.h"

#include <algorithm>
#include <chrono>

namespace dumpscope {

std::string_view FolderPath::back(std::size_t skipped) const {
    std::string_view path = rest;
    for (; skipped > 0 && !path.empty(); --skipped) {
        path = path.substr(0, path.rfind('/'));
    }
    return afterLast(path, '/');
}

std::string_view FolderPath::pop() {
    const std::string_view last = back();
    rest = rest.substr(0, rest.rfind('/'));
    return last;
}

std::optional<std::int64_t> numberAfter(std::string_view text, std::string_view word) {
    if (!equalsIgnoringCase(text.substr(0, word.size()), word)) {
        return std::nullopt;
    }
    std::string_view digits = text.substr(word.size());
    if (digits.starts_with('_')) {
        digits.remove_prefix(1);
    }
    return isDigits(digits) ? parseNumber<std::int64_t>(digits) : std::nullopt;
}

std::optional<std::int64_t> rankOfLabel(std::string_view name) {
    if (name.starts_with("worldsize")) {
        name = afterLast(name, '_');
    }
    const std::optional<std::int64_t> rank = numberAfter(name, "rank");
    return rank ? rank : numberAfter(name, "device");
}

bool areMomentsApart(std::string_view a, std::string_view b) {
    using namespace std::chrono;
    const auto timeOf = [](std::string_view text) {
        const auto part = [text](std::size_t at, std::size_t size) {
            return parseNumber<int>(text.substr(at, size)).value_or(0);
        };
        return sys_days(year(part(0, 4)) / part(4, 2) / part(6, 2)) + hours(part(8, 2)) + minutes(part(10, 2));
    };
    return abs(timeOf(a) - timeOf(b)) <= minutes(30);
}

std::vector<std::string> entriesOf(const std::string& folder) {
    std::vector<std::string> entries = decompressedNamesIn(folder);
    (void)listFolder(folder, [&](const os::FolderEntry& entry) {
        if (!entry.name.starts_with('.')) {
            entries.emplace_back(entry.name);
        }
        return true;
    });
    std::ranges::sort(entries);
    return entries;
}

} // namespace dumpscope
