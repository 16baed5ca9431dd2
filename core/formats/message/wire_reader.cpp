#include "core/base/language.h"
#include "core/formats/message/message_reader.h"

#include <algorithm>
#include <vector>

namespace dumpscope {
namespace {

/// Lengths are not checked against the size of the file, so that the start of a cut-off message can still be read.
constexpr std::uint64_t kNoEnd = std::uint64_t{1} << 62;

class WireReader final : public MessageReader {
public:
    WireReader(ByteStream& stream, std::optional<std::uint64_t> size)
        : MessageReader(stream), m_endsWithFile(!size), m_value(std::min(size.value_or(kNoEnd), kNoEnd)) {}

    void enter() override {
        m_ends.push_back(m_stream.offset() + takeLength());
        checkDepth(m_ends.size());
    }

    bool next() override {
        m_stream.skip(takeLength());
        if (m_stream.offset() < m_packedEnd && !m_stream.failed()) {
            readValue(m_packedEnd);
        } else if (!atEndOfMessage() && !m_stream.failed()) {
            readField();
        } else {
            leave();
            return false;
        }
        if (m_stream.failed()) {
            leave();
            return false;
        }
        return true;
    }

    std::string text() override {
        if (m_type == Type::Varint) {
            return std::to_string(integer());
        }
        const std::uint64_t length = takeLength();
        const std::size_t kept = std::min<std::uint64_t>(length, kMaxTextSize);
        std::string text;
        while (text.size() < kept && !m_stream.window().empty()) {
            const std::string_view piece = m_stream.window().substr(0, kept - text.size());
            text += piece;
            m_stream.consume(piece.size());
        }
        m_stream.skip(length - text.size());
        return text;
    }

    std::int64_t integer() override { return m_type == Type::Varint ? static_cast<std::int64_t>(m_value) : 0; }

    double real() override {
        if (m_type == Type::Float) {
            return std::bit_cast<float>(static_cast<std::uint32_t>(m_value));
        }
        return m_type == Type::Double ? std::bit_cast<double>(m_value) : 0;
    }

private:
    enum class Type : std::uint8_t { Varint = 0, Double = 1, Delimited = 2, Float = 5 };

    bool unpack(Encoding encoding) override {
        if (m_type != Type::Delimited) {
            return true;
        }
        if (m_value == 0) {
            return false;
        }
        m_packedEnd = m_stream.offset() + m_value;
        m_type = static_cast<Type>(encoding);
        readValue(m_packedEnd);
        return true;
    }

    bool atEndOfMessage() {
        return m_endsWithFile && m_ends.size() == 1 ? m_stream.window().empty() : m_stream.offset() >= m_ends.back();
    }

    void leave() {
        m_ends.pop_back();
        m_value = 0;
    }

    /// The number of bytes of the present value that are still to come. The caller has to pass them.
    std::uint64_t takeLength() { return m_type == Type::Delimited ? std::exchange(m_value, 0) : 0; }

    void readField() {
        const std::uint64_t tag = varint();
        if (tag >> 3 == 0 || tag >> 32 != 0) {
            m_stream.fail(Message("a field has no valid number"));
        }
        m_number = static_cast<int>(tag >> 3);
        m_type = static_cast<Type>(tag & 7);
        readValue(m_ends.back());
    }

    void readValue(std::uint64_t end) {
        if (m_type == Type::Varint || m_type == Type::Delimited) {
            m_value = varint();
        } else if (m_type == Type::Float || m_type == Type::Double) {
            m_value = 0;
            for (int shift = 0; shift < (m_type == Type::Float ? 32 : 64); shift += 8) {
                m_value |= static_cast<std::uint64_t>(m_stream.take() & 0xFF) << shift;
            }
        } else {
            m_stream.fail(Message("a field is of no known kind"));
        }
        if (m_stream.offset() > end || (m_type == Type::Delimited && m_value > end - m_stream.offset())) {
            m_stream.fail(Message("a field runs past the end of its message"));
        }
    }

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const int byte = m_stream.take();
            value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        m_stream.fail(Message("a number is too long"));
        return 0;
    }

    bool m_endsWithFile;
    /// Where each open message claims to end.
    std::vector<std::uint64_t> m_ends;
    std::uint64_t m_packedEnd = 0;
    Type m_type = Type::Delimited;
    /// The bits of a number, or the length of a delimited value that has not been read.
    std::uint64_t m_value;
};

} // namespace

std::unique_ptr<MessageReader> makeWireReader(ByteStream& stream, std::optional<std::uint64_t> size) {
    return std::make_unique<WireReader>(stream, size);
}

} // namespace dumpscope
