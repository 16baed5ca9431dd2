#pragma once

#include "core/config/dump_config.h"

namespace dumpscope::cli {

/// What is absent is left to the finding, or to the dump.
struct ConfigArguments {
    std::string file;
    std::optional<ConfigKind> kind;
    std::optional<DumpMode> mode;
    /// From 1.
    std::optional<std::size_t> finding;
    bool choosesAll = false;
    /// Also for "all", which leaves the filter empty.
    bool givesSteps = false;
    bool givesRanks = false;
    std::optional<std::uint32_t> producers;
    std::optional<std::string> dumpPath;
    std::string model;
};

} // namespace dumpscope::cli
