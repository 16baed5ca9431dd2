#include "core/formats/cann/header.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/cann/container.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>

#include <array>

namespace dumpscope::cann {
namespace {

using proto::cann::DumpData;

constexpr std::uint64_t kLengthSize = 8;
constexpr std::uint32_t kNanoMagic = 0x5A5A5A5A;

tl::unexpected<Error> damaged(const File& file) {
    return file.fail(Message("the header is damaged: it is not a CANN DumpData message"));
}

/// One field of a protobuf message in a file, from its tag to its end.
struct Field {
    std::uint32_t number;
    std::uint64_t begin;
    std::uint64_t value;
    std::uint64_t end;
};

/// Reads what comes between the tag of a field and its value, and gives the size of the value.
std::optional<std::uint64_t> valueSize(std::uint32_t tag, google::protobuf::io::CodedInputStream& stream) {
    enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };
    std::uint64_t number = 0;
    switch (static_cast<WireType>(tag & 7)) {
    case WireType::Varint:
        return stream.ReadVarint64(&number) ? std::optional<std::uint64_t>(0) : std::nullopt;
    case WireType::Delimited:
        return stream.ReadVarint64(&number) ? std::optional(number) : std::nullopt;
    case WireType::Fixed64:
        return 8;
    case WireType::Fixed32:
        return 4;
    }
    return std::nullopt;
}

/// Finds the fields between two offsets without reading their values, which may be gigabytes.
Result<std::vector<Field>> fieldsOf(const File& file, std::uint64_t begin, std::uint64_t end) {
    constexpr std::uint64_t kLongestTagAndLength = 15;
    std::vector<Field> fields;
    Buffer scratch;
    while (begin < end) {
        ASSIGN_OR_RETURN(const Bytes bytes, file.view(begin, std::min(kLongestTagAndLength, end - begin), scratch));
        google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                      static_cast<int>(bytes.size()));
        const std::uint32_t tag = stream.ReadTag();
        const std::optional<std::uint64_t> size = valueSize(tag, stream);
        const std::uint64_t value = begin + static_cast<std::uint64_t>(stream.CurrentPosition());
        if (tag >> 3 == 0 || !size || *size > end - value) {
            return damaged(file);
        }
        if (fields.size() == kMaxEntries) {
            return file.fail(
                Message("the header has more than {} entries, which is the limit", countText(kMaxEntries)));
        }
        fields.push_back({tag >> 3, begin, value, value + *size});
        begin = value + *size;
    }
    return fields;
}

/// Gathers the small fields of a version-1 file, within the limit on headers.
class EmbeddedReader {
public:
    explicit EmbeddedReader(const File& file) : m_file(file) {}

    Result<> merge(const Field& field, google::protobuf::MessageLite& message) {
        m_total += field.end - field.begin;
        if (m_total > kMaxHeaderSize) {
            return damaged(m_file);
        }
        ASSIGN_OR_RETURN(const Bytes bytes, m_file.view(field.begin, field.end - field.begin, m_scratch));
        if (!message.MergeFromString(std::string(asText(bytes)))) {
            return damaged(m_file);
        }
        return {};
    }

    template <class Entry>
    Result<> addEntry(const Field& field, Entry& entry, std::vector<std::uint64_t>& offsets) {
        ASSIGN_OR_RETURN(const std::vector<Field> fields, fieldsOf(m_file, field.value, field.end));
        Field data{};
        for (const Field& inner : fields) {
            if (inner.number == Entry::kDataFieldNumber) {
                data = inner;
            } else {
                RETURN_IF_ERROR(merge(inner, entry));
            }
        }
        entry.set_size(data.end - data.value);
        offsets.push_back(data.value);
        return {};
    }

private:
    const File& m_file;
    Buffer m_scratch;
    std::uint64_t m_total = 0;
};

Result<> readVersion1(const File& file, Header& header) {
    ASSIGN_OR_RETURN(const std::vector<Field> fields, fieldsOf(file, 0, file.size()));
    EmbeddedReader reader(file);
    DumpData& message = header.message;
    std::array<std::vector<std::uint64_t>, 4> offsets;
    const auto read = [&](const Field& field) {
        switch (field.number) {
        case DumpData::kInputFieldNumber:
            return reader.addEntry(field, *message.add_input(), offsets[0]);
        case DumpData::kOutputFieldNumber:
            return reader.addEntry(field, *message.add_output(), offsets[1]);
        case DumpData::kBufferFieldNumber:
            return reader.addEntry(field, *message.add_buffer(), offsets[2]);
        case DumpData::kSpaceFieldNumber:
            return reader.addEntry(field, *message.add_space(), offsets[3]);
        default:
            return reader.merge(field, message);
        }
    };
    for (const Field& field : fields) {
        RETURN_IF_ERROR(read(field));
    }
    for (const std::vector<std::uint64_t>& list : offsets) {
        header.embeddedOffsets.insert(header.embeddedOffsets.end(), list.begin(), list.end());
    }
    return header.embeddedOffsets.empty() ? damaged(file) : Result<>();
}

Result<> parsePrefixed(const File& file, Bytes bytes, Header& header) {
    if (bytes.size() >= 4 && load<std::uint32_t>(bytes) == kNanoMagic) {
        header.numbering = Numbering::Ge;
        return parseNanoHeader(bytes, header.message);
    }
    if (asText(bytes).starts_with('{')) {
        return parseJsonHeader(asText(bytes), file.size() - header.payloadStart, header.message);
    }
    // An entry can be two bytes long and still costs a hundred in memory, so those of a long header are counted first.
    if (bytes.size() > 2 * kMaxEntries) {
        RETURN_IF_ERROR(fieldsOf(file, kLengthSize, header.payloadStart));
    }
    const bool parsed = header.message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    return parsed ? Result<>() : damaged(file);
}

} // namespace

Result<> readHeader(const File& file, Header& header) {
    header.message.Clear();
    header.numbering = Numbering::Dump;
    header.embeddedOffsets.clear();

    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes prefix, file.view(0, kLengthSize, scratch));
    const auto length = load<std::uint64_t>(prefix);
    if (length == 0 || length > INT32_MAX) {
        if (readVersion1(file, header)) {
            return {};
        }
        return file.fail(
            Message("not a CANN container, or a damaged one: it begins with neither a header length nor a whole "
                    "version-1 message"));
    }
    if (length > kMaxHeaderSize) {
        return file.fail(Message("the header claims {}; the limit is {}", sizeText(length), sizeText(kMaxHeaderSize)));
    }
    ASSIGN_OR_RETURN(const Bytes bytes, file.view(kLengthSize, length, scratch));
    header.payloadStart = kLengthSize + length;
    const Result<> parsed = parsePrefixed(file, bytes, header);
    return parsed ? parsed : file.fail(parsed.error().message);
}

} // namespace dumpscope::cann
