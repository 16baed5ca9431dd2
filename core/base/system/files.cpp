#include "core/base/system/files.h"

#include "core/base/hash.h"

#include <chrono>

namespace dumpscope {

std::uint64_t FileStamp::hash() const {
    return Hash().add(size).add(static_cast<std::uint64_t>(modifiedNs)).add(revision).value();
}

std::uint64_t revisionOf(std::uint64_t fileNumber, std::int64_t changedNs) {
    using namespace std::chrono;
    const nanoseconds changed(changedNs);
    const bool countsWholeSeconds = changed % 1s == 0s;
    const nanoseconds tick = countsWholeSeconds ? 2s : 20ms;
    const nanoseconds now = system_clock::now().time_since_epoch();
    Hash hash;
    hash.add(fileNumber).add(static_cast<std::uint64_t>(changedNs));
    if (changed > now - tick && changed < now + tick) {
        hash.add(static_cast<std::uint64_t>(now.count()));
    }
    return hash.value();
}

} // namespace dumpscope
