#include "core/compare/mapping_file.h"

#include "core/base/file.h"
#include "core/formats/csv.h"
#include "core/formats/damage_log.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// "conv1:output:0" names one tensor.
MappedName parseName(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    if (const auto slot = parts.size() >= 3 ? parseNumber<std::uint32_t>(parts.back()) : std::nullopt) {
        const std::string_view io = parts[parts.size() - 2];
        for (const Direction direction : {Direction::Input, Direction::Output}) {
            if (equalsIgnoringCase(io, directionName(direction))) {
                return {std::string(text.substr(0, io.data() - text.data() - 1)), std::pair(direction, *slot)};
            }
        }
    }
    return {std::string(text == "*" ? "" : text)};
}

std::optional<Message> mistakeIn(const Mapping::Entry& entry) {
    const auto& [subject, reference] = entry;
    if (subject.op.empty() || reference.op.empty()) {
        const MappedName& named = subject.op.empty() ? reference : subject;
        if (named.isPrefix() || named.port) {
            return Message("only a whole operator can be left unpaired");
        }
    } else if (subject.isPrefix() != reference.isPrefix()) {
        return Message("either both names end in *, or neither does");
    }
    return std::nullopt;
}

struct Columns {
    std::size_t subject = 0;
    std::size_t reference = 1;
};

std::optional<Columns> vendorColumns(CsvCells cells) {
    const auto find = [&](std::string_view title) {
        return static_cast<std::size_t>(
            std::ranges::find_if(cells, [&](std::string_view cell) { return equalsIgnoringCase(cell, title); }) -
            cells.begin());
    };
    const Columns columns{find("NPUDump"), find("GroundTruth")};
    return std::max(columns.subject, columns.reference) < cells.size() ? std::optional(columns) : std::nullopt;
}

} // namespace

Result<Mapping> readMapping(const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, readFile(path, kMaxMappingSize));
    if (text.find('\0') != std::string::npos || validUtf8(text) != text) {
        return fail(path, Message("it is not UTF-8 text; save it as CSV in UTF-8"));
    }
    Mapping mapping{path};
    std::optional<Columns> vendor;
    CsvSplitter splitter;
    for (CsvLines lines(text); lines.next();) {
        const Result<CsvCells> cells = splitter.split(lines.text(), firstSeparator(lines.text()));
        if (!cells) {
            return fail(path, lines.at(cells.error().message));
        }
        const auto filled = std::ranges::count_if(*cells, [](std::string_view cell) { return !cell.empty(); });
        if (const std::optional<Columns> columns = vendor ? std::nullopt : vendorColumns(*cells)) {
            vendor = columns;
            mapping.entries.clear();
            continue;
        }
        if (filled == 0 || cells->front().starts_with('#') || (filled < 2 && mapping.entries.empty() && !vendor)) {
            continue;
        }
        const auto first =
            static_cast<std::size_t>(std::ranges::find(*cells, false, &std::string_view::empty) - cells->begin());
        const Columns columns = vendor.value_or(Columns{first, first + 1});
        if (std::max(columns.subject, columns.reference) >= cells->size() || (*cells)[columns.reference].empty()) {
            return fail(path,
                        lines.at(Message("{} lacks the reference's name; write * for none", excerpt(lines.text()))));
        }
        // The vendor lists all that was fused into an operator, whose output is that of the last.
        const std::string_view reference = (*cells)[columns.reference];
        Mapping::Entry entry{parseName((*cells)[columns.subject]),
                             parseName(vendor ? trimmed(afterLast(reference, ',')) : reference)};
        if (const std::optional<Message> mistake = mistakeIn(entry)) {
            return fail(path, lines.at(*mistake));
        }
        if (mapping.entries.empty() || mapping.entries.back() != entry) {
            mapping.entries.push_back(std::move(entry));
        }
    }
    if (mapping.entries.empty()) {
        return fail(path, Message("no line has an operator's name and then its name in the reference"));
    }
    return mapping;
}

} // namespace dumpscope
