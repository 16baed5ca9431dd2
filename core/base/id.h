#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace dumpscope {

/// An index that cannot be mixed up with an index of another kind.
template <class Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr explicit Id(std::size_t index) : m_index(static_cast<std::uint32_t>(index)) {}

    constexpr std::uint32_t index() const { return m_index; }
    auto operator<=>(const Id&) const = default;

private:
    std::uint32_t m_index = 0;
};

} // namespace dumpscope

template <class Tag>
struct std::hash<dumpscope::Id<Tag>> {
    std::size_t operator()(dumpscope::Id<Tag> id) const noexcept { return id.index(); }
};
