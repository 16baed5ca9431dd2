#include "core/base/language.h"
#include "core/formats/cann/header.h"
#include "core/formats/json.h"
#include "core/tensor/tensor_form.h"

namespace dumpscope::cann {
namespace {

std::int64_t integerOf(const JsonValue& value) {
    const double number = toDouble(jsonNumber(value).value_or(0.0));
    return std::abs(number) < 0x1p62 ? static_cast<std::int64_t>(number) : -1;
}

/// Enumerations may be numbers or names.
int typeCodeOf(const JsonValue& value) {
    if (const auto name = jsonString(value); name && !jsonNumber(value)) {
        TensorSpec spec;
        spec.setType(*name);
        return dumpTypeCode(spec.typeName.empty() ? traits(spec.type).name : spec.typeName).value_or(0);
    }
    return static_cast<int>(integerOf(value));
}

int formatCodeOf(const JsonValue& value) {
    if (const auto name = jsonString(value); name && !jsonNumber(value)) {
        return formatCode(canonicalFormat(*name)).value_or(0xFF);
    }
    return static_cast<int>(integerOf(value));
}

void readShape(const JsonValue& value, proto::cann::Shape& shape) {
    for (const JsonValue& extent : jsonItems(value.IsArray() ? value : jsonMember(value, "dim"))) {
        shape.add_dim(integerOf(extent));
    }
}

} // namespace

Result<> parseJsonHeader(std::string_view text, std::uint64_t payloadSize, proto::cann::DumpData& message) {
    ASSIGN_OR_RETURN(const rapidjson::Document document, parseJson(text));
    const std::span<const JsonValue> outputs = jsonItems(jsonMember(document, "output"));
    if (outputs.size() != 1) {
        return fail(Message("a JSON header must describe exactly one output"));
    }
    message.set_op_name(std::string(stringMember(document, "op_name").value_or("")));
    proto::cann::OpOutput& output = *message.add_output();
    output.set_data_type(typeCodeOf(jsonMember(outputs[0], "data_type")));
    output.set_format(formatCodeOf(jsonMember(outputs[0], "format")));
    readShape(jsonMember(outputs[0], "shape"), *output.mutable_shape());
    readShape(jsonMember(outputs[0], "original_shape"), *output.mutable_original_shape());

    // The size is left 0, so only the shape can show that the file is cut off.
    const auto type = parseElementType(typeName(output.data_type(), Numbering::Dump)).value_or(ElementType::Untyped);
    const auto count = elementCount(Shape(output.shape().dim().begin(), output.shape().dim().end()));
    output.set_size(std::max(payloadSize, storedBytes(type, count.value_or(0))));
    return {};
}

} // namespace dumpscope::cann
