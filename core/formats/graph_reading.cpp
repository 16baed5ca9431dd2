#include "core/formats/graph_reading.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/tensor/float_codec.h"
#include "core/tensor/number.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {
namespace {

std::string shortened(std::string_view text) {
    // Escapes lengthen a text, so it is cut both before and after they are added.
    std::string shown = printable(text.substr(0, kMaxAttributeSize + 4));
    if (shown.size() <= kMaxAttributeSize) {
        return shown;
    }
    std::size_t size = kMaxAttributeSize;
    while ((shown[size] & 0xC0) == 0x80) {
        --size;
    }
    return shown.substr(0, size) + "...";
}

std::string elementText(const ElementTraits& element, std::string_view data) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, data.data(), element.bytes());
    switch (element.kind) {
    case ElementKind::Bool:
        return bits != 0 ? "true" : "false";
    case ElementKind::Signed:
        return shortText(static_cast<std::int64_t>(bits << (64 - element.bits)) >> (64 - element.bits));
    case ElementKind::Unsigned:
        return shortText(bits);
    default:
        break;
    }
    if (element.bits == 64) {
        return shortText(load<double>(asBytes(data)));
    }
    if (element.bits == 32) {
        return shortText(double{load<float>(asBytes(data))});
    }
    return shortText(double{decodeFloat(element.type, static_cast<std::uint16_t>(bits))});
}

} // namespace

bool GraphReading::admitNode(ByteStream& stream) {
    if (++nodeCount > kMaxGraphNodes) {
        stream.fail(Message("the file passes the limit of {} nodes", countText(kMaxGraphNodes)));
    }
    return !stream.failed();
}

bool admitPort(ByteStream& stream, std::size_t count) {
    if (count >= kMaxPorts) {
        stream.fail(Message("a node passes the limit of {} ports", countText(kMaxPorts)));
    }
    return count < kMaxPorts;
}

void addAttribute(GraphNode& node, std::string_view name, std::string_view value) {
    if (!value.empty() && node.attributes.size() < kMaxAttributes) {
        node.attributes.push_back({shortened(name), shortened(value)});
    }
}

std::string_view attributeOf(const GraphNode& node, std::string_view name) {
    const auto found = std::ranges::find(node.attributes, name, &Attribute::name);
    return found == node.attributes.end() ? std::string_view() : found->value;
}

void appendItem(std::string& list, std::string_view item) {
    if (list.size() <= kMaxAttributeSize) {
        list.append(list.empty() ? "" : ", ").append(item.substr(0, kMaxAttributeSize + 4));
    }
}

std::string constantText(ElementType type, std::string_view data, bool isScalar) {
    const ElementTraits& element = traits(type);
    const std::size_t count = data.size() / element.bytes();
    const bool isDecodable =
        element.kind != ElementKind::Untyped && element.kind != ElementKind::Complex && element.bits >= 8;
    const bool isShortAndWhole = count > 0 && count <= kMaxConstantElements && data.size() % element.bytes() == 0;
    if (!isDecodable || !isShortAndWhole) {
        return {};
    }
    std::string list;
    for (; !data.empty(); data.remove_prefix(element.bytes())) {
        appendItem(list, elementText(element, data));
    }
    return isScalar && count == 1 ? list : "[" + list + "]";
}

std::optional<std::uint32_t> graphNumberIn(std::string_view name) {
    constexpr std::string_view kWord = "_graph";
    const std::size_t at = name.find(kWord);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    name.remove_prefix(at + kWord.size());
    if (name.starts_with('_')) {
        name.remove_prefix(1);
    }
    return parseNumber<std::uint32_t>(name.substr(0, name.find_first_of("_.")));
}

} // namespace dumpscope
