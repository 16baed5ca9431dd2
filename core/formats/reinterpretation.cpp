#include "core/formats/reinterpretation.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/cann/codes.h"
#include "core/formats/cann/container.h"
#include "core/tensor/tensor_form.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

void readTarget(std::string_view target, Reinterpretation& result) {
    result.op = target;
    const std::vector<std::string_view> fields = split(target, ':');
    const auto slot = parseNumber<std::uint32_t>(fields.back());
    for (const Direction io : {Direction::Input, Direction::Output, Direction::Buffer, Direction::Workspace}) {
        if (slot && fields.size() >= 2 && equalsIgnoringCase(fields[fields.size() - 2], directionName(io))) {
            result.port = {io, *slot};
            result.op = fields.size() == 2 ? "*" : std::string(target.data(), fields[fields.size() - 2].data() - 1);
        }
    }
}

Result<ElementType> readType(std::string_view name) {
    if (const std::optional<ElementType> type = parseElementType(name)) {
        return *type;
    }
    std::vector<std::string_view> names;
    for (const ElementTraits& known : allElementTypes()) {
        names.push_back(known.name);
    }
    return fail(Message("\"{}\" is not an element type; did you mean {}?", name, nearestName(name, names)));
}

} // namespace

Result<Reinterpretation> Reinterpretation::parse(std::string_view text) {
    Reinterpretation result;
    if (const std::size_t equals = text.rfind('='); equals != std::string_view::npos) {
        readTarget(trimmed(text.substr(0, equals)), result);
        text.remove_prefix(equals + 1);
    }
    const std::size_t comma = std::min(text.find(','), text.size());
    ASSIGN_OR_RETURN(result.type, readType(trimmed(text.substr(0, comma))));
    text.remove_prefix(std::min(comma + 1, text.size()));

    // A shape may have commas of its own, so the layout is known by its name.
    std::string last(trimmed(afterLast(text, ',')));
    std::ranges::transform(last, last.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; });
    if (last == "C1HWNCOC0" || cann::formatCode(last)) {
        result.format = last == "C1HWNCOC0" ? "C1HWNCoC0" : last;
        text = text.substr(0, text.find(',') == std::string_view::npos ? 0 : text.rfind(','));
    }
    if (!trimmed(text).empty()) {
        result.shape = parseShape(text);
        if (!result.shape || !elementCount(*result.shape)) {
            return fail(
                Message("\"{}\" is not a shape such as 4x64x128, with a layout such as FRACTAL_NZ after it", text));
        }
    }
    return result;
}

std::string Reinterpretation::text() const {
    return fmt::format("{}{}={}{}{}", op, port ? fmt::format(":{}:{}", directionName(port->first), port->second) : "",
                       traits(type).name, shape ? "," + shapeText(*shape) : "", format.empty() ? "" : "," + format);
}

bool Reinterpretation::matches(std::string_view opName, const TensorEntry& tensor) const {
    const bool isOpen = tensor.content == Content::Values && isOpenToReinterpretation(tensor.array.spec);
    const bool isTensor =
        isPort(tensor.io) && tensor.argument != cann::kTilingArgument && tensor.argument != "workspace";
    return isOpen && (port || isTensor) && addresses(opName, tensor.io, tensor.slot);
}

bool Reinterpretation::addresses(std::string_view opName, Direction io, std::uint32_t slot) const {
    return (!port || *port == std::pair(io, slot)) && matchesGlob(op, opName);
}

Result<> reinterpret(std::span<const Reinterpretation> wishes, std::string_view opName, TensorEntry& tensor) {
    const auto wish = std::find_if(wishes.rbegin(), wishes.rend(),
                                   [&](const Reinterpretation& as) { return as.matches(opName, tensor); });
    if (wish == wishes.rend()) {
        return {};
    }
    if (const Result<> applied = wish->applyTo(tensor.array.spec); !applied) {
        return fail(Message("{} {}: {}", directionName(tensor.io), tensor.slot, applied.error().message));
    }
    return {};
}

Result<> Reinterpretation::applyTo(TensorSpec& spec) const {
    TensorSpec changed{
        .type = type, .typeSource = TypeSource::User, .format = format, .shape = spec.shape, .size = spec.size};
    if (shape && isPlainFormat(canonicalFormat(format))) {
        changed.shape = shape;
    } else if (shape) {
        changed.shape.reset();
        changed.logicalShape = shape;
    }
    const TensorForm form(changed);
    if (form.uncertainty() == LayoutUncertainty::ShorterThanShape || (changed.logicalShape && !form.deviceShape())) {
        return fail(Message("its {} bytes do not fit {} {} in the layout {}", *spec.size,
                            shapeText(shape ? *shape : *spec.shape), traits(type).name, form.formatName()));
    }
    spec = std::move(changed);
    return {};
}

} // namespace dumpscope
