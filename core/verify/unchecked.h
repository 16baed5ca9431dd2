#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <string_view>

namespace dumpscope {

enum class UncheckedReason : std::uint8_t {
    /// The operator, or this form of it, has no reference.
    NoReference,
    Random,
    /// The dump has only statistics of a tensor, or nothing.
    NoValues,
    Unreadable,
    MissingArgument,
    /// The forward call of a backward one is not in the dump.
    MissingForward,
    /// The tensors do not fit the operator, or their layout is uncertain.
    UnexpectedShapes,
    /// The dump holds only a part of each tensor.
    Sliced,
    /// The call works in place, and its input was dumped after it.
    InputOverwritten,
    /// The inputs leave the result open, as NaN or an index out of range does.
    UndefinedResult,
    TooLarge,
};

/// "no_reference"
std::string_view reasonName(UncheckedReason reason);

/// A value, or why the call that it is needed for cannot be checked. It works with `ASSIGN_OR_RETURN`.
template <class T = void>
using Checkable = tl::expected<T, UncheckedReason>;

inline tl::unexpected<UncheckedReason> unchecked(UncheckedReason reason) {
    return tl::make_unexpected(reason);
}

/// `RETURN_IF_ERROR(requireShapes(x.count() == y.count()))`
inline Checkable<> requireShapes(bool fit) {
    if (!fit) {
        return unchecked(UncheckedReason::UnexpectedShapes);
    }
    return {};
}

/// `NoReference` unless the reference covers this form of the operator.
inline Checkable<> requireForm(bool isCovered) {
    if (!isCovered) {
        return unchecked(UncheckedReason::NoReference);
    }
    return {};
}

} // namespace dumpscope
