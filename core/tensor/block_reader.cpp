#include "core/tensor/block_reader.h"

#include "core/tensor/box_copy.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// Low nibble first, two's complement.
void unpackInt4(Bytes packed, std::byte* target) {
    for (std::size_t i = 0; i < packed.size(); ++i) {
        target[2 * i] = static_cast<std::byte>(static_cast<std::int8_t>(packed[i] << 4) >> 4);
        target[2 * i + 1] = static_cast<std::byte>(static_cast<std::int8_t>(packed[i]) >> 4);
    }
}

/// Most significant bit first.
void unpackBits(Bytes packed, std::byte* target) {
    for (std::size_t i = 0; i < packed.size(); ++i) {
        const std::uint64_t spread =
            (std::to_integer<std::uint64_t>(packed[i]) * 0x8040201008040201U >> 7) & 0x0101010101010101U;
        std::memcpy(target + 8 * i, &spread, sizeof spread);
    }
}

template <std::size_t kWidth>
void reverseEach(std::span<std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += kWidth) {
        std::reverse(bytes.data() + at, bytes.data() + at + kWidth);
    }
}

void swapByteOrder(std::span<std::byte> bytes, std::size_t width) {
    if (width == 2) {
        reverseEach<2>(bytes);
    } else if (width == 4) {
        reverseEach<4>(bytes);
    } else if (width == 8) {
        reverseEach<8>(bytes);
    }
}

void negateInteger(std::span<std::byte> number) {
    std::uint64_t value = 0;
    std::memcpy(&value, number.data(), number.size());
    value = -value;
    std::memcpy(number.data(), &value, number.size());
}

void applyFlags(const TensorSpec& spec, std::span<std::byte> bytes) {
    const ElementTraits& type = traits(spec.type);
    const bool complex = type.kind == ElementKind::Complex;
    const std::size_t width = type.bytes() / (complex ? 2 : 1);
    if (spec.bigEndian) {
        swapByteOrder(bytes, width);
    }
    if (!spec.negated && !spec.conjugated) {
        return;
    }
    for (std::size_t part = 0; part < bytes.size() / width; ++part) {
        const bool isConjugatedPart = spec.conjugated && complex && part % 2 == 1;
        if (spec.negated != isConjugatedPart) {
            if (type.isFloating()) {
                bytes[(part + 1) * width - 1] ^= std::byte{0x80};
            } else {
                negateInteger(bytes.subspan(part * width, width));
            }
        }
    }
}

bool isRowMajorRun(const Layout& layout, const Region& region) {
    std::int64_t expected = 1;
    for (std::size_t axis = region.size(); axis-- > 0;) {
        const AxisMap& map = layout.axes()[axis];
        if (region[axis].size() > 1 && (map.block != 0 || map.stride != expected)) {
            return false;
        }
        expected *= region[axis].size();
    }
    return true;
}

} // namespace

std::int64_t elementsIn(std::int64_t bytes, const TensorForm& form) {
    return bytes / static_cast<std::int64_t>(traits(form.type()).bytes());
}

Result<Bytes> BlockReader::readSpan(const TensorSource& source, Range span, std::uint64_t readsOnTo) {
    const TensorSpec& spec = source.form->spec();
    const ElementTraits& type = traits(spec.type);
    const auto first = static_cast<std::uint64_t>(span.begin * type.bits / 8);
    const std::uint64_t size = storedBytes(spec.type, span.end) - first;
    ASSIGN_OR_RETURN(const Bytes stored,
                     m_stored.view(*source.file, source.offset + first, size, source.offset + readsOnTo));
    if (type.bits < 8) {
        const auto perByte = static_cast<std::size_t>(8 / type.bits);
        const std::span<std::byte> unpacked = m_converted.take(stored.size() * perByte);
        if (spec.type == ElementType::Int4) {
            unpackInt4(stored, unpacked.data());
        } else {
            unpackBits(stored, unpacked.data());
        }
        return unpacked.subspan(static_cast<std::size_t>(span.begin) % perByte, static_cast<std::size_t>(span.size()));
    }
    const bool aligned = reinterpret_cast<std::uintptr_t>(stored.data()) % type.bytes() == 0;
    if (aligned && !spec.bigEndian && !spec.negated && !spec.conjugated) {
        return stored;
    }
    const std::span<std::byte> converted = m_converted.take(stored.size());
    std::ranges::copy(stored, converted.begin());
    applyFlags(spec, converted);
    return converted;
}

Result<Elements> BlockReader::readUnordered(const TensorSource& source, const Region& block) {
    const Layout& layout = source.form->unorderedLayout();
    const ElementType type = source.form->type();
    const Range span = layout.span(block);
    const std::int64_t count = elementCount(block);
    ASSIGN_OR_RETURN(const Bytes stored, readSpan(source, span, source.form->spec().size.value_or(0)));
    // A device layout never uses a place twice, so a span of the right size holds no padding.
    if (span.size() == count && (source.form->deviceShape() || isRowMajorRun(layout, block))) {
        return Elements{type, stored};
    }
    const std::size_t width = traits(type).bytes();
    const std::span<std::byte> gathered = m_gathered.take(static_cast<std::size_t>(count) * width);
    std::byte* end = gathered.data();
    for (Box& box : layout.boxes(block, block)) {
        box.stored -= span.begin;
        end = packBox(std::move(box), stored.data(), end, width);
    }
    return Elements{type, gathered};
}

Result<Elements> BlockReader::readLogical(const TensorSource& source, const Region& region) {
    const Layout& layout = source.form->layout();
    const ElementType type = source.form->type();
    if (!source.form->deviceShape() && isRowMajorRun(layout, region)) {
        ASSIGN_OR_RETURN(const Bytes stored, readSpan(source, layout.span(region)));
        return Elements{type, stored};
    }
    const std::size_t width = traits(type).bytes();
    const std::span<std::byte> gathered = m_gathered.take(static_cast<std::size_t>(elementCount(region)) * width);
    for (const Region& piece : layout.splitByStorage(region, elementsIn(kBlockBytes, *source.form))) {
        const Range span = layout.span(piece);
        ASSIGN_OR_RETURN(const Bytes stored, readSpan(source, span));
        for (Box& box : layout.boxes(piece, region)) {
            box.stored -= span.begin;
            copyBox(std::move(box), stored.data(), gathered.data(), width);
        }
    }
    return Elements{type, gathered};
}

} // namespace dumpscope
