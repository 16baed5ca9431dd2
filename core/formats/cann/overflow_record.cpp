#include "core/formats/cann/overflow_record.h"

#include "core/base/language.h"
#include "core/formats/damage_log.h"
#include "core/formats/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dumpscope::cann {
namespace {

using Events = std::vector<OverflowEvent>;

constexpr std::uint32_t kTag = 0x5A5A5A5A;
constexpr std::size_t kFixedSize = 2048;
constexpr std::size_t kTaggedHeaderSize = 24;
constexpr std::uint64_t kNoId = 65535;

/// Empty for a bit that is not documented.
Message coreBitMeaning(std::uint64_t bit) {
    switch (bit) {
    case 0x008:
        return Message("the most negative integer was negated");
    case 0x010:
        return Message("integer arithmetic overflowed");
    case 0x020:
        return Message("floating-point arithmetic overflowed");
    case 0x080:
        return Message("a negative float was converted to an unsigned type");
    case 0x100:
        return Message("a conversion to float16 overflowed");
    case 0x400:
        return Message("accumulation in the matrix unit overflowed");
    default:
        return {};
    }
}

void append(Message& list, const Message& item) {
    if (list.empty()) {
        list = item;
    } else {
        list = Message("{}; {}", list, item);
    }
}

/// Removes the bits that it can name from `status`.
Message takeCoreCauses(std::uint64_t& status) {
    Message causes;
    for (std::uint64_t bit = 1; bit != 0; bit <<= 1) {
        if (const Message meaning = coreBitMeaning(status & bit); !meaning.empty()) {
            append(causes, meaning);
            status &= ~bit;
        }
    }
    return causes;
}

Message coreCause(std::uint64_t status) {
    Message causes = takeCoreCauses(status);
    if (status != 0) {
        append(causes, Message("unknown status bits {}", hexText(status)));
    }
    return causes;
}

Message atomicCause(std::uint64_t status, std::uint64_t code, std::uint64_t firstCode) {
    switch (code - firstCode) {
    case 0:
        return Message("an atomic add overflowed");
    case 1:
        return Message("an atomic add underflowed");
    case 2:
        return Message("the source of an atomic add is NaN");
    case 3:
        return Message("the destination of an atomic add is NaN");
    case 4:
        return Message("the source and the destination of an atomic add are NaN");
    default:
        return Message("unknown status {}", hexText(status));
    }
}

struct FixedUnit {
    /// Also its key in JSON.
    std::string_view name;
    std::size_t infoOffset;
    std::size_t statusOffset;
    Message (*cause)(std::uint64_t status);
};

constexpr auto kFixedUnits = std::to_array<FixedUnit>({
    {"AI Core", 256, 1040, coreCause},
    {"DHA Atomic Add", 0, 512, [](std::uint64_t status) { return atomicCause(status, (status >> 8) & 0xFF, 9); }},
    {"L2 Atomic Add", 128, 768, [](std::uint64_t status) { return atomicCause(status, (status >> 16) & 7, 1); }},
});

struct TaggedUnit {
    std::string_view name;
    std::string_view jsonName;
    std::size_t threadOffset;
    std::size_t statusOffset;
    bool isCore;
};

/// In the order of `acc_type`.
constexpr auto kTaggedUnits = std::to_array<TaggedUnit>({
    {"AI Cube Core", "AIC", 64, 104, true},
    {"AI Vector Core", "AIV", 64, 104, true},
    {"AI CPU", "AICPU", 72, 80, false},
    {"SDMA", "SDMA", 64, 96, false},
});

/// The status bits of this form are not documented, so those of the fixed form are only a hint.
Events taggedEvents(const TaggedUnit& unit, const std::vector<std::uint64_t>& status, OverflowEvent ids) {
    if (std::ranges::all_of(status, [](std::uint64_t word) { return word == 0; })) {
        return {};
    }
    ids.unit = Message::verbatim(unit.name);
    const std::string words = fmt::format("{:#x}", fmt::join(status, ", "));
    std::uint64_t bits = unit.isCore ? status.front() : 0;
    const Message hints = takeCoreCauses(bits);
    ids.cause = hints.empty() ? Message("status {}", words)
                              : Message("status {} (on older chips this means: {})", words, hints);
    for (std::optional<std::uint64_t>* id : {&ids.context, &ids.thread}) {
        if (*id == kNoId) {
            id->reset();
        }
    }
    return {std::move(ids)};
}

Result<Events> decodeTagged(Bytes record) {
    const auto cutOff = [&] { return fail(Message("the overflow record is cut off at byte {}", record.size())); };
    if (record.size() < kTaggedHeaderSize) {
        return cutOff();
    }
    const auto version = load<std::uint32_t>(record, 4);
    const auto type = load<std::uint32_t>(record, 12);
    if (load<std::uint32_t>(record, 8) == 0) {
        return Events();
    }
    if (type >= kTaggedUnits.size()) {
        return fail(Message("the overflow record is from an unknown unit, number {}", type));
    }
    const TaggedUnit& unit = kTaggedUnits[type];
    std::vector<std::uint64_t> status(unit.isCore && version == 1 ? 4 : 1);
    if (record.size() < unit.statusOffset + 8 * status.size()) {
        return cutOff();
    }
    const auto word = [&](std::size_t offset) { return load<std::uint64_t>(record, offset); };
    for (std::size_t index = 0; index < status.size(); ++index) {
        status[index] = word(unit.statusOffset + 8 * index);
    }
    return taggedEvents(unit, status,
                        {.stream = word(32), .task = word(40), .context = word(56), .thread = word(unit.threadOffset)});
}

Result<std::uint64_t> requiredNumber(const JsonValue& value, std::string_view name) {
    if (!value.IsUint64()) {
        return fail(Message("{} in the overflow record is {}, not a whole number", name, excerpt(jsonText(value))));
    }
    return value.GetUint64();
}

Result<OverflowEvent> idsFromJson(const JsonValue& fields) {
    OverflowEvent event{.context = unsignedMember(fields, "context_id"), .thread = unsignedMember(fields, "thread_id")};
    ASSIGN_OR_RETURN(event.stream, requiredNumber(jsonMember(fields, "stream_id"), "stream_id"));
    ASSIGN_OR_RETURN(event.task, requiredNumber(jsonMember(fields, "task_id"), "task_id"));
    return event;
}

Result<Events> decodeTaggedJson(const JsonValue& entry) {
    if (unsignedMember(entry, "valid") == 0U) {
        return Events();
    }
    const std::string type = jsonText(jsonMember(entry, "acc_type"));
    const auto* unit = std::ranges::find(kTaggedUnits, type, &TaggedUnit::jsonName);
    if (unit == kTaggedUnits.end()) {
        return fail(Message("the overflow record is from an unknown unit, {}", excerpt(type)));
    }
    const JsonValue& fields = jsonMember(entry, "data");
    const JsonValue& words = jsonMember(fields, "status");
    std::vector<std::uint64_t> status;
    for (const JsonValue& word : words.IsArray() ? jsonItems(words) : std::span(&words, 1)) {
        ASSIGN_OR_RETURN(status.emplace_back(), requiredNumber(word, "status"));
    }
    ASSIGN_OR_RETURN(OverflowEvent ids, idsFromJson(fields));
    return taggedEvents(*unit, status, std::move(ids));
}

Result<Events> decodeFixedJson(const JsonValue& root) {
    Events events;
    bool hasUnit = false;
    for (const FixedUnit& unit : kFixedUnits) {
        const JsonValue& fields = jsonMember(root, unit.name);
        if (!fields.IsObject()) {
            continue;
        }
        hasUnit = true;
        // A decoder that knows only the fixed form shows the tag as the record's first field, and never sees the
        // status.
        if (unit.infoOffset == 0 &&
            static_cast<std::uint32_t>(unsignedMember(fields, "model_id").value_or(0)) == kTag) {
            return fail(
                Message("the overflow record was decoded by a tool too old for its form, and its status is lost; "
                        "open the Opdebug file that it was made from"));
        }
        ASSIGN_OR_RETURN(const std::uint64_t status, requiredNumber(jsonMember(fields, "status"), "status"));
        if (status != 0) {
            ASSIGN_OR_RETURN(OverflowEvent event, idsFromJson(fields));
            event.unit = Message::verbatim(unit.name);
            event.cause = unit.cause(status);
            events.push_back(std::move(event));
        }
    }
    if (!hasUnit) {
        return fail(Message("not a decoded overflow record: it names no unit of the chip"));
    }
    return events;
}

} // namespace

Result<Events> decodeOverflowRecord(Bytes payload) {
    if (payload.size() >= sizeof kTag && load<std::uint32_t>(payload) == kTag) {
        return decodeTagged(payload);
    }
    if (payload.size() != kFixedSize) {
        return fail(Message::plural("the overflow record has {} byte, but one without a tag must have {}",
                                    "the overflow record has {} bytes, but one without a tag must have {}",
                                    payload.size(), kFixedSize));
    }
    Events events;
    for (const FixedUnit& unit : kFixedUnits) {
        if (const auto status = load<std::uint64_t>(payload, unit.statusOffset); status != 0) {
            events.push_back({.unit = Message::verbatim(unit.name),
                              .cause = unit.cause(status),
                              .stream = load<std::uint64_t>(payload, unit.infoOffset + 8),
                              .task = load<std::uint64_t>(payload, unit.infoOffset + 16)});
        }
    }
    return events;
}

Result<Events> decodeOverflowJson(std::string_view text) {
    ASSIGN_OR_RETURN(const rapidjson::Document root, parseJson(text));
    const JsonValue& tagged = jsonMember(root, "acc_list");
    return tagged.IsNull() ? decodeFixedJson(root) : decodeTaggedJson(tagged);
}

} // namespace dumpscope::cann
