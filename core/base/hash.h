#pragma once

#include <cstdint>
#include <string_view>

namespace dumpscope {

/// A 64-bit hash of a sequence of values. It is the same in every process, so it may be stored.
class Hash {
public:
    Hash& add(std::string_view text);

    Hash& add(std::uint64_t number) {
        m_state = (m_state ^ number) * 0x9E3779B97F4A7C15U + 1;
        m_state = (m_state ^ (m_state >> 31)) * 0xD6E8FEB86659FD93U;
        m_state ^= m_state >> 32;
        return *this;
    }

    std::uint64_t value() const { return m_state; }

private:
    std::uint64_t m_state = 0;
};

/// XXH3, 64 bits.
std::uint64_t checksumOf(std::string_view bytes);

} // namespace dumpscope
