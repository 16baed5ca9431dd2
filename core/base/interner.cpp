#include "core/base/interner.h"

namespace dumpscope {

StringId StringPool::add(std::string_view text) {
    return m_strings.intern(
        Hash().add(text).value(), [text](const std::string& known) { return known == text; },
        [text] { return std::string(text); });
}

} // namespace dumpscope
