#include "core/config/config_file.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/dialects.h"

#include <algorithm>
#include <set>

namespace dumpscope {
namespace {

using namespace config;

constexpr std::uint64_t kLargestConfig = 16 * kMiB;

std::optional<ConfigKind> kindOf(const JsonValue& top, std::string_view file) {
    const auto hasKey = [&](auto test) {
        return std::ranges::any_of(jsonMembers(top),
                                   [&](const auto& member) { return test(lowerCase(jsonKey(member))); });
    };
    const auto hasAny = [&](Words keys) {
        return hasKey([&](const std::string& key) { return std::ranges::count(keys, key) > 0; });
    };
    if (hasKey([](const std::string& key) { return key.ends_with("_dump_settings"); })) {
        return ConfigKind::MindSpore;
    }
    if (hasKey([](const std::string& key) { return key.starts_with("ge."); })) {
        return ConfigKind::GeOptions;
    }
    if (hasAny({"dump", "dump_list", "dump_op_switch", "dump_debug", "dump_scene"}) ||
        equalsIgnoringCase(afterLast(file, '/'), "acl.json")) {
        return ConfigKind::Acl;
    }
    // msprobe's dump.json repeats the task and the level.
    return hasAny({"task", "dump_path"}) && !hasAny({"data"}) ? std::optional(ConfigKind::Msprobe) : std::nullopt;
}

Result<rapidjson::Document> parseDocument(std::string_view text, std::optional<ConfigKind> kind) {
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        return fail(Message("the file is not UTF-8 text; if it was saved as UTF-16 (\"Unicode\"), save it as UTF-8"));
    }
    if (trimmed(text).empty()) {
        return fail(Message("the file is empty"));
    }
    Result<rapidjson::Document> json = parseJson(text);
    if (!json && kind.value_or(ConfigKind::GeOptions) == ConfigKind::GeOptions) {
        // Options are set in code, so they need not be JSON.
        rapidjson::Document options = geOptionsInLines(text);
        if (!options.ObjectEmpty()) {
            return options;
        }
    }
    return json;
}

/// The gravest first, and each once.
void sortAndMerge(ConfigRemarks& remarks) {
    std::ranges::stable_sort(remarks, {}, &ConfigRemark::severity);
    std::set<std::pair<std::string, Message>> seen;
    std::erase_if(remarks,
                  [&](const ConfigRemark& remark) { return !seen.emplace(remark.key, remark.message).second; });
}

} // namespace

Result<DumpConfig> parseConfig(std::string_view text, const std::string& file, std::optional<ConfigKind> kind) {
    const Result<rapidjson::Document> document = parseDocument(text, kind);
    if (!document) {
        return fail(file, document.error().message);
    }
    if (!kind) {
        kind = kindOf(*document, file);
    }
    if (!kind || !document->IsObject()) {
        return fail(
            file,
            Message("not a dump configuration: it has none of \"dump\" (acl.json), \"ge.exec.*\" (GE options), "
                    "\"common_dump_settings\" (MindSpore), or \"task\" and \"dump_path\" without \"data\" (msprobe)"));
    }
    DumpConfig config{.kind = *kind, .file = file};
    const Section top(*document, "", config.remarks);
    dialectOf(*kind).read(top, config);
    if (*kind == ConfigKind::Msprobe && text.starts_with("\xEF\xBB\xBF")) {
        top.refuse(
            "",
            Message(
                "the file begins with a byte-order mark, which Python's JSON reader refuses; save it as plain UTF-8"));
    }
    if (*kind != ConfigKind::GeOptions && validUtf8(text) != text) {
        top.refuse("", Message("the file has bytes that are not UTF-8; save it as UTF-8"));
    }
    sortAndMerge(config.remarks);
    return config;
}

Result<std::string> readConfigText(const std::string& path) {
    return readFile(path, kLargestConfig);
}

} // namespace dumpscope
