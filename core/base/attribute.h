#pragma once

#include <string>

namespace dumpscope {

/// A labelled text that is shown with an operator.
struct Attribute {
    std::string name;
    std::string value;

    bool operator==(const Attribute&) const = default;
};

} // namespace dumpscope
