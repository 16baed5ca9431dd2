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
    void add(std::string message) {
        if (m_count++ == 0) {
            m_first = std::move(message);
        }
    }

    std::optional<Error> error(const std::string& file) const {
        if (m_count == 0) {
            return std::nullopt;
        }
        return Error{file, m_count == 1
                               ? m_first
                               : translated("{} (and {})", m_first, countText(m_count - 1, translated("more fault")))};
    }

private:
    std::string m_first;
    std::uint64_t m_count = 0;
};

/// A piece of a file, quoted and cut to a length that suits a message.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t kLength = 120;
    return "\"" + printable(text.substr(0, kLength)) + (text.size() > kLength ? "...\"" : "\"");
}

} // namespace dumpscope
