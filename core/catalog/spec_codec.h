#pragma once

#include "core/tensor/tensor_spec.h"
#include "proto/catalog.pb.h"

// Protobuf has no accessor that gives an optional field as one value.
#define GET_OPTIONAL(message, field) ((message).has_##field() ? std::optional((message).field()) : std::nullopt)
#define SET_OPTIONAL(message, field, value) ((value) ? (message).set_##field(*(value)) : void())

namespace dumpscope {

void encodeSpec(const TensorSpec& spec, proto::catalog::Spec& message);

/// Nothing if no tensor can be like this.
std::optional<TensorSpec> decodeSpec(const proto::catalog::Spec& message);

} // namespace dumpscope
