#pragma once

#include "core/base/message.h"
#include "core/tensor/tensor_spec.h"
#include "proto/catalog.pb.h"

// Protobuf has no accessor that gives an optional field as one value.
#define GET_OPTIONAL(message, field) ((message).has_##field() ? std::optional((message).field()) : std::nullopt)
#define SET_OPTIONAL(message, field, value)                                                                            \
    do {                                                                                                               \
        if (value) {                                                                                                   \
            (message).set_##field(*(value));                                                                           \
        }                                                                                                              \
    } while (false)

namespace dumpscope {

void encodeMessage(const Message& message, proto::catalog::Sentence& sentence);
Message decodeMessage(const proto::catalog::Sentence& sentence);

void encodeSpec(const TensorSpec& spec, proto::catalog::Spec& message);

/// Nothing if no tensor can be like this.
std::optional<TensorSpec> decodeSpec(const proto::catalog::Spec& message);

} // namespace dumpscope
