#include "core/formats/mindspore/ir_syntax.h"

#include "core/base/text.h"
#include "core/formats/mindspore/graph_nodes.h"

#include <algorithm>
#include <array>

namespace dumpscope::mindspore {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool opens(char c) {
    return c == '(' || c == '[' || c == '{' || c == '<';
}

bool closes(char c) {
    return c == ')' || c == ']' || c == '}' || c == '>';
}

/// The first comma (if asked for) or closing bracket that is outside the brackets and quotes in `text`.
std::size_t findOutside(std::string_view text, bool stopsAtComma) {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            at = std::min(text.find('"', at + 1), text.size());
        } else if (c == '-' && text.substr(at).starts_with("->")) {
            ++at;
        } else if (opens(c)) {
            ++depth;
        } else if (closes(c) && depth > 0) {
            --depth;
        } else if (closes(c) || (c == ',' && depth == 0 && stopsAtComma)) {
            return at;
        }
    }
    return kNowhere;
}

/// The name of the type that "F32" and the like stand for, or else `name`.
std::string fullTypeName(std::string_view name) {
    constexpr auto kAbbreviations = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"F", "float"}, {"BF", "bfloat"}, {"I", "int"}, {"U", "uint"}});
    const std::size_t digits = name.find_first_of("0123456789");
    for (const auto& [letters, word] : kAbbreviations) {
        if (digits == letters.size() && name.starts_with(letters)) {
            return std::string(word).append(name.substr(digits));
        }
    }
    return std::string(name);
}

/// The shape in the last brackets of `text`.
std::optional<Shape> lastShape(std::string_view text) {
    const std::size_t open = text.find_last_of("([{");
    if (open == kNowhere || !closes(text.back())) {
        return std::nullopt;
    }
    return parseShape("(" + std::string(text.substr(open + 1, text.size() - open - 2)) + ")");
}

std::string_view booleanText(std::string_view number) {
    return number == "0" ? "false" : "true";
}

bool isSequence(std::string_view type) {
    return type.starts_with("Tuple") || type.starts_with("List");
}

/// The items in the first brackets of `text`.
std::vector<std::string_view> itemsInside(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("(["), text.size()));
    return splitItems(takeBracketed(text).value_or(""));
}

std::optional<TensorSpec> specOf(std::string_view type, std::string_view shape) {
    const bool isTensor = type.starts_with("Tensor") || type.starts_with("Ref");
    std::string_view element = type.substr(0, type.find_first_of(isTensor ? "])" : "])x"));
    element.remove_prefix(element.find_last_of("[(") + 1);
    const std::string name = fullTypeName(element);
    if (isSequence(type) || (!isTensor && !parseElementType(name))) {
        return std::nullopt;
    }
    return logicalSpec(name, isTensor ? lastShape(shape) : Shape());
}

std::vector<TensorSpec> elementSpecs(std::string_view type, std::string_view shape) {
    const std::vector<std::string_view> shapes = itemsInside(shape);
    std::vector<TensorSpec> specs;
    for (const std::string_view element : itemsInside(type)) {
        // "Tensor[Float32]*6" stands for six. The count is believed only as far as shapes are listed.
        const auto repeats = parseNumber<std::size_t>(afterLast(element, '*'));
        const std::string_view single = repeats ? element.substr(0, element.rfind('*')) : element;
        for (std::size_t left = repeats.value_or(1); left > 0 && specs.size() < shapes.size(); --left) {
            specs.push_back(specOf(single.substr(0, kMaxAttributeSize), shapes[specs.size()]).value_or(TensorSpec()));
        }
    }
    return specs;
}

} // namespace

std::optional<std::string_view> takeBracketed(std::string_view& text) {
    const std::size_t size = text.empty() || !opens(text.front()) ? kNowhere : findOutside(text.substr(1), false);
    if (size == kNowhere) {
        return std::nullopt;
    }
    const std::string_view inside = text.substr(1, size);
    text.remove_prefix(size + 2);
    return inside;
}

std::vector<std::string_view> splitItems(std::string_view list) {
    std::vector<std::string_view> items;
    for (list = trimmed(list); !list.empty() && items.size() <= kMaxPorts;) {
        const std::size_t end = std::min(findOutside(list, true), list.size());
        items.push_back(trimmed(list.substr(0, end)));
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return items;
}

std::string plainValue(std::string_view value) {
    if (value.starts_with("Tensor(")) {
        constexpr std::string_view kLabel = "value=";
        const std::vector<std::string_view> parts = itemsInside(value);
        const bool hasValue = parts.size() == 3 && parts[2].starts_with(kLabel) && parts[2].find("...") == kNowhere;
        const std::optional<Shape> shape = hasValue ? lastShape(parts[0]) : std::nullopt;
        const bool isSmall =
            shape && std::cmp_less_equal(elementCount(*shape).value_or(kMaxElements), kMaxConstantElements);
        return isSmall ? std::string(trimmed(parts[2].substr(kLabel.size()))) : std::string();
    }
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) {
        return std::string(value.substr(1, value.size() - 2));
    }
    std::string plain;
    while (!value.empty() && plain.size() <= kMaxAttributeSize) {
        const std::string_view word = value.substr(0, value.find_first_of("([, "));
        value.remove_prefix(word.size());
        const bool wraps = value.starts_with('(') && !word.empty() && parseElementType(fullTypeName(word));
        if (const auto number = wraps ? takeBracketed(value) : std::nullopt) {
            plain += word == "Bool" ? booleanText(*number) : *number;
        } else {
            const std::string_view separator = value.substr(0, 1);
            plain.append(word).append(separator);
            value.remove_prefix(separator.size());
        }
    }
    return plain;
}

HostType parseHostType(std::string_view text) {
    const std::vector<std::string_view> parts = splitItems(takeBracketed(text).value_or(""));
    if (parts.empty()) {
        return {};
    }
    // In the older form the shape is part of the same item.
    const std::size_t cross = parts[0].find("]x");
    std::string_view shape;
    if (cross != kNowhere) {
        shape = parts[0].substr(cross + 2);
    } else if (parts.size() > 1) {
        shape = parts[1];
    }
    if (isSequence(parts[0])) {
        return {cross == kNowhere ? elementSpecs(parts[0], shape) : std::vector<TensorSpec>(), true};
    }
    const std::optional<TensorSpec> spec = specOf(parts[0], shape);
    return spec ? HostType{{*spec}} : HostType();
}

bool applyDeviceType(std::string_view text, TensorSpec& spec) {
    const std::string_view inside = takeBracketed(text).value_or("");
    const std::string_view head = inside.substr(0, inside.find_first_of("[({, "));
    const std::size_t cross = head.find('x', head.starts_with("Complex") ? std::string_view("Complex").size() : 0);
    if (cross == kNowhere || cross + 1 == head.size() || !parseElementType(head.substr(0, cross))) {
        return false;
    }
    spec.setType(head.substr(0, cross));
    spec.format = head.substr(cross + 1);
    // The default format is the logical one, and the device shapes of a tuple's elements all repeat the first.
    if (spec.format != "DefaultFormat") {
        spec.shape = logicalSpec({}, lastShape(inside)).shape;
    }
    return true;
}

} // namespace dumpscope::mindspore
