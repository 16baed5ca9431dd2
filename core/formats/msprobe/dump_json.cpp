#include "core/formats/msprobe/dump_json.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/catalog/call_facts.h"
#include "core/formats/damage_log.h"
#include "core/formats/json.h"
#include "core/formats/json_parts.h"
#include "core/formats/msprobe/call_name.h"
#include "core/formats/msprobe/captured_graph.h"
#include "core/ops/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope::msprobe {
namespace {

/// A member of an entry that holds arguments or results.
struct Group {
    std::string_view key;
    std::string_view path;
    Direction io;
};

// Early releases name the gradients of a backward call after the forward tensors that they belong to, so `grad_output`
// is what the call receives.
constexpr auto kGroups = std::to_array<Group>({
    {"input_args", "input_args", Direction::Input},
    {"input", "input", Direction::Input},
    {"grad_output", "input", Direction::Input},
    {"input_kwargs", "input_kwargs", Direction::Input},
    {"parameters", "parameters", Direction::Input},
    {"output", "output", Direction::Output},
    {"grad_input", "output", Direction::Output},
});

bool isContainer(const JsonValue& value) {
    return value.IsObject() || value.IsArray();
}

bool isBareFileName(std::string_view name) {
    return name != "." && name != ".." &&
           std::ranges::none_of(name, [](char c) { return c == '/' || c == '\\' || c == '\0'; });
}

/// Text from which `parseArgumentValue` gets the type back too: 1.0 stays a real, and "1" a string.
std::string argumentText(const JsonValue& value) {
    if (value.IsDouble()) {
        return ArgumentValue{value.GetDouble()}.text();
    }
    if (const std::optional<std::string_view> words = jsonString(value)) {
        return ArgumentValue{std::string(*words)}.text();
    }
    return jsonText(value);
}

/// The members of an object that may be a tensor. Those that it lacks are null pointers.
struct TensorMembers {
    explicit TensorMembers(const JsonValue& object);

    /// The values of a user's dictionary are objects, so a string under one of these keys was written by msprobe.
    bool isTyped() const { return type != nullptr && type->IsString(); }
    bool isTensor() const {
        return (dtype != nullptr && dtype->IsString()) || (isTyped() && jsonString(*type)->ends_with("Tensor"));
    }

    const JsonValue* type = nullptr;
    const JsonValue* dtype = nullptr;
    const JsonValue* shape = nullptr;
    const JsonValue* max = nullptr;
    const JsonValue* min = nullptr;
    const JsonValue* mean = nullptr;
    const JsonValue* norm = nullptr;
    const JsonValue* requiresGrad = nullptr;
    const JsonValue* dataName = nullptr;
    const JsonValue* checksum = nullptr;
    const JsonValue* deviceMesh = nullptr;
    const JsonValue* placements = nullptr;
    const JsonValue* layout = nullptr;
};

TensorMembers::TensorMembers(const JsonValue& object) {
    // A table would take a call of memcmp for each key, and these are most of the file.
    for (const JsonValue::Member& member : jsonMembers(object)) {
        const std::string_view key = jsonKey(member);
        const JsonValue* value = &member.value;
        if (key == "type") {
            type = value;
        } else if (key == "dtype") {
            dtype = value;
        } else if (key == "shape") {
            shape = value;
        } else if (key == "Max") {
            max = value;
        } else if (key == "Min") {
            min = value;
        } else if (key == "Mean") {
            mean = value;
        } else if (key == "Norm") {
            norm = value;
        } else if (key == "requires_grad") {
            requiresGrad = value;
        } else if (key == "data_name") {
            dataName = value;
        } else if (key == "md5") {
            checksum = value;
        } else if (key == "device_mesh") {
            deviceMesh = value;
        } else if (key == "placements") {
            placements = value;
        } else if (key == "layout") {
            layout = value;
        }
    }
}

bool isGiven(const JsonValue* value) {
    return value != nullptr && !value->IsNull();
}

/// One of `{"Shard": {"dim": 1}}`, `{"Replicate": {}}` and `{"Partial": {"reduce_op": "sum"}}`, as it is stored.
std::string placementText(const JsonValue& value) {
    if (const JsonValue& axis = jsonMember(jsonMember(value, "Shard"), "dim"); axis.IsInt64()) {
        return ShardPlacement{.kind = ShardPlacement::Kind::Shard, .axis = axis.GetInt64()}.text();
    }
    if (const auto reduction = stringMember(jsonMember(value, "Partial"), "reduce_op")) {
        return ShardPlacement{.kind = ShardPlacement::Kind::Partial, .reduction = std::string(*reduction)}.text();
    }
    return jsonMember(value, "Replicate").IsObject() ? ShardPlacement().text() : jsonText(value);
}

std::string placementsText(const JsonValue& placements) {
    std::vector<std::string> texts(jsonItems(placements).size());
    std::ranges::transform(jsonItems(placements), texts.begin(), placementText);
    return fmt::to_string(fmt::join(texts, ", "));
}

class EntryReader {
public:
    explicit EntryReader(Pools& pools) : m_pools(pools) {}

