#include "core/catalog/spec_codec.h"

#include <algorithm>

namespace dumpscope {

namespace pb = proto::catalog;

void encodeMessage(const Message& message, proto::catalog::Sentence& sentence) {
    sentence.set_key(message.key);
    sentence.set_plural_key(message.pluralKey);
    sentence.set_count(message.count);
    sentence.set_is_verbatim(message.isVerbatim);
    for (const Message& argument : message.arguments) {
        encodeMessage(argument, *sentence.add_arguments());
    }
}

Message decodeMessage(const proto::catalog::Sentence& sentence) {
    Message message;
    message.key = sentence.key();
    message.pluralKey = sentence.plural_key();
    message.count = sentence.count();
    message.isVerbatim = sentence.is_verbatim();
    for (const proto::catalog::Sentence& argument : sentence.arguments()) {
        message.arguments.push_back(decodeMessage(argument));
    }
    return message;
}

void encodeSpec(const TensorSpec& spec, pb::Spec& message) {
    message.set_type(static_cast<std::uint32_t>(spec.type));
    message.set_type_name(spec.typeName);
    message.set_type_source(static_cast<std::uint32_t>(spec.typeSource));
    message.set_big_endian(spec.bigEndian);
    message.set_negated(spec.negated);
    message.set_conjugated(spec.conjugated);
    message.set_format(spec.format);
    if (spec.shape) {
        message.mutable_shape()->mutable_extents()->Assign(spec.shape->begin(), spec.shape->end());
    }
    message.mutable_strides()->Assign(spec.strides.begin(), spec.strides.end());
    if (spec.logicalShape) {
        message.mutable_logical_shape()->mutable_extents()->Assign(spec.logicalShape->begin(),
                                                                   spec.logicalShape->end());
    }
    message.set_logical_format(spec.logicalFormat);
    message.set_groups(spec.groups);
    SET_OPTIONAL(message, size, spec.size);
}

std::optional<TensorSpec> decodeSpec(const pb::Spec& message) {
    if (message.type() >= allElementTypes().size() ||
        message.type_source() > static_cast<std::uint32_t>(TypeSource::User) ||
        message.size() > static_cast<std::uint64_t>(kMaxElements) || message.groups() == 0 ||
        (message.strides_size() > 0 && message.strides_size() != message.shape().extents_size()) ||
        std::ranges::any_of(message.strides(),
                            [](std::int64_t stride) { return stride < 0 || stride > kMaxElements; })) {
        return std::nullopt;
    }
    const auto shapeIf = [](bool present, const pb::Shape& shape) {
        return present ? std::optional(Shape(shape.extents().begin(), shape.extents().end())) : std::nullopt;
    };
    return TensorSpec{static_cast<ElementType>(message.type()),
                      message.type_name(),
                      static_cast<TypeSource>(message.type_source()),
                      message.big_endian(),
                      message.negated(),
                      message.conjugated(),
                      message.format(),
                      shapeIf(message.has_shape(), message.shape()),
                      Shape(message.strides().begin(), message.strides().end()),
                      shapeIf(message.has_logical_shape(), message.logical_shape()),
                      message.logical_format(),
                      message.groups(),
                      GET_OPTIONAL(message, size)};
}

} // namespace dumpscope
