#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

namespace dumpscope {

static_assert(std::endian::native == std::endian::little, "dumps are read in place, as little-endian numbers");

using Bytes = std::span<const std::byte>;

constexpr std::uint64_t kKiB = 1024;
constexpr std::uint64_t kMiB = 1024 * kKiB;
constexpr std::uint64_t kGiB = 1024 * kMiB;

inline Bytes asBytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

inline std::string_view asText(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The number at `offset`, which need not be aligned. The caller has checked that it lies inside `bytes`.
template <class T>
T load(Bytes bytes, std::size_t offset = 0) {
    T value{};
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

/// Reusable memory that is aligned for vector code and never cleared.
class Buffer {
public:
    /// `size` bytes of unspecified content. Ends the life of the span given before.
    std::span<std::byte> take(std::size_t size) {
        if (size > m_capacity || !m_memory) {
            m_memory.reset(static_cast<std::byte*>(::operator new(size + kAlignment)));
            m_capacity = size;
        }
        return {m_memory.get() + (-reinterpret_cast<std::uintptr_t>(m_memory.get()) % kAlignment), size};
    }

private:
    static constexpr std::size_t kAlignment = 64;
    struct Release {
        void operator()(std::byte* memory) const { ::operator delete(memory); }
    };

    std::unique_ptr<std::byte, Release> m_memory;
    std::size_t m_capacity = 0;
};

} // namespace dumpscope
