#pragma once

#include "core/formats/message/byte_stream.h"

#include <memory>
#include <string>

namespace dumpscope {

/// Walks a protobuf message in its binary, text or JSON form, so that one conversion serves all three. Unlike the
/// library's parsers it holds only the present field, and gives everything that comes before a fault.
///
///     for (in.enter(); in.next();) {
///         if (in.is(1, "name")) { name = in.text(); }
///     }
///
/// A value is read at most once, and is skipped if it is not. One of the wrong kind reads as empty or zero. Each item
/// of a repeated field comes as a field of its own. Faults are left in the stream.
class MessageReader {
public:
    /// No message nests deeper, so code may recurse over one.
    static constexpr std::size_t kMaxDepth = 64;
    /// The rest of a longer string is skipped.
    static constexpr std::size_t kMaxTextSize = 64 * kKiB;

    /// How the binary form stores a number. The values are its wire types.
    enum class Encoding : std::uint8_t { Varint = 0, Double = 1, Float = 5 };

    explicit MessageReader(ByteStream& stream) : m_stream(stream) {}
    MessageReader(const MessageReader&) = delete;
    MessageReader& operator=(const MessageReader&) = delete;
    virtual ~MessageReader() = default;

    /// Opens the present value as a message; at first, the whole input.
    virtual void enter() = 0;
    /// Moves to the next field of the open message, or closes the message and gives false.
    virtual bool next() = 0;

    /// `name` is in snake case, whatever the case of a JSON key.
    bool is(int number, std::string_view name) const { return m_number != 0 ? m_number == number : is(name); }
    bool is(std::string_view name) const { return m_name == name; }
    /// As `is`, for a number that may be one of a packed list.
    bool isNumber(int number, std::string_view name, Encoding encoding = Encoding::Varint) {
        return is(number, name) && unpack(encoding);
    }

    /// Enters the present value and moves to the first such field in it. For a look ahead: the message is left open.
    bool find(int number, std::string_view name) {
        for (enter(); next();) {
            if (is(number, name)) {
                return true;
            }
        }
        return false;
    }

    /// A string; or for an enumeration, its name or its number in decimal.
    virtual std::string text() = 0;
    /// Binary data, which JSON holds in base64.
    virtual std::string bytes() { return text(); }
    /// Booleans are 0 and 1. An unsigned value keeps its bits.
    virtual std::int64_t integer() = 0;
    virtual double real() = 0;

    ByteStream& stream() { return m_stream; }

protected:
    /// False for a list without items.
    virtual bool unpack(Encoding /*encoding*/) { return true; }

    void checkDepth(std::size_t depth) {
        if (depth > kMaxDepth) {
            m_stream.fail(Message("messages nest more than {} deep", kMaxDepth));
        }
    }

    ByteStream& m_stream;
    /// The binary form sets the number, and the others the name.
    int m_number = 0;
    std::string m_name;
};

/// For a message in binary form that has `size` bytes, or else runs to the end of the file.
std::unique_ptr<MessageReader> makeWireReader(ByteStream& stream, std::optional<std::uint64_t> size = {});

/// For a message in text form or in JSON, which runs to the end of the file.
std::unique_ptr<MessageReader> makeTextReader(ByteStream& stream);

} // namespace dumpscope
