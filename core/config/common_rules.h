#pragma once

#include "core/config/section.h"

// The rules that several producers share.
namespace dumpscope::config {

/// Adds "5" or "5-8" to `set`, spelled exactly so; or says why it is neither.
Result<> addStrictly(std::string_view item, NumberSet& set);

/// Reads "0|5-8" by the grammar of `kind`. Gives the items that are sound.
NumberSet readSteps(const Section& section, std::string_view key, ConfigKind kind);

/// CANN does not create the folder. It is looked for on this machine, which need not be the one that runs the job.
void checkCannFolder(const Section& section, std::string_view key, const std::string& path);

/// Takes "input", "output" or "all".
void setDirections(std::string_view mode, DumpConfig& config);

/// Turns the names of the form "name-regex(...)" into patterns, and refuses and drops the invalid ones.
void takeRegexes(const Section& section, std::string_view key, std::vector<NameRule>& names);

} // namespace dumpscope::config
