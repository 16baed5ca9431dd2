#pragma once

#include "core/config/dump_config.h"

namespace dumpscope {

/// Judges a configuration by its producer's rules. Its kind is told by its content unless it is given. Fails only if
/// the text is no configuration at all; `file` is used for messages.
Result<DumpConfig> parseConfig(std::string_view text, const std::string& file, std::optional<ConfigKind> kind = {});

Result<std::string> readConfigText(const std::string& path);

} // namespace dumpscope
