#pragma once

#include "core/base/hash.h"

#include <cstdint>
#include <optional>
#include <string>

namespace dumpscope {

/// An operator's name, as hashes that ignore the spelling of files and frameworks.
struct OperatorName {
    explicit OperatorName(std::string_view name = {});

    std::uint64_t whole() const { return Hash().add(stem).add(number).value(); }
    bool operator==(const OperatorName&) const = default;

    /// Without the running number, which one more operator in a run would shift.
    std::uint64_t stem = 0;
    std::uint64_t number = 0;
    bool isNumbered = false;
};

/// The number of the layer that a module's call lies in: 3 for "Module.model.layers.3.mlp.MLP.forward.0".
std::optional<std::uint64_t> layerOf(std::string_view name);
/// The name with that number raised.
std::string withLayerShifted(std::string_view name, std::uint64_t shift);

/// The name of the same function's or module's call in another direction. Empty if it is no such name.
std::string withDirection(std::string_view name, std::string_view direction);

/// The name with its start replaced, if it begins with `prefix` in any spelling.
std::optional<std::string> withPrefixReplaced(std::string_view name, std::string_view prefix,
                                              std::string_view replacement);

} // namespace dumpscope
