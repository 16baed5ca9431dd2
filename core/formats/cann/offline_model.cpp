#include "core/formats/cann/offline_model.h"

#include "core/base/language.h"
#include "core/formats/cann/ge_model.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::cann {
namespace {

constexpr std::uint64_t kHeaderSize = 256;
constexpr std::uint32_t kMaxModels = 100'000;
constexpr std::uint32_t kMaxPartitions = 1024;
constexpr std::uint64_t kMaxPartitionSize = std::uint64_t{1} << 48;

struct Header {
    std::uint32_t modelCount = 1;
    /// Partition tables have 64-bit sizes.
    bool isWide = false;
};

Result<Header> readHeader(const File& file) {
    constexpr std::size_t kVersionAt = 8;
    constexpr std::size_t kEncryptedAt = 80;
    constexpr std::size_t kModelTypeAt = 82;
    constexpr std::size_t kModelCountAt = 156;
    constexpr std::size_t kWideLengthAt = 184;
    constexpr std::uint32_t kFirstVersion = 0x10000000;
    constexpr std::uint8_t kFlowModel = 3;

    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes bytes, file.view(0, kHeaderSize, scratch));
    if (load<std::uint8_t>(bytes, kEncryptedAt) != 0) {
        return file.fail(Message("the model is encrypted, so its graph cannot be read"));
    }
    if (load<std::uint32_t>(bytes, kVersionAt) == kFirstVersion) {
        return Header();
    }
    const Header header{std::max(load<std::uint32_t>(bytes, kModelCountAt), 1U),
                        load<std::uint64_t>(bytes, kWideLengthAt) != 0 ||
                            load<std::uint8_t>(bytes, kModelTypeAt) == kFlowModel};
    if (header.modelCount > kMaxModels) {
        return file.fail(Message("the header claims {} models; the limit is {}", header.modelCount, kMaxModels));
    }
    return header;
}

struct Range {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Finds the ModelDef of the model whose table is at `offset`, and moves `offset` to the next table.
Result<std::optional<Range>> readPartitionTable(const File& file, bool isWide, std::uint64_t& offset) {
    constexpr std::uint32_t kModelDefPartition = 0;
    // The count and each of an entry's type, offset and size take one word.
    const std::uint64_t word = isWide ? 8 : 4;
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes head, file.view(offset, word, scratch));
    const auto count = load<std::uint32_t>(head);
    if (count == 0 || count > kMaxPartitions) {
        return file.fail(Message::plural("a partition table is damaged: it claims {} partition",
                                         "a partition table is damaged: it claims {} partitions", count));
    }
    ASSIGN_OR_RETURN(Bytes entries, file.view(offset + word, 3 * word * count, scratch));
    offset += word + entries.size();
    std::optional<Range> modelDef;
    for (; !entries.empty(); entries = entries.subspan(3 * word)) {
        const std::uint64_t size =
            isWide ? load<std::uint64_t>(entries, 2 * word) : load<std::uint32_t>(entries, 2 * word);
        if (size > kMaxPartitionSize) {
            return file.fail(Message("a partition table is damaged: a partition claims {} bytes", size));
        }
        if (load<std::uint32_t>(entries) == kModelDefPartition && !modelDef) {
            modelDef = Range{offset, size};
        }
        offset += size;
    }
    return modelDef;
}

Result<> readModelDef(const File& file, Range range, const Job& job, GraphReading& reading) {
    const Job quietJob{.stop = job.stop};
    ByteStream lookAhead(file, quietJob, range.offset);
    const AttributeTables tables = readAttributeTables(*makeWireReader(lookAhead, range.size));
    ByteStream stream(file, job, range.offset);
    readGeModel(*makeWireReader(stream, range.size), tables, reading);
    return stream.failed() ? tl::make_unexpected(*stream.fault()) : Result<>();
}

/// Later models are the compiled forms of the first one's subgraphs, and take their places.
void replaceCompiledSubgraphs(std::vector<Graph>& graphs) {
    std::unordered_map<std::string, std::size_t> positions;
    std::vector<Graph> kept;
    for (Graph& graph : graphs) {
        const std::size_t position = kept.empty() ? 0 : positions.try_emplace(graph.name, kept.size()).first->second;
        if (position == kept.size()) {
            kept.push_back(std::move(graph));
        } else {
            kept[position] = std::move(graph);
        }
    }
    graphs = std::move(kept);
}

} // namespace

bool isOfflineModel(std::string_view head) {
    return head.starts_with("IMOD");
}

Result<> readOfflineModel(const File& file, const Job& job, GraphReading& reading) {
    ASSIGN_OR_RETURN(const Header header, readHeader(file));
    std::uint64_t offset = kHeaderSize;
    Result<> outcome;
    for (std::uint32_t model = 0; model < header.modelCount && outcome; ++model) {
        outcome = readPartitionTable(file, header.isWide, offset).and_then([&](const std::optional<Range>& modelDef) {
            return modelDef ? readModelDef(file, *modelDef, job, reading) : Result<>();
        });
    }
    replaceCompiledSubgraphs(reading.graphs);
    return outcome;
}

} // namespace dumpscope::cann
