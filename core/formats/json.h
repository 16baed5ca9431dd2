#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/tensor/number.h"

#include <rapidjson/document.h>

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

// JSON as Python writes it: UTF-8, with bare NaN and Infinity. A byte-order mark is passed over.
namespace dumpscope {

using JsonValue = rapidjson::Value;

/// No value nests deeper, so code may recurse over one.
constexpr std::size_t kMaxJsonDepth = 64;
constexpr std::uint64_t kMaxJsonFileSize = 2 * kGiB;

/// The document owns its strings. An error names the line, and leaves the file to the caller.
Result<rapidjson::Document> parseJson(std::string_view text);
/// The same with the memory of `pool`, which must outlive the document.
Result<rapidjson::Document> parseJsonInto(rapidjson::MemoryPoolAllocator<>* pool, std::string_view text);

/// Key and value last only for the call.
using JsonMemberVisitor = std::function<void(std::string_view key, const JsonValue& value)>;

struct JsonVisitors {
    /// Given each member of the top object.
    JsonMemberVisitor onMember;
    /// If set, it is given each member of the object under `innerKey`, which `onMember` sees as empty.
    JsonMemberVisitor onInnerMember;
    std::string_view innerKey;
};

struct JsonDamage {
    Error error;
    /// All is well up to the end of the file, which comes too early.
    bool cutOff = false;
};

/// Reads the text of a file that holds one object, a member at a time and in file order, without building the whole
/// document. Gives the damage at which it had to stop, if any; every whole member before that has been visited.
Result<std::optional<JsonDamage>> visitJsonText(std::string text, const std::string& path, const JsonVisitors& visitors,
                                                const std::stop_token& stop = {});

// The getters take any value, and give nothing where it is of another kind.

inline std::optional<std::string_view> jsonString(const JsonValue& value) {
    return value.IsString() ? std::optional(std::string_view(value.GetString(), value.GetStringLength()))
                            : std::nullopt;
}

/// Integers stay exact. Takes booleans as 0 and 1, and strings that spell a number, such as "nan" and "-inf".
std::optional<Number> jsonNumber(const JsonValue& value);

inline std::span<const JsonValue> jsonItems(const JsonValue& value) {
    return value.IsArray() ? std::span(value.Begin(), value.Size()) : std::span<const JsonValue>();
}

inline std::span<const JsonValue::Member> jsonMembers(const JsonValue& value) {
    if (!value.IsObject() || value.ObjectEmpty()) {
        return {};
    }
    return {&*value.MemberBegin(), value.MemberCount()};
}

inline std::string_view jsonKey(const JsonValue::Member& member) {
    return {member.name.GetString(), member.name.GetStringLength()};
}

/// A null value if there is no such member, so that calls can be chained.
const JsonValue& jsonMember(const JsonValue& object, std::string_view key);
std::optional<std::string_view> stringMember(const JsonValue& object, std::string_view key);
std::optional<std::uint64_t> unsignedMember(const JsonValue& object, std::string_view key);

/// On one line and for people: `mean`, `[0, 1]`, `{a: true}`.
std::string jsonText(const JsonValue& value);

} // namespace dumpscope
