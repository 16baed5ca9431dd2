#include "core/formats/torch/zip_directory.h"

#include "core/base/language.h"
#include "core/formats/damage_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::torch {
namespace {

/// The fixed part of one of ZIP's records.
struct Record {
    std::string_view signature;
    std::size_t size;

    bool starts(Bytes bytes) const { return bytes.size() >= size && asText(bytes).starts_with(signature); }
};

constexpr Record kLocalHeader{"PK\3\4", 30};
constexpr Record kCentralHeader{"PK\1\2", 46};
constexpr Record kEnd{"PK\5\6", 22};
constexpr Record kEnd64{"PK\6\6", 56};
constexpr Record kEnd64Locator{"PK\6\7", 20};

/// In a 32-bit field, this says that the value is in a ZIP64 record.
constexpr std::uint64_t kSeeZip64 = 0xFFFFFFFF;
constexpr std::uint64_t kMaxComment = 0xFFFF;

struct Range {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

tl::unexpected<Error> damaged(const File& file) {
    return file.fail(Message("the ZIP structure is damaged"));
}

Result<Bytes> viewRecord(const File& file, const Record& record, std::uint64_t offset, Buffer& scratch) {
    ASSIGN_OR_RETURN(const Bytes bytes, file.view(offset, record.size, scratch));
    if (!record.starts(bytes)) {
        return damaged(file);
    }
    return bytes;
}

Result<Range> findDirectory64(const File& file, std::uint64_t endOffset, Buffer& scratch) {
    if (endOffset < kEnd64Locator.size) {
        return damaged(file);
    }
    ASSIGN_OR_RETURN(const Bytes locator, viewRecord(file, kEnd64Locator, endOffset - kEnd64Locator.size, scratch));
    ASSIGN_OR_RETURN(const Bytes end, viewRecord(file, kEnd64, load<std::uint64_t>(locator, 8), scratch));
    return Range{load<std::uint64_t>(end, 48), load<std::uint64_t>(end, 40)};
}

Result<Range> findDirectory(const File& file, Buffer& scratch) {
    for (const std::uint64_t comment : {std::uint64_t{0}, kMaxComment}) {
        const std::uint64_t size = std::min(file.size(), kEnd.size + comment);
        ASSIGN_OR_RETURN(const Bytes tail, file.view(file.size() - size, size, scratch));
        const std::size_t at = asText(tail).rfind(kEnd.signature);
        if (at == std::string_view::npos || !kEnd.starts(tail.subspan(at))) {
            continue;
        }
        const Range range{load<std::uint32_t>(tail, at + 16), load<std::uint32_t>(tail, at + 12)};
        if (range.offset == kSeeZip64 || range.size == kSeeZip64) {
            return findDirectory64(file, file.size() - size + at, scratch);
        }
        return range;
    }
    return file.fail(Message("the file is cut off: the ZIP directory at its end is missing"));
}

/// The content of the ZIP64 block among an entry's extra fields, or no bytes.
Bytes zip64Block(Bytes extra) {
    while (extra.size() >= 4) {
        const std::size_t size = std::min<std::size_t>(load<std::uint16_t>(extra, 2), extra.size() - 4);
        if (load<std::uint16_t>(extra) == 1) {
            return extra.subspan(4, size);
        }
        extra = extra.subspan(4 + size);
    }
    return {};
}

/// Takes one entry from the front of `directory`.
std::optional<ZipEntry> takeEntry(Bytes& directory) {
    if (!kCentralHeader.starts(directory)) {
        return std::nullopt;
    }
    const std::size_t nameSize = load<std::uint16_t>(directory, 28);
    const std::size_t extraSize = load<std::uint16_t>(directory, 30);
    const std::size_t total = kCentralHeader.size + nameSize + extraSize + load<std::uint16_t>(directory, 32);
    if (total > directory.size()) {
        return std::nullopt;
    }
    const bool encrypted = (load<std::uint16_t>(directory, 8) & 1U) != 0;
    ZipEntry entry{.name = std::string(asText(directory.subspan(kCentralHeader.size, nameSize))),
                   .headerOffset = load<std::uint32_t>(directory, 42),
                   .size = load<std::uint32_t>(directory, 24),
                   .plain = !encrypted && load<std::uint16_t>(directory, 10) == 0};
    std::uint64_t packedSize = load<std::uint32_t>(directory, 20);
    Bytes wide = zip64Block(directory.subspan(kCentralHeader.size + nameSize, extraSize));
    for (std::uint64_t* field : {&entry.size, &packedSize, &entry.headerOffset}) {
        if (*field == kSeeZip64 && wide.size() >= 8) {
            *field = load<std::uint64_t>(wide);
            wide = wide.subspan(8);
        }
    }
    directory = directory.subspan(total);
    return entry.plain && packedSize != entry.size ? std::nullopt : std::optional(std::move(entry));
}

} // namespace

Result<std::vector<ZipEntry>> readZipDirectory(const File& file) {
    Buffer scratch;
    ASSIGN_OR_RETURN(const Range range, findDirectory(file, scratch));
    if (range.size > kMaxZipDirectorySize) {
        return file.fail(
            Message("the ZIP directory has {}; the limit is {}", sizeText(range.size), sizeText(kMaxZipDirectorySize)));
    }
    ASSIGN_OR_RETURN(Bytes directory, file.view(range.offset, range.size, scratch));
    std::vector<ZipEntry> entries;
    entries.reserve(8);
    while (!directory.empty()) {
        std::optional<ZipEntry> entry = takeEntry(directory);
        if (!entry) {
            return damaged(file);
        }
        entries.push_back(std::move(*entry));
    }
    return entries;
}

Result<std::uint64_t> zipContentOffset(const File& file, const ZipEntry& entry) {
    if (!entry.plain) {
        return file.fail(Message("the ZIP entry {} is compressed or encrypted, which torch.save never does; "
                                 "load the file in PyTorch and save it again",
                                 excerpt(entry.name)));
    }
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes header, viewRecord(file, kLocalHeader, entry.headerOffset, scratch));
    // The local extra field holds PyTorch's padding, so its length is not the one in the directory.
    const std::uint64_t offset =
        entry.headerOffset + kLocalHeader.size + load<std::uint16_t>(header, 26) + load<std::uint16_t>(header, 28);
    if (offset > file.size() || entry.size > file.size() - offset) {
        return file.fail(Message("the ZIP entry {} runs past the end of the file", excerpt(entry.name)));
    }
    return offset;
}

} // namespace dumpscope::torch
