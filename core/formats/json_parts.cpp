#include "core/formats/json_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::uint64_t kPartSize = 2 * kMiB;
/// How far a cut is looked for.
constexpr std::uint64_t kWindowSize = 64 * kKiB;

std::string_view windowAt(const File& file, std::uint64_t offset, Buffer& scratch) {
    return asText(file.view(offset, std::min(kWindowSize, file.size() - offset), scratch).value_or(Bytes()));
}

/// What stands between two members of the object under `key`, with the quote of the second. Empty if it is on one line.
std::string separatorIn(std::string_view head, std::string_view key) {
    const std::size_t brace = head.find('{', head.find(fmt::format("\"{}\"", key)));
    const std::size_t quote = head.find('"', brace);
    if (quote == head.npos) {
        return {};
    }
    const std::string_view indentation = head.substr(brace + 1, quote - brace);
    return indentation.find('\n') != head.npos ? fmt::format(",{}", indentation) : std::string();
}

} // namespace

JsonParts::JsonParts(const File& file, std::string_view key)
    : m_file(file), m_opening(fmt::format("{{\"{}\":{{", key)) {
    if (file.size() < 2 * kPartSize) {
        return;
    }
    Buffer scratch;
    const std::string separator = separatorIn(windowAt(file, 0, scratch), key);
    for (std::uint64_t at = kPartSize; !separator.empty() && at + kPartSize / 2 < file.size(); at += kPartSize) {
        if (const std::size_t comma = windowAt(file, at, scratch).find(separator); comma != std::string_view::npos) {
            m_cuts.push_back(at + comma);
        }
    }
}

Result<std::string> JsonParts::text(std::size_t part) const {
    const bool isLast = part == m_cuts.size();
    const std::uint64_t begin = part == 0 ? 0 : m_cuts[part - 1] + 1;
    const std::uint64_t size = (isLast ? m_file.size() : m_cuts[part]) - begin;
    const std::string_view opening = part == 0 ? std::string_view() : m_opening;
    std::string text(opening.size() + size + (isLast ? 0 : 2), '}');
    std::ranges::copy(opening, text.begin());
    RETURN_IF_ERROR(m_file.read(begin, std::as_writable_bytes(std::span(text).subspan(opening.size(), size))));
    return text;
}

} // namespace dumpscope
