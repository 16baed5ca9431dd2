#include "core/source/archive/packed_name.h"

#include "core/formats/dump_format.h"
#include "core/formats/graph_file.h"
#include "core/formats/log_file.h"
#include "core/formats/name_mapping.h"
#include "core/source/bundle/bundle_file.h"
#include "core/source/folder/passed_over.h"

#include <algorithm>

namespace dumpscope {
namespace {

std::optional<std::string_view> stemOfAny(std::string_view name, std::initializer_list<std::string_view> extensions) {
    for (const std::string_view extension : extensions) {
        if (const std::optional<std::string_view> stem = stemOf(name, extension); stem && !stem->empty()) {
            return stem;
        }
    }
    return std::nullopt;
}

std::optional<PackedName> ofWholeFile(std::string_view name) {
    const std::optional<std::string_view> compressed = stemOfAny(name, {".gz", ".zst", ".zstd", ".xz", ".bz2"});
    if (const auto stem = stemOfAny(compressed.value_or(name), {".zip", ".tar", ".tgz", ".tzst", ".txz", ".tbz2"})) {
        return PackedName{Packing::Archive, *stem};
    }
    if (compressed) {
        return PackedName{Packing::Compressed, *compressed};
    }
    if (const auto stem = stemOfAny(name, {".7z", ".rar", ".z01", ".tar.lz4", ".tar.lz", ".tar.z"})) {
        return PackedName{Packing::Unsupported, *stem};
    }
    return std::nullopt;
}

/// As `split` and archivers name the first part.
bool isFirstPart(std::string_view extension) {
    if (extension.starts_with("part")) {
        extension.remove_prefix(std::min(extension.find_first_not_of("-_", 4), extension.size()));
    }
    return extension == "aa" || extension == "00" || extension == "000" || extension == "001";
}

} // namespace

std::optional<PackedName> packedNameOf(std::string_view name) {
    // Most names are those of tensors, and there can be a million.
    constexpr std::size_t kLongestExtension = 8;
    const std::string_view extension = afterLast(name, '.');
    if (extension.size() > kLongestExtension || extension == "npy" || extension == "pt" || extension == name) {
        return std::nullopt;
    }
    if (!isFirstPart(extension)) {
        return ofWholeFile(name);
    }
    const std::optional<PackedName> whole = ofWholeFile(name.substr(0, name.size() - extension.size() - 1));
    return whole ? std::optional(PackedName{Packing::Unsupported, whole->stem}) : std::nullopt;
}

bool looksLikeDumpData(std::string_view name) {
    if (const std::optional<PackedName> packed = packedNameOf(name)) {
        return packed->packing != Packing::Compressed || looksLikeDumpData(packed->stem);
    }
    return recogniseFile(name).kind != FileKind::Other || isBundleName(name) || name == kMappingFile ||
           isShortenedName(name) || isLogName(name) || isGraphFileName(name);
}

} // namespace dumpscope
