#pragma once

#include "core/base/error.h"
#include "core/base/language.h"
#include "core/base/text.h"

#include <optional>
#include <string>

namespace dumpscope {

/// The faults that a reader passed over in one file: the first in full, the rest as a count.
class DamageLog {
public:
    void add(Message message) {
        if (m_count == 0) {
            m_first = std::move(message);
        }
        ++m_count;
    }

    std::optional<Error> error(const std::string& file) const {
        if (m_count == 0) {
            return std::nullopt;
        }
        if (m_count == 1) {
            return Error{file, m_first};
        }
        return Error{file,
                     Message::plural("{1} (and {0} more fault)", "{1} (and {0} more faults)", m_count - 1, m_first)};
    }

private:
    Message m_first;
    std::uint64_t m_count = 0;
};

/// "0x1c4"
inline std::string hexText(std::uint64_t number) {
    return fmt::format("{:#x}", number);
}

/// A piece of a file, quoted and cut to a length that suits a message.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t kLength = 120;
    return "\"" + printable(text.substr(0, kLength)) + (text.size() > kLength ? "...\"" : "\"");
}

} // namespace dumpscope
