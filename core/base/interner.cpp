#include "core/base/interner.h"

#include <atomic>

namespace dumpscope {

std::uint64_t nextSerialNumber() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

std::unique_lock<std::mutex> lockBriefly(std::mutex& mutex) {
    constexpr int kTries = 200;
    for (int tries = 0; tries < kTries; ++tries) {
        if (mutex.try_lock()) {
            return {mutex, std::adopt_lock};
        }
    }
    return std::unique_lock(mutex);
}

void StringPool::prefetch(std::string_view text) const {
    m_strings.prefetch(checksumOf(text));
}

StringId StringPool::add(std::string_view text) {
    return m_strings.intern(
        checksumOf(text), [text](const std::string& known) { return known == text; },
        [text] { return std::string(text); });
}

} // namespace dumpscope