    ListedCall read(std::string_view key, const JsonValue& entry, bool savedByUser) {
        m_key = key;
        m_slots = {};
        if (savedByUser) {
            addGroup(kDebugArgument, Direction::Output, entry);
        } else {
            addCall(entry);
        }
        m_mayBeCaptured = m_mayBeCaptured && m_attributes.empty() && isCapturedCall(key);
        return {m_pools.strings.intern(key), m_pools.strings.intern(callType(key)), drain(m_tensors),
                drain(m_attributes)};
    }

    const DamageLog& damage() const { return m_damage; }
    /// Whether the dumper of captured graphs could have written all entries so far.
    bool mayBeCaptured() const { return m_mayBeCaptured; }

private:
    /// A vector of just the right capacity, while `items` keeps its own for the next entry.
    template <class T>
    static std::vector<T> drain(std::vector<T>& items) {
        std::vector<T> exact(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
        items.clear();
        return exact;
    }

    void addAttribute(std::string_view name, std::string_view value) {
        m_attributes.push_back({m_pools.strings.intern(name), m_pools.strings.intern(value)});
    }

    void addCall(const JsonValue& entry) {
        if (!entry.IsObject()) {
            m_damage.add(Message("the entry {} is not an object", excerpt(m_key)));
        }
        const bool gradients = isParameterGradients(m_key);
        for (const Group& group : kGroups) {
            if (const JsonValue& value = jsonMember(entry, group.key); !gradients && isContainer(value)) {
                addGroup(group.path, group.io, value);
            }
        }
        for (const JsonValue::Member& member : jsonMembers(entry)) {
            if (gradients && isContainer(member.value)) {
                addGroup(jsonKey(member), Direction::Output, member.value);
            }
        }
        for (const std::string_view flag : {kOverflowFlag, std::string_view("is_recompute")}) {
            if (const JsonValue& value = jsonMember(entry, flag); !value.IsNull()) {
                addAttribute(flag, jsonText(value));
            }
        }
    }

    void addGroup(std::string_view path, Direction io, const JsonValue& value) {
        m_path = path.substr(0, kMaxArgumentPath);
        m_io = io;
        addValue(value);
    }

    void addBelow(std::string_view step, const JsonValue& value) {
        const std::size_t length = m_path.size();
        if (length < kMaxArgumentPath) {
            m_path += '.';
            m_path += step.substr(0, kMaxArgumentPath - m_path.size());
        }
        addValue(value);
        m_path.resize(length);
    }

    void addValue(const JsonValue& value) {
        const auto isPlain = [](const JsonValue& item) { return !isContainer(item) && !item.IsNull(); };
        const std::span<const JsonValue> items = jsonItems(value);
        if (value.IsObject()) {
            addObject(value);
        } else if (!value.IsArray() || (!items.empty() && std::ranges::all_of(items, isPlain))) {
            addAttribute(m_path, jsonText(value));
        } else {
            for (std::size_t index = 0; index < items.size(); ++index) {
                const fmt::format_int step(index);
                addBelow({step.data(), step.size()}, items[index]);
            }
        }
    }

    void addObject(const JsonValue& object) {
        const TensorMembers members(object);
        if (members.isTensor()) {
            addTensor(members);
            return;
        }
        const bool typed = members.isTyped();
        for (const JsonValue::Member& member : jsonMembers(object)) {
            const std::string_view key = jsonKey(member);
            if (typed && (key == "value" || key == "format")) {
                addAttribute(m_path, argumentText(member.value));
            } else if (!typed || key != "type") {
                addBelow(key, member.value);
            }
        }
    }

    void addTensor(const TensorMembers& members) {
        ListedTensor& tensor = m_tensors.emplace_back();
        tensor.io = m_io;
        tensor.slot = m_slots[m_io == Direction::Input ? 0 : 1]++;
        tensor.argument = m_pools.strings.intern(m_path);
        tensor.form = formOf(members);
        tensor.statistics = statisticsOf(members);
        if (members.requiresGrad != nullptr && members.requiresGrad->IsBool()) {
            tensor.requiresGrad = members.requiresGrad->GetBool();
        }
        if (const auto name = members.dataName != nullptr ? jsonString(*members.dataName) : std::nullopt) {
            if (isBareFileName(*name)) {
                tensor.dataFile = m_pools.strings.intern(*name);
            } else {
                complain("data_name", *name, Message("a bare file name"));
            }
        }
        addNotes(members);
        const bool hasExtremes = members.max != nullptr && members.min != nullptr;
        if (members.requiresGrad != nullptr || members.dataName != nullptr || !hasExtremes) {
            m_mayBeCaptured = false;
        }
    }

    void addNotes(const TensorMembers& members) {
        if (isGiven(members.checksum)) {
            addAttribute(m_path + std::string(kChecksumSuffix), jsonText(*members.checksum));
        }
        if (isGiven(members.deviceMesh) && isGiven(members.placements)) {
            addAttribute(std::string(kDeviceMeshPrefix) + m_path, jsonText(*members.deviceMesh));
            addAttribute(std::string(kPlacementsPrefix) + m_path, placementsText(*members.placements));
        }
        if (isGiven(members.layout)) {
            addAttribute("layout." + m_path, jsonText(*members.layout));
        }
    }

    FormId formOf(const TensorMembers& members) {
        const std::string_view type = members.dtype != nullptr ? jsonString(*members.dtype).value_or("") : "";
        m_shape.clear();
        const bool hasShape = isGiven(members.shape) && readShape(*members.shape);
        Hash key;
        key.add(type);
        for (const std::int64_t extent : m_shape) {
            key.add(static_cast<std::uint64_t>(extent));
        }
        RecentForm& recent = m_recentForms[key.value() % m_recentForms.size()];
        const bool isSameShape = hasShape ? recent.shape == m_shape : !recent.shape;
        if (!recent.form || recent.type != type || !isSameShape) {
            TensorSpec spec{.shape = hasShape ? std::optional(m_shape) : std::nullopt};
            spec.setType(type);
            recent = {std::string(type), spec.shape, m_pools.formOf(spec)};
        }
        return *recent.form;
    }

    /// Appends to `m_shape`.
    bool readShape(const JsonValue& value) {
        for (const JsonValue& item : jsonItems(value)) {
            // Some JSON tools write every number with a fraction.
            const double extent = item.IsInt() ? item.GetInt() : toDouble(jsonNumber(item).value_or(std::nan("")));
            if (extent == std::floor(extent) && std::abs(extent) <= kMaxElements) {
                m_shape.push_back(static_cast<std::int64_t>(extent));
            }
        }
        const bool isShape = value.IsArray() && m_shape.size() == value.Size();
        if (!isShape) {
            complain("shape", jsonText(value), Message("a list of extents"));
        }
        return isShape;
    }

    std::optional<Number> statisticOf(const JsonValue* value, std::string_view key) {
        if (!isGiven(value)) {
            return std::nullopt;
        }
        const std::optional<Number> number = jsonNumber(*value);
        if (!number) {
            complain(key, jsonText(*value), Message("a number"));
        }
        return number;
    }

    Statistics statisticsOf(const TensorMembers& members) {
        const auto isReal = [](const JsonValue* value) { return value != nullptr && value->IsDouble(); };
        if (isReal(members.min) && isReal(members.max) && isReal(members.mean) && isReal(members.norm)) {
            return Statistics(BriefStatistics<double>{.min = members.min->GetDouble(),
                                                      .max = members.max->GetDouble(),
                                                      .mean = members.mean->GetDouble(),
                                                      .norm = std::abs(members.norm->GetDouble())});
        }
        RecordedStatistics statistics{.min = statisticOf(members.min, "Min"),
                                      .max = statisticOf(members.max, "Max"),
                                      .extremesShowNonFinite = true};
        if (const auto mean = statisticOf(members.mean, "Mean")) {
            statistics.mean = toDouble(*mean);
        }
        if (const auto norm = statisticOf(members.norm, "Norm")) {
            // A scalar has its own value here, sign and all.
            statistics.norm = std::abs(toDouble(*norm));
        }
        const bool hasAny = statistics.min || statistics.max || statistics.mean || statistics.norm;
        return hasAny ? Statistics(statistics) : Statistics();
    }

    /// `expected` says what the value should be.
    void complain(std::string_view member, std::string_view value, const Message& expected) {
        m_damage.add(Message("{} of {} in {} is {}, which is not {}", member, printable(m_path), excerpt(m_key),
                             excerpt(value), expected));
    }

    struct RecentForm {
        std::string type;
        std::optional<Shape> shape;
        std::optional<FormId> form;
    };

    Pools& m_pools;
    /// By a hash of the type's name and the shape.
    std::vector<RecentForm> m_recentForms = std::vector<RecentForm>(512);
    Shape m_shape;
    std::string_view m_key;
    std::string m_path;
    Direction m_io = Direction::Input;
    std::array<std::uint32_t, 2> m_slots{};
    std::vector<ListedTensor> m_tensors;
    std::vector<AttributeRecord> m_attributes;
    DamageLog m_damage;
    bool m_mayBeCaptured = true;
};

constexpr std::string_view kDataKey = "data";

/// What one text gave: the whole file, or a part of it.
struct DumpPart {
    DumpJson dump;
    bool hasData = false;
    bool endsInData = false;
    bool mayBeCaptured = false;
};

/// `settings` are those that stand before the text.
Result<DumpPart> readText(std::string text, const std::string& path, DumpJson settings, Pools& pools,
                          const std::stop_token& stop) {
    DumpPart part{.dump = std::move(settings)};
    DumpJson& dump = part.dump;
    EntryReader entries(pools);
    const auto onSetting = [&](std::string_view key, const JsonValue& value) {
        const std::string_view setting = jsonString(value).value_or("");
        part.endsInData = key == kDataKey;
        if (key == "task") {
            dump.task = setting;
            dump.hasDataBeforeTask = part.hasData;
        } else if (key == "level") {
            dump.level = setting;
        } else if (key == "framework" && (setting == "pytorch" || setting == "mindspore")) {
            dump.framework = setting == "pytorch" ? Framework::PyTorch : Framework::MindSpore;
        } else if (key == kDataKey) {
            part.hasData = value.IsObject();
        }
    };
    const auto onEntry = [&](std::string_view key, const JsonValue& entry) {
        dump.operators.push_back(entries.read(key, entry, key.ends_with(".debug") || dump.level == "debug"));
    };
    ASSIGN_OR_RETURN(const auto broken, visitJsonText(std::move(text), path, {onSetting, onEntry, kDataKey}, stop));
    if (!broken && !part.hasData) {
        return fail(path, Message("not an msprobe dump: there is no \"data\" object"));
    }
    part.mayBeCaptured = entries.mayBeCaptured();
    dump.damage = entries.damage().error(path);
    if (broken) {
        const Message& cause = broken->error.message;
        dump.damage = Error{path, dump.damage ? Message("{}; also, {}", cause, dump.damage->message) : cause};
    }
    return part;
}

/// Nothing if anything is amiss. Reading the file as a whole then tells what.
std::optional<DumpPart> readInParts(const JsonParts& texts, const std::string& path, Pools& pools,
                                    const std::stop_token& stop) {
    std::vector<Result<DumpPart>> parts(texts.count());
    std::atomic<bool> isAmiss = false;
    const auto read = [&](std::size_t index, const DumpJson& settings) {
        if (isAmiss) {
            return;
        }
        Result<DumpPart>& part = parts[index];
        part = texts.text(index).and_then(
            [&](std::string text) { return readText(std::move(text), path, settings, pools, stop); });
        if (!part || part->dump.damage || !(part->endsInData || index + 1 == parts.size())) {
            isAmiss = true;
        }
    };
    read(0, {});
    if (isAmiss) {
        return std::nullopt;
    }
    std::vector<ListedCall> calls = std::exchange(parts.front()->dump.operators, {});
    // From the end, which is where a crash leaves damage.
    parallelFor(parts.size() - 1, [&](std::size_t i) { read(parts.size() - 1 - i, parts.front()->dump); });
    if (isAmiss) {
        return std::nullopt;
    }
    bool mayBeCaptured = true;
    for (Result<DumpPart>& part : parts) {
        std::vector<ListedCall> own = std::move(part->dump.operators);
        std::ranges::move(own, std::back_inserter(calls));
        mayBeCaptured = mayBeCaptured && part->mayBeCaptured;
    }
    DumpPart whole = std::move(*parts.back());
    whole.dump.operators = std::move(calls);
    whole.mayBeCaptured = mayBeCaptured;
    return whole;
}

} // namespace

Result<DumpJson> readDumpJson(const std::string& path, Pools& pools, const std::stop_token& stop) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    RETURN_IF_ERROR(refuseLargerThan(file, kMaxJsonFileSize));
    const JsonParts parts(file, kDataKey);
    std::optional<DumpPart> whole = parts.count() > 1 ? readInParts(parts, path, pools, stop) : std::nullopt;
    if (!whole) {
        ASSIGN_OR_RETURN(std::string text, readFile(file, kMaxJsonFileSize));
        ASSIGN_OR_RETURN(whole, readText(std::move(text), path, {}, pools, stop));
    }
    DumpJson& dump = whole->dump;
    dump.isOfCapturedGraph = whole->mayBeCaptured && dump.task == "statistics" && dump.framework == Framework::PyTorch;
    return std::move(dump);
}

} // namespace dumpscope::msprobe
