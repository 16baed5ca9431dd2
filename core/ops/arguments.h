#pragma once

#include "core/ops/signature.h"

#include <span>
#include <string>
#include <variant>

namespace dumpscope {

/// An argument that is no tensor: None, a scalar, a text or a list.
struct ArgumentValue {
    using List = std::vector<ArgumentValue>;

    std::optional<std::int64_t> integer() const;
    /// Of an integer too.
    std::optional<double> real() const;
    /// Whether it is, or has an item that is, NaN or infinite.
    bool hasNonFinite() const;
    /// `parseArgumentValue` gives the same value back.
    std::string text() const;

    bool operator==(const ArgumentValue& other) const;

    std::variant<std::monostate, bool, std::int64_t, double, std::string, List> value;
};

/// Reads `null`, `true`, `3`, `1e-06`, `-inf`, `[0, [1, 2]]` and `"3"`. All else is a text.
ArgumentValue parseArgumentValue(std::string_view text);

/// Where a tensor or an argument stands in a call. With neither a position nor a keyword, it has no place in a
/// signature.
struct CallPosition {
    std::optional<std::uint32_t> position;
    std::string_view keyword;
    /// The indices or keys inside a list or a dictionary, joined by dots.
    std::string_view inner;
};

struct RecordedArgument {
    CallPosition where;
    std::string_view text;
};

struct Argument {
    /// From the signature, or else the keyword. Empty for a position that the signature does not list.
    std::string name;
    std::optional<std::uint32_t> position;
    ArgumentValue value;
    /// The dump does not have it, so this is the signature's default.
    bool isDefault = false;
};

/// Names the arguments, joins the items of lists, and adds the defaults of those that were given neither here nor
/// among `tensors`.
std::vector<Argument> assembleArguments(const Signature& signature, std::span<const RecordedArgument> recorded,
                                        std::span<const CallPosition> tensors);

/// Null if there is none of this name.
const Argument* findArgument(std::span<const Argument> arguments, std::string_view name);

/// The entry of the signature for an input, or null.
const SignatureEntry* inputEntry(const Signature& signature, const CallPosition& where);

/// Decides a `MaybeUnwritten` output by the call's arguments, where they can.
PortRole resolvedRole(const SignatureEntry& output, std::span<const Argument> arguments);

} // namespace dumpscope
