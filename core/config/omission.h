#pragma once

#include <cstdint>
#include <string_view>

namespace dumpscope {

/// Why an operator has no files. The later in the list, the more it deserves a look.
enum class Omission : std::uint8_t {
    /// It should have them.
    None,
    // These follow from the configuration and the graph:
    NoTask,
    Off,
    ModelNotListed,
    NotListed,
    NotMarked,
    Excluded,
    OtherLevel,
    OtherPass,
    LowRisk,
    OtherStep,
    OtherRank,
    NoFault,
    NothingToWrite,
    Fused,
    NoDump,
    // These are likely:
    View,
    GraphInput,
    Subgraph,
    ModelIdle,
    // These are surprises:
    Unknown,
    NoSuchPlace,
    Stopped,
    Unreadable,
    Unexplained,
};

struct OmissionTexts {
    /// For programs: "not_listed".
    std::string_view key;
    std::string_view sentence;
};

OmissionTexts textsOf(Omission cause);

constexpr bool isSurprise(Omission cause) {
    return cause >= Omission::Unknown;
}

} // namespace dumpscope
