#include "core/formats/graph_choice.h"

#include "core/base/text.h"
#include "core/formats/cann/file_name.h"
#include "core/formats/graph_file.h"

#include <algorithm>
#include <map>

namespace dumpscope {
namespace {

Result<std::uint64_t> contentHash(const std::string& path, const Job& job) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    Hash hash;
    hash.add(afterLast(path, '/'));
    Buffer scratch;
    for (std::uint64_t at = 0; at < file.size(); at += kMiB) {
        if (job.stopped()) {
            return cancelled();
        }
        ASSIGN_OR_RETURN(const Bytes block, file.view(at, std::min(kMiB, file.size() - at), scratch));
        hash.add(asText(block));
    }
    return hash.value();
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The digits after the last "graph_", which tell the graphs of one compilation apart.
std::string_view graphNumber(std::string_view name) {
    const std::string_view rest = contains(name, "graph_") ? name.substr(name.rfind("graph_") + 6) : "";
    return rest.substr(0, rest.find_first_not_of("0123456789"));
}

struct Merit {
    /// It is the stage that runs, which counts most.
    bool runs = false;
    /// How much its form says.
    int detail = 0;

    auto operator<=>(const Merit&) const = default;
};

Merit meritOf(std::string_view name) {
    if (name.ends_with(".om")) {
        return {.runs = true, .detail = 0};
    }
    const bool isWhole = name.starts_with("ge_proto") || name.ends_with(".pb");
    return {.runs = contains(name, "_Build.") || contains(name, "trace_code"), .detail = isWhole ? 2 : 1};
}

} // namespace

std::vector<std::string> chooseGraphFiles(std::span<const std::string> names) {
    std::vector<std::string_view> candidates;
    std::ranges::copy_if(names, std::back_inserter(candidates), isGraphFileName);
    const Merit best = candidates.empty() ? Merit() : meritOf(std::ranges::max(candidates, {}, meritOf));
    std::map<std::string_view, std::string_view> latest;
    for (const std::string_view name : candidates) {
        if (meritOf(name) == best) {
            // Stages are numbered, so the last by name is the last one made.
            std::string_view& known = latest[best.runs ? name : graphNumber(name)];
            known = std::max(known, name);
        }
    }
    std::vector<std::string> chosen;
    std::ranges::transform(latest, std::back_inserter(chosen),
                           [](const auto& entry) { return std::string(entry.second); });
    return chosen;
}

bool isChosenGraph(const std::string& path) {
    const std::string extension = lowerCase(afterLast(path, '.'));
    if (extension != "json") {
        return extension == "pb" || extension == "ir" || extension == "om" || extension == "pbtxt" ||
               extension == "txt";
    }
    Buffer scratch;
    const Result<File> file = File::open(path);
    const std::string_view head =
        asText(file ? file->view(0, std::min(file->size(), 4 * kKiB), scratch).value_or(Bytes()) : Bytes());
    const std::string_view name = afterLast(path, '/');
    const bool isCallList = name == "dump.json" || name == "debug.json" || contains(head, "\"dump_data_dir\"") ||
                            contains(head, "\"input_args\"");
    return !isCallList && !cann::isOverflowRecord({.type = name.substr(0, name.find('.'))});
}

GraphSet::Entry graphEntryOf(const std::string& path, std::optional<std::int64_t> rank, std::string root) {
    GraphSet::Entry entry{.path = path, .rank = rank, .root = std::move(root), .read = [path](const Job& job) {
                              return readGraphFile(path, job);
                          }};
    if (rank) {
        entry.checksum = [path](const Job& job) { return contentHash(path, job); };
    }
    return entry;
}

} // namespace dumpscope
