#include "core/base/read_ahead.h"

#include "core/base/file_wait.h"
#include "core/base/hash.h"

#include <algorithm>
#include <utility>

namespace dumpscope {
namespace {

/// A hundred threads may have a request in flight, and with larger ones their buffers cost more than is saved.
constexpr std::uint64_t kRequestSize = 512 * kKiB;

} // namespace

Result<Bytes> ReadAhead::view(const File& file, std::uint64_t offset, std::uint64_t size, std::uint64_t end) {
    if (file.isInMemory() || file.isPacked()) {
        m_ahead = {};
        return file.view(offset, size, m_memory);
    }
    const std::uint64_t fileHash = Hash().add(file.path()).add(file.stamp().hash()).value();
    const bool followsOn = fileHash == m_stampHash && offset == m_next;
    m_stampHash = fileHash;
    m_next = offset + size;
    Bytes known = std::exchange(m_ahead, {});
    if (!followsOn || known.size() < size) {
        end = std::min({end, file.size(), offset + kRequestSize});
        if (!followsOn || end <= m_next || !filesAreSlow()) {
            return file.view(offset, size, m_memory);
        }
        const std::span<std::byte> target = m_memory.take(end - offset);
        RETURN_IF_ERROR(file.read(offset, target));
        known = target;
    }
    m_ahead = known.subspan(size);
    return known.first(size);
}

} // namespace dumpscope
