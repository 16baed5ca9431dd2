#include "core/formats/safetensors/safetensors.h"

#include "core/formats/damage_log.h"
#include "core/formats/json.h"
#include "core/tensor/tensor_form.h"

#include <algorithm>
#include <array>

namespace dumpscope::safetensors {
namespace {

constexpr std::uint64_t kLengthSize = 8;

using enum ElementType;

constexpr auto kTypes = std::to_array<std::pair<std::string_view, ElementType>>({
    {"F32", Float32},
    {"BF16", BFloat16},
    {"F16", Float16},
    {"F64", Float64},
    {"BOOL", Bool},
    {"U8", UInt8},
    {"I8", Int8},
    {"U16", UInt16},
    {"I16", Int16},
    {"U32", UInt32},
    {"I32", Int32},
    {"U64", UInt64},
    {"I64", Int64},
    {"C64", Complex64},
    {"F8_E4M3", Float8E4M3},
    {"F8_E5M2", Float8E5M2},
    {"F8_E8M0", Float8E8M0},
});

bool isCount(const JsonValue& value) {
    return value.IsInt64() && value.GetInt64() >= 0;
}

std::optional<Shape> integersOf(const JsonValue& list) {
    Shape numbers;
    numbers.reserve(jsonItems(list).size());
    for (const JsonValue& item : jsonItems(list)) {
        if (!isCount(item)) {
            return std::nullopt;
        }
        numbers.push_back(item.GetInt64());
    }
    return list.IsArray() ? std::optional(std::move(numbers)) : std::nullopt;
}

/// Its offset counts from the end of the header.
Result<StoredArray> arrayOf(std::string_view name, const JsonValue& entry) {
    const std::optional<std::string_view> type = stringMember(entry, "dtype");
    const std::span<const JsonValue> range = jsonItems(jsonMember(entry, "data_offsets"));
    const bool isRange =
        range.size() == 2 && std::ranges::all_of(range, isCount) && range[0].GetInt64() <= range[1].GetInt64();
    TensorSpec spec{.shape = integersOf(jsonMember(entry, "shape"))};
    if (!type || !isRange || !spec.shape || !elementCount(*spec.shape)) {
        return fail(Message("the entry {} lacks a valid type, shape or range of bytes", excerpt(name)));
    }
    if (const auto* known = std::ranges::find(kTypes, *type, &decltype(kTypes)::value_type::first);
        known != kTypes.end()) {
        spec.type = known->second;
    } else {
        spec.setType(*type);
    }
    spec.size = range[1].GetUint64() - range[0].GetUint64();
    if (const std::uint64_t needed = storedBytes(spec.type, *elementCount(*spec.shape));
        spec.type != ElementType::Untyped && *spec.size != needed) {
        return fail(Message("the tensor {} has {} bytes, but its shape needs {}", excerpt(name), *spec.size, needed));
    }
    return StoredArray{std::move(spec), range[0].GetUint64()};
}

} // namespace

Result<NamedArrays> readArrays(const File& file) {
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes prefix, file.view(0, kLengthSize + 1, scratch));
    if (!asText(prefix).ends_with('{')) {
        return file.fail(Message("not a .safetensors file: it does not begin with a length and a JSON object"));
    }
    const auto length = load<std::uint64_t>(prefix);
    if (length > kMaxHeaderSize) {
        return file.fail(Message("the header claims {}; the limit is {}", sizeText(length), sizeText(kMaxHeaderSize)));
    }
    ASSIGN_OR_RETURN(const Bytes text, file.view(kLengthSize, length, scratch));
    // A small header then takes nothing from the heap.
    std::array<std::uint64_t, 256> firstBlock; // NOLINT(cppcoreguidelines-pro-type-member-init)
    rapidjson::MemoryPoolAllocator<> pool(firstBlock.data(), sizeof firstBlock);
    const Result<rapidjson::Document> header = parseJsonInto(&pool, asText(text));
    if (!header) {
        return file.fail(header.error().message);
    }
    DamageLog damage;
    std::vector<NamedArray> listed;
    for (const auto& member : jsonMembers(*header)) {
        if (jsonKey(member) == "__metadata__") {
            continue;
        }
        if (Result<StoredArray> array = arrayOf(jsonKey(member), member.value)) {
            listed.push_back({std::string(jsonKey(member)), std::move(*array)});
        } else {
            damage.add(array.error().message);
        }
    }
    const auto rangeOf = [](const NamedArray& named) { return std::pair(named.array.offset, *named.array.spec.size); };
    if (!std::ranges::is_sorted(listed, {}, rangeOf)) {
        std::ranges::stable_sort(listed, {}, rangeOf);
    }

    for (NamedArray& named : listed) {
        named.array.offset += kLengthSize + length;
    }
    std::uint64_t end = 0;
    std::erase_if(listed, [&](const NamedArray& named) {
        const StoredArray& array = named.array;
        if (array.offset > file.size() || *array.spec.size > file.size() - array.offset) {
            damage.add(Message("the file is cut off in the tensor {}", excerpt(named.name)));
            return true;
        }
        if (array.offset < end) {
            damage.add(Message("the tensor {} overlaps the one before it", excerpt(named.name)));
            return true;
        }
        end = array.offset + *array.spec.size;
        return false;
    });
    NamedArrays result{.arrays = std::move(listed)};
    // The format keeps no order of its own, and its writers sort by the width of the type.
    if (!std::ranges::is_sorted(result.arrays, naturallyBefore, &NamedArray::name)) {
        std::ranges::stable_sort(result.arrays, naturallyBefore, &NamedArray::name);
    }
    result.damage = damage.error(file.path());
    return result;
}

} // namespace dumpscope::safetensors
