#pragma once

#include "core/base/bytes.h"
#include "core/catalog/records.h"

#include <optional>
#include <string>
#include <vector>

namespace dumpscope::cann {

constexpr std::uint64_t kMaxKernelDescriptionSize = 16 * kMiB;

struct KernelArgument {
    std::string name;
    ElementType type = ElementType::Untyped;
    Direction io = Direction::Input;

    bool operator==(const KernelArgument&) const = default;
};

/// The JSON file that CANN puts beside an exception dump. It has the types that the dump lacks.
struct KernelDescription {
    std::string kernelName;
    /// Inputs, then outputs; none in older releases. One that is not described keeps its place, nameless and untyped.
    std::vector<KernelArgument> arguments;
    std::size_t workspaces = 0;
};

/// Nothing if the file cannot be read, or is some other JSON.
std::optional<KernelDescription> readKernelDescription(const std::string& path);

} // namespace dumpscope::cann
