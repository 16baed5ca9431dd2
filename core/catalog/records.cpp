#include "core/catalog/records.h"

#include <array>

namespace dumpscope {

std::string_view directionName(Direction direction) {
    constexpr std::array kNames{"input", "output", "buffer", "workspace"};
    return kNames.at(static_cast<std::size_t>(direction));
}

} // namespace dumpscope
