#include "core/formats/cann/file_name.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope::cann {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::size_t kEpochDigits = 16;
constexpr std::size_t kLocalTimeDigits = 17;

std::optional<std::uint32_t> id(std::string_view field) {
    return parseNumber<std::uint32_t>(field);
}

std::string_view spanning(std::string_view first, std::string_view last) {
    return {first.data(), last.data() + last.size()};
}

/// The time is the last field, or is followed by the task type 4 of FFTS+ and two or three ids.
std::size_t findTime(const Fields& fields) {
    for (const std::size_t after : {0, 3, 4}) {
        if (const std::size_t at = fields.size() - 1 - after; after + 3 < fields.size()) {
            const std::size_t digits = isDigits(fields[at]) ? fields[at].size() : 0;
            if ((digits == kEpochDigits || digits == kLocalTimeDigits) && (after == 0 || fields[at + 1] == "4")) {
                return at;
            }
        }
    }
    return 0;
}

} // namespace

bool isOverflowRecord(const LaunchName& name) {
    return equalsIgnoringCase(name.type, "Opdebug");
}

std::optional<LaunchName> parseFileName(std::string_view text) {
    const Fields fields = split(text, '.');
    LaunchName name;
    std::size_t at = findTime(fields);
    name.hasDeviceTime = at != 0;
    if (!name.hasDeviceTime) {
        at = fields.size() - 1;
    }
    const bool timeIsNumber = fields[at].empty() || isDigits(fields[at]);
    if (at < 3 || !timeIsNumber || !id(fields[at - 1]) || !std::all_of(fields.begin() + at + 1, fields.end(), id)) {
        return std::nullopt;
    }
    name.time = parseNumber<std::uint64_t>(fields[at]).value_or(0);
    if (at + 1 < fields.size()) {
        name.context = id(fields[at + 2]);
        name.thread = id(fields[at + 3]);
    }

    const bool onlyIds = std::all_of(fields.begin() + 1, fields.begin() + at, id);
    if (onlyIds && (fields[0] == "exception_info" || (at == 5 && fields[at].size() == kLocalTimeDigits))) {
        name.name = spanning(fields[0], fields[at - 1]);
        name.stream = id(fields[1]);
        name.task = id(fields[2]);
        name.isException = true;
        return name;
    }
    const bool hasStream = at > 3 && id(fields[at - 2]);
    if (!hasStream && !name.hasDeviceTime) {
        return std::nullopt;
    }
    const std::size_t task = at - (hasStream ? 2 : 1);
    name.type = fields[0];
    name.name = spanning(fields[1], fields[task - 1]);
    name.task = id(fields[task]);
    name.stream = hasStream ? id(fields[at - 1]) : std::nullopt;
    name.isException = fields[at].size() == kLocalTimeDigits;
    return name;
}

} // namespace dumpscope::cann
