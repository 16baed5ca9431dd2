#pragma once

#include "core/base/read_ahead.h"
#include "core/tensor/tensor_form.h"

namespace dumpscope {

/// Elements side by side in memory: aligned, little-endian, and at least one byte each.
struct Elements {
    ElementType type;
    Bytes bytes;

    std::size_t size() const { return bytes.size() / traits(type).bytes(); }
    Elements part(std::size_t first, std::size_t count) const {
        return {type, bytes.subspan(first * traits(type).bytes(), count * traits(type).bytes())};
    }
};

/// The values of a tensor in an open file.
struct TensorSource {
    const File* file;
    std::uint64_t offset;
    const TensorForm* form;
};

/// What is read at once: few enough bytes to stay in the core's own cache until they have been used.
constexpr std::int64_t kBlockBytes = 256 * kKiB;
/// What one thread takes of a large tensor at a time.
constexpr std::int64_t kShareBytes = 32 * kBlockBytes;

/// The number of elements of a tensor that take `bytes` in memory.
std::int64_t elementsIn(std::int64_t bytes, const TensorForm& form);

/// Reads parts of tensors into its own memory, so each result ends the life of the one before. For one thread.
class BlockReader {
public:
    /// The elements of a region of the unordered layout, without padding, in an order that depends only on the
    /// layout. The region comes from `splitByStorage`.
    Result<Elements> readUnordered(const TensorSource& source, const Region& block);

    /// The elements of any region of the logical shape, in row-major order.
    Result<Elements> readLogical(const TensorSource& source, const Region& region);

private:
    /// The caller will go on to read the bytes of the tensor up to `readsOnTo`.
    Result<Bytes> readSpan(const TensorSource& source, Range span, std::uint64_t readsOnTo = 0);

    ReadAhead m_stored;
    Buffer m_converted;
    Buffer m_gathered;
};

} // namespace dumpscope
