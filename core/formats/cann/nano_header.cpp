#include "core/base/language.h"
#include "core/formats/cann/container.h"
#include "core/formats/cann/header.h"
#include "core/tensor/shape.h"

namespace dumpscope::cann {
namespace {

/// Reads on through a byte range. Past its end it gives zeros and remembers the failure.
class Cursor {
public:
    Cursor(Bytes bytes, bool& overrun) : m_rest(bytes), m_overrun(overrun) {}

    bool more() const { return !m_rest.empty() && !m_overrun; }
    Bytes rest() const { return m_rest; }

    Cursor take(std::size_t size) {
        m_overrun |= size > m_rest.size();
        const Bytes taken = m_rest.first(std::min(size, m_rest.size()));
        m_rest = m_rest.subspan(taken.size());
        return {taken, m_overrun};
    }

    template <class T>
    T next() {
        const Bytes bytes = take(sizeof(T)).rest();
        return m_overrun ? T() : load<T>(bytes);
    }

    /// A 32-bit length and that many bytes.
    Cursor nextValue() { return take(next<std::uint32_t>()); }

private:
    Bytes m_rest;
    bool& m_overrun;
};

enum class Tag : std::uint32_t { Shape = 0, OriginalShape = 1, OriginalName = 2, Inputs = 4, Outputs = 5 };

template <class Entry>
void readRecord(Cursor& cursor, Entry& entry) {
    constexpr bool kIsOutput = std::is_same_v<Entry, proto::cann::OpOutput>;
    entry.set_data_type(cursor.next<std::int32_t>());
    entry.set_format(cursor.next<std::int32_t>());
    cursor.next<std::int32_t>(); // address type
    proto::cann::OriginalOp original;
    if constexpr (kIsOutput) {
        original.set_output_index(cursor.next<std::uint32_t>());
        original.set_data_type(cursor.next<std::int32_t>());
        original.set_format(cursor.next<std::int32_t>());
    }
    cursor.take(16); // address and offset
    entry.set_size(cursor.next<std::uint64_t>());
    for (Cursor list = cursor.nextValue(); list.more();) {
        const auto tag = list.next<Tag>();
        Cursor value = list.nextValue();
        if (tag == Tag::OriginalName) {
            const std::string_view name = asText(value.rest());
            original.set_name(std::string(name.substr(0, name.find('\0'))));
        } else if (tag == Tag::Shape || tag == Tag::OriginalShape) {
            proto::cann::Shape* shape = tag == Tag::Shape ? entry.mutable_shape() : entry.mutable_original_shape();
            while (value.more()) {
                shape->add_dim(value.next<std::int64_t>());
            }
        }
    }
    if constexpr (kIsOutput) {
        if (!original.name().empty()) {
            *entry.mutable_original_op() = std::move(original);
        }
    }
}

template <class Entries>
bool readRecords(Cursor list, Entries& entries) {
    const auto count = list.next<std::uint32_t>();
    if (count + static_cast<std::size_t>(entries.size()) > kMaxEntries) {
        return false;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        readRecord(list, *entries.Add());
    }
    return true;
}

} // namespace

Result<> parseNanoHeader(Bytes bytes, proto::cann::DumpData& message) {
    bool damaged = false;
    Cursor cursor(bytes, damaged);
    cursor.take(8); // magic and version
    while (cursor.more()) {
        const auto tag = cursor.next<Tag>();
        const Cursor value = cursor.nextValue();
        if ((tag == Tag::Inputs && !readRecords(value, *message.mutable_input())) ||
            (tag == Tag::Outputs && !readRecords(value, *message.mutable_output()))) {
            damaged = true;
        }
    }
    return damaged ? fail(Message("the nano header is damaged: its records do not fit their lengths")) : Result<>();
}

} // namespace dumpscope::cann
