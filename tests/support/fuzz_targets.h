#pragma once

#include <ostream>
#include <span>
#include <string>
#include <vector>

// Each target gives any bytes to one parser, and uses what comes out as the product would. None may crash or hang.
namespace dumpscope::test {

struct FuzzTarget {
    std::string_view name;
    void (*run)(std::string_view input);
    /// Valid inputs. The files that other tests write are seeds too.
    std::vector<std::string> (*seeds)();
};

inline void PrintTo(const FuzzTarget& target, std::ostream* stream) {
    *stream << target.name;
}

std::span<const FuzzTarget> fuzzTargets();

} // namespace dumpscope::test
